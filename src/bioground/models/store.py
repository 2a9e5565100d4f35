"""The reply store. It holds replies under a hash of their request, and never a prompt."""

import hashlib
import json
import os
import time
from dataclasses import astuple
from pathlib import Path
from typing import NamedTuple

from bioground.database import Database
from bioground.home import data_folder
from bioground.models.endpoint import Endpoint
from bioground.models.requests import Reply, Request

# A later format adds a step here, and leaves the earlier ones as they are.
_MIGRATIONS = [
    """CREATE TABLE replies (
        key TEXT PRIMARY KEY, model TEXT NOT NULL, stored REAL NOT NULL, text TEXT NOT NULL, finish TEXT NOT NULL,
        input_tokens INTEGER NOT NULL, output_tokens INTEGER NOT NULL, seconds REAL NOT NULL, batched INTEGER NOT NULL
    )""",
]


class Holding(NamedTuple):
    model: str
    replies: int
    input_tokens: int
    output_tokens: int
    newest: float


def key_of(endpoint: Endpoint, request: Request) -> str:
    """Part of the store's format: a change here would make every stored reply unreachable."""
    parts = {
        "endpoint": [endpoint.provider, endpoint.address],
        "model": endpoint.name,
        "settings": {"temperature": request.temperature, "max_tokens": request.max_tokens},
        "messages": request.messages,
        "schema": request.schema,
        "repeat": request.repeat,
    }
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


def store_path() -> Path:
    return Path(os.environ.get("BIOGROUND_REPLIES") or data_folder() / "replies.sqlite").expanduser()


class ReplyStore:
    """May be shared between threads and processes."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path or store_path()
        self._database = Database(self.path, _MIGRATIONS)

    def get(self, key: str) -> Reply | None:
        columns = "text, finish, input_tokens, output_tokens, seconds, batched"
        rows = self._database.run(f"SELECT {columns} FROM replies WHERE key = ?", key)
        return Reply(*rows[0][:5], bool(rows[0][5])) if rows else None  # type: ignore[call-arg]

    def put(self, key: str, model: str, reply: Reply) -> bool:
        """False if there was one already, which stays."""
        values = key, model, time.time(), *astuple(reply)
        return bool(self._database.run("INSERT OR IGNORE INTO replies VALUES (?,?,?,?,?,?,?,?,?) RETURNING 1", *values))

    def holdings(self) -> list[Holding]:
        totals = "count(*), sum(input_tokens), sum(output_tokens), max(stored)"
        return [
            Holding(*row) for row in self._database.run(f"SELECT model, {totals} FROM replies GROUP BY 1 ORDER BY 1")
        ]

    def clear(self, model: str | None = None, older_than_days: float = 0, failed_only: bool = False) -> int:
        condition = "(? IS NULL OR model = ?) AND stored <= ? AND (NOT ? OR finish != 'stop')"
        values = model, model, time.time() - older_than_days * 86_400, failed_only
        removed = len(self._database.run(f"DELETE FROM replies WHERE {condition} RETURNING 1", *values))
        self._database.wipe_deleted()
        return removed
