"""An OpenAI-compatible stand-in on loopback that takes 200 ms for each reply, and notes when they fell."""

import asyncio
import json
import re
import threading
import time

DELAY = 0.2

_MESSAGE = {"role": "assistant", "content": '{"genes": ["FBN1", "MECP2", "SCN1A"]}'}
_BODY = json.dumps(
    {
        **{"id": "1", "object": "chat.completion", "created": 1, "model": "slow"},
        "choices": [{"index": 0, "finish_reason": "stop", "message": _MESSAGE}],
        "usage": {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110},
    }
)
_RESPONSE = f"HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Length: {len(_BODY)}\r\n\r\n{_BODY}".encode()


class SlowServer:
    def __init__(self) -> None:
        self.arrivals: list[float] = []
        loop = asyncio.new_event_loop()
        self._server = loop.run_until_complete(asyncio.start_server(self._serve, "127.0.0.1", 0, backlog=256))
        self.address = f"http://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"
        threading.Thread(target=loop.run_forever, daemon=True).start()

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        try:
            while length := re.search(rb"(?i)content-length: (\d+)", await reader.readuntil(b"\r\n\r\n")):
                await reader.readexactly(int(length[1]))
                self.arrivals.append(time.perf_counter())
                await asyncio.sleep(DELAY)
                writer.write(_RESPONSE)
        except (asyncio.IncompleteReadError, ConnectionError):
            writer.close()

    @property
    def rate(self) -> float:
        """Requests a second, from the first request to the last reply."""
        return len(self.arrivals) / (self.arrivals[-1] + DELAY - self.arrivals[0])
