import json
import os
import signal
import sqlite3
import subprocess
import sys
import threading
import time
from collections import Counter
from pathlib import Path

import pytest
from chat import JSON, answer, chatting, completion, failure, sensible

from bioground import Model
from bioground.models.endpoint import Endpoint
from bioground.models.requests import Prompt, Request
from bioground.models.store import key_of

TERMS = ["Ataxia", "Myopia", "Seizure", "Tremor", "Anemia", "Cataract"]
KEY = "sk-secret-0123456789"


@pytest.fixture
def rank(cli, write):
    cases = write("cases.tsv", "id\thpo_ids\n" + "".join(f"{term}\t{term}\n" for term in TERMS))
    return lambda *words: cli(
        "rank", cases, "--top", "0", "--candidates", write("g.txt", "CBS\nFBN1"), "-f", "jsonl", *words
    )


def case_of(body):
    return next(term for term in TERMS if term in body["messages"][1]["content"])


def helped(run):
    return [result["id"] for result in run.results if any(gene["suggestions"] for gene in result["genes"])]


def test_passing_faults_lose_no_row_and_nothing_is_asked_twice(rank):
    faults = {
        "Ataxia": lambda: failure(429, "slow down", {"Retry-After": "0"}),
        "Myopia": lambda: failure(500, "oops"),
        "Seizure": lambda: time.sleep(2.5) or "late",
        "Tremor": lambda: (200, b'{"choices": [', JSON),
        "Anemia": lambda: '{"genes": ["CB',
        "Cataract": lambda: (200, b"{}", JSON),
    }
    with chatting(lambda body: faults.pop(case_of(body), lambda: sensible(body))()) as chat:
        first = rank(*chat.options, "--timeout", "2")
        assert (first.status, helped(first), len(chat.bodies)) == (0, TERMS, 12)
        second = rank(*chat.options)
    assert (second.out, len(chat.bodies)) == (first.out, 12)
    assert "0 requests sent" in second.err


@pytest.mark.parametrize(
    ("fault", "cause", "attempts"),
    [
        (failure(400, "too big", type="exceed_context_size_error"), "too long", 1),
        (answer('{"genes": ["C', "length"), "cut off", 1),
        (answer(None, refusal="I cannot"), "refused", 1),
        (answer("no JSON here"), "not valid", 2),
        (failure(503, "busy", {"Retry-After": "0"}), "4 attempts failed", 4),
    ],
)
def test_a_lasting_fault_fails_its_row_alone(rank, fault, cause, attempts):
    with chatting(lambda body: fault if case_of(body) == "Myopia" else sensible(body)) as chat:
        run = rank(*chat.options)
    assert (run.status, len(run.results), len(helped(run)), len(chat.bodies)) == (1, 6, 5, 5 + attempts)
    assert cause in " ".join(run.results[1]["problems"])


@pytest.mark.parametrize(("status", "cause"), [(401, "was refused"), (404, "is unknown")])
def test_a_wrong_key_or_model_stops_the_run(rank, monkeypatch, status, cause):
    monkeypatch.setenv("BIOGROUND_API_KEY", KEY)
    with chatting(lambda body: failure(status, f"no such thing for {KEY}")) as chat:
        run = rank(*chat.options, "--concurrency", "1", "-o", "out.jsonl")
    assert (run.status, len(chat.bodies), Path("out.jsonl").exists()) == (2, 1, False)
    assert cause in run.err
    assert KEY not in run.err


def test_retry_after_is_honoured():
    times = []

    def reply(body):
        times.append(time.monotonic())
        return "fine" if times[1:] else failure(429, "wait", {"Retry-After": "1"})

    with chatting(reply) as chat:
        assert Model("mock", base_url=chat.address).text(Prompt("Hello")) == "fine"
    assert times[1] - times[0] >= 1


def test_the_rate_limit_spaces_requests():
    with chatting(lambda body: "ok") as chat:
        model, started = Model("mock", base_url=chat.address, rate=300), time.monotonic()
        list(model.each(lambda n: model.text(Prompt(str(n))), range(5)))
    assert time.monotonic() - started >= 0.8


def test_calls_run_at_once_and_twins_are_paid_for_once():
    meeting = threading.Barrier(4, timeout=20)
    with chatting(lambda body: str(meeting.wait() >= 0)) as chat:
        model = Model("mock", base_url=chat.address, concurrency=8)
        assert list(model.each(lambda n: model.text(Prompt(str(n % 4))), range(8))) == ["True"] * 8
    assert len(chat.bodies) == 4


