import asyncio
import os
import sys
from pathlib import Path

import mcp
from chat import chatting

from bioground.web.guard import MOST_BYTES

TOKEN = "a-token-of-some-length"


def test_a_row_gives_what_the_command_line_does(serve, cli):
    api = serve().api
    for verb, row, words in (
        ("extract", {"text": "No ataxia."}, ["--text", "No ataxia."]),
        ("rank", {"hpo_ids": "HP:0001166, hp:1083"}, ["--hpo-ids", "HP:0001166, hp:1083"]),
        ("map", {"question": "Tremor?"}, ["--text", "Tremor?"]),
    ):
        assert api.post(verb, json=row).json() == cli(verb, "--fast", *words, "-f", "jsonl").result
    assert api.get("terms", params={"q": "small head"}).json()[0]["label"] == "Microcephaly"
    refused = [
        api.post("rank", json={"base_url": "http://127.0.0.1:9"}),
        api.post("extract", content=b'{"text": "\\ud800"}', headers={"content-type": "application/json"}),
    ]
    assert [response.status_code for response in refused] == [422, 422]


def test_guards(serve):
    api = serve().api
    assert api.get("about", headers={"host": "elsewhere.example"}).status_code == 403
    assert api.post("extract", json={"text": ""}, headers={"origin": "http://elsewhere.example"}).status_code == 403
    assert api.get("work", headers={"sec-fetch-site": "cross-site"}).status_code == 403
    assert "default-src 'self'" in api.get("about").headers["content-security-policy"]
    assert api.post("extract", content=bytes(MOST_BYTES + 1)).status_code == 413
    assert api.post("extract", content=(bytes(MOST_BYTES // 4) for _ in range(5))).status_code == 413
    assert api.post("cases/read", files={"file": ("../../note.txt", b"Ataxia.")}).json()["id"] == "note"


def test_a_token(serve, cli):
    assert "needs --token" in cli("serve", "--host", "0.0.0.0").err
    server = serve("--token", TOKEN)
    headers = [{}, {"authorization": "Bearer wrong"}, {"authorization": f"Bearer {TOKEN}"}]
    assert [server.api.get("about", headers=own).status_code for own in headers] == [401, 401, 200]
    assert server.api.get(f"{server.address}/?token={TOKEN}", follow_redirects=True).status_code == 200


def test_a_note_does_not_reach_the_reply_store(serve):
    with chatting() as chat:
        server = serve(*chat.options)
        assert server.api.post("extract", json={"text": "A drunken walk."}).json()["mentions"][0]["source"] == "model"
    assert b"runken" not in server.stored_bytes()


def test_a_stale_tab_cannot_overwrite_a_case(serve):
    api, case = serve().api, {"name": "a", "state": {"revision": 0}}
    work = api.post("cases", json=case).json()["id"]
    assert [api.put(f"cases/{work}", json=case).status_code for _ in range(2)] == [204, 409]


def test_mcp():
    calls = {
        "search_terms": ({"query": "small head"}, "HP:0000252"),
        "look_up_term": ({"hpo_id": "HP:0000252"}, "Microcephaly"),
        "extract": ({"text": "No ataxia."}, "excluded"),
        "map_question": ({"question": "Tremor?"}, "HP:0001337"),
        "rank": ({"hpo_ids": ["HP:0001166", "HP:0001083"]}, "FBN1"),
        "read_paper": ({"paper": str(Path(__file__).parents[2] / "examples/papers/series.md")}, "ClinVar"),
    }

    async def talk():
        server = mcp.StdioServerParameters(
            command=sys.executable, args=["-m", "bioground", "mcp", "--fast"], env=dict(os.environ)
        )
        async with mcp.Client(server) as client:
            names = {tool.name for tool in (await client.list_tools()).tools}
            results = {name: await client.call_tool(name, arguments) for name, (arguments, _) in calls.items()}
            return names, results, await client.call_tool("look_up_term", {"hpo_id": "HP:9999999"})

    names, results, invented = asyncio.run(talk())
    assert (
        names
        == {name for name, (_, wanted) in calls.items() if wanted in str(results[name].structured_content)}
        == set(calls)
    )
    assert invented.is_error
    assert "not in HPO" in invented.content[0].text