def test_a_refused_temperature_is_left_out():
    with chatting(lambda body: failure(400, "Unsupported: temperature") if "temperature" in body else "ok") as chat:
        assert Model("mock", base_url=chat.address).text(Prompt("Hello")) == "ok"
    assert [body.get("temperature") for body in chat.bodies] == [0, None]


def test_a_key_goes_only_to_its_own_provider_and_is_kept_nowhere(rank, monkeypatch, tmp_path):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("OPENAI_ORG_ID", "org-secret")
    with chatting(lambda body: {"genes": [KEY]}) as chat:
        rank(*chat.options)
        assert "secret" not in str(chat.headers)
        monkeypatch.setenv("OPENAI_BASE_URL", chat.address)
        run = rank("--model", "openai:gpt-4o")
    assert KEY in str(chat.headers[-1])
    assert "cost $0.0021" in run.err
    assert KEY not in run.out + run.err + str([path.read_bytes() for path in tmp_path.glob("replies*")])


def test_anthropic(rank, monkeypatch):
    message = {
        "id": "1",
        "type": "message",
        "role": "assistant",
        "model": "claude-sonnet-4-5",
        "stop_reason": "end_turn",
    }
    message |= {
        "content": [{"type": "text", "text": '{"genes": ["CBS"]}'}],
        "usage": {"input_tokens": 9, "output_tokens": 3},
    }
    with chatting(lambda body: (200, json.dumps(message).encode(), JSON)) as chat:
        monkeypatch.setenv("ANTHROPIC_BASE_URL", chat.address)
        monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
        assert helped(rank("--model", "anthropic:claude-sonnet-4-5")) == TERMS


def test_azure(rank, monkeypatch):
    with chatting() as chat:
        variables = {
            "AZURE_OPENAI_ENDPOINT": chat.address,
            "AZURE_OPENAI_API_KEY": KEY,
            "OPENAI_API_VERSION": "2024-10-21",
        }
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        assert helped(rank("--model", "azure:gpt-4o")) == TERMS


def test_costs(rank):
    with chatting() as chat:
        estimate = rank(*chat.options, "--dry-run")
        assert (estimate.status, estimate.out, chat.bodies) == (0, "", [])
        assert "6 requests" in estimate.err
        assert "cost unknown" in estimate.err
        assert "add --price" in rank(*chat.options, "--max-cost", "1").err
        # A reply costs 0.11, and is taken to cost up to about 0.9.
        run = rank(*chat.options, "--price", "1000,1000", "--max-cost", "1.1")
    assert (run.status, len(run.results)) == (1, 6)
    assert 0 < len(helped(run)) == len(chat.bodies) < 6
    assert "cost limit" in run.out


def test_the_store(rank, cli, tmp_path):
    with chatting() as chat:
        rank(*chat.options, "--no-cache")
        assert not (tmp_path / "replies.sqlite").exists()
        rank(*chat.options)
    assert {path.stat().st_mode & 0o777 for path in tmp_path.glob("replies*")} == {0o600}
    assert "mock: 6 replies" in cli("cache").out
    assert "0 replies were" in cli("cache", "clear", "--older-than", "1", "--yes").out
    assert "6 replies were" in cli("cache", "clear", "--yes").out
    assert not any(b"NOTAGENE" in path.read_bytes() for path in tmp_path.glob("replies*"))
    sqlite3.connect(tmp_path / "replies.sqlite").execute("PRAGMA user_version = 99")
    assert "newer bioground" in cli("cache").err


def test_the_key_covers_everything_and_never_changes():
    endpoint, request = ("", "m", "http://a/v1"), ((("user", "Hi"),), None, 0.0, 512, 0)
    others = [("openai", "n", "http://b/v1"), ((("user", "Ho"),), {"type": "object"}, 1.0, 9, 1)]

    def varied(values, other):
        return [(*values[:n], other[n], *values[n + 1 :]) for n in range(len(values))]

    keys = [key_of(Endpoint(*e), Request(*request)) for e in (endpoint, *varied(endpoint, others[0]))]
    keys += [key_of(Endpoint(*endpoint), Request(*r)) for r in varied(request, others[1])]
    assert len(set(keys)) == 9
    assert keys[0] == "5b74732a849601fdef3148b147279d5e5634324a016315345a46d7b7d86a43b3"


# A shell's background job inherits an ignored SIGINT.
INTERRUPTIBLE = (
    "import runpy, signal; signal.signal(signal.SIGINT, signal.default_int_handler); "
    "runpy.run_module('bioground', run_name='__main__')"
)


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_a_killed_run_goes_on_where_it_was(rank, tmp_path, stop):
    reached, killed = threading.Event(), threading.Event()

    def reply(body):
        if len(chat.bodies) == 4 and not killed.is_set():
            reached.set()
            killed.wait(60)
        return sensible(body)

    with chatting(reply) as chat:
        rank()
        words = ["rank", "cases.tsv", "--candidates", "g.txt", *chat.options, "--concurrency", "1"]
        process = subprocess.Popen(
            [sys.executable, "-c", INTERRUPTIBLE, *words], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
        )
        assert reached.wait(60)
        process.send_signal(stop)
        assert b"Traceback" not in process.communicate(timeout=30)[1]
        killed.set()
        assert helped(rank(*chat.options)) == TERMS
    assert Counter(map(case_of, chat.bodies)) == Counter([*TERMS, "Tremor"])


COMMANDS = {
    "rank": ["rank", "--hpo-ids", "Ataxia"],
    "extract": ["extract", "--fast", "--text", "He has a drunken walk. " + "All is well. " * 300],
    "map": ["map", "--fast", "--all", "--text", "Is he wobbly?", "--text", "Tremor"],
}


@pytest.mark.parametrize(("name", "rounds"), [("rank", 1), ("extract", 2), ("map", 3)])
def test_a_batch_gives_what_live_calls_do(cli, write, name, rounds):
    with chatting() as chat:
        live = cli(*COMMANDS[name], "-f", "jsonl", *chat.options)
    for _ in range(rounds):
        waiting = cli(*COMMANDS[name], "-f", "jsonl", "--model", "mock", "--batch", "batch.jsonl")
        assert (waiting.status, waiting.out) == (3, "")
        lines = [json.loads(line) for line in Path("batch.jsonl").read_text().splitlines()]
        assert all(line["body"]["messages"] in [body["messages"] for body in chat.bodies] for line in lines)
        results = [
            {
                "custom_id": line["custom_id"],
                "response": {"status_code": 200, "body": completion(sensible(line["body"]))},
            }
            for line in lines
        ]
        assert cli("cache", "import", write("results.jsonl", "\n".join(map(json.dumps, results)))).status == 0
    assert cli(*COMMANDS[name], "-f", "jsonl", "--model", "mock", "--batch", "batch.jsonl").out == live.out != ""


def test_failures_in_a_batch(rank, cli, write, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    words = "--model", "openai:gpt-5", "--batch", "batch.jsonl"
    assert rank(*words).status == 3
    assert "not a result" in cli("cache", "import", "batch.jsonl").err
    lines = [json.loads(line) for line in Path("batch.jsonl").read_text().splitlines()]
    assert "temperature" not in lines[0]["body"]
    outcomes = [
        {"response": None, "error": {"code": "batch_expired", "message": "expired"}},
        {"response": {"status_code": 400, "body": None}, "error": "engine died"},
        {
            "response": {"status_code": 400, "body": None},
            "error": {"error": {"message": "maximum context length is 9"}},
        },
        *[{"response": {"status_code": 200, "body": completion({"genes": ["CBS"]})}, "error": None}] * 3,
    ]
    results = [json.dumps({"custom_id": line["custom_id"], **end}) for line, end in zip(lines, outcomes, strict=True)]
    assert cli("cache", "import", write("r.jsonl", "\n".join(results))).status == 1
    assert "2 requests wait" in rank(*words).err


WATCHED = """
import sys
from bioground.cli import main

def watch(event, arguments):
    if event in ("socket.connect", "socket.sendto", "socket.getaddrinfo", "socket.gethostbyname"):
        target = arguments[1] if event in ("socket.connect", "socket.sendto") else arguments[:2]
        print("contacted", target[0], target[1], file=sys.stderr)

sys.addaudithook(watch)
main()
"""


@pytest.mark.parametrize("name", COMMANDS)
def test_with_a_local_model_nothing_else_is_contacted(embeddings, name):
    with chatting() as chat, chatting() as bystander:
        lures = dict.fromkeys(("HTTP_PROXY", "ALL_PROXY", "LANGSMITH_ENDPOINT", "OPENAI_BASE_URL"), bystander.address)
        lures |= {"LANGSMITH_TRACING": "true", "LANGSMITH_API_KEY": KEY, "NO_PROXY": "", "no_proxy": ""}
        words = [word for word in COMMANDS[name] if word != "--fast"]
        done = subprocess.run(
            [sys.executable, "-c", WATCHED, *words, *chat.options],
            env=os.environ | lures,
            capture_output=True,
            text=True,
        )
    assert done.returncode == 0, done.stderr
    contacted = {line for line in done.stderr.splitlines() if line.startswith("contacted")}
    assert (contacted, bystander.bodies) == ({"contacted 127.0.0.1 " + chat.address.rpartition(":")[2]}, [])
