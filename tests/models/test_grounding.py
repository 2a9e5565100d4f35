import json
from urllib.parse import parse_qs, urlsplit

import pytest
from chat import chatting, fields_of, sensible
from hypothesis import given
from hypothesis import strategies as st
from loopback import serving

from bioground.quotes import Searchable

MARFAN = "HP:0001166,HP:0001083,HP:0002616"


@pytest.fixture
def ask_agent(cli):
    """Map one question, with a model that answers sensibly except for the given fields."""

    def run(*words, question="Is he wobbly?", **replies):
        def reply(body):
            own = {name: replies[name] for name in fields_of(body) if name in replies}
            return sensible(body) | {name: v.pop(0) if isinstance(v, list) else v for name, v in own.items()}

        with chatting(reply) as run.chat:
            run.last = cli("map", "--fast", "--all", "--text", question, "-f", "jsonl", *run.chat.options, *words)
        return run.last.result

    return run


def steps(result):
    return " ".join(step.partition(":")[0] for step in result["trace"])


@pytest.mark.parametrize(
    ("words", "replies", "path", "status", "label"),
    [
        ([], {}, "mappable extract fetch rank validate", "mapped", "Ataxia"),
        ([], {"mappable": False}, "mappable", "not_mappable", None),
        ([], {"inverted": True}, "mappable extract fetch rank validate", "review", "Ataxia"),
        ([], {"hpo_id": "none"}, "mappable extract fetch rank rewrite fetch rank", "no_match", None),
        (
            [],
            {"confidence": 0.89, "hpo_id": ["HP:0001251", "HP:0011443"]},
            "mappable extract fetch rank validate ancestors",
            "review",
            "Abnormality of coordination",
        ),
        (["--without", "mappable", "--without", "validate"], {}, "extract fetch rank", "review", "Ataxia"),
        (["--without", "rank,ancestors"], {"confidence": 0.2}, "mappable extract fetch validate", "review", "Ataxia"),
        (["--without", "rewrite"], {"hpo_id": "none"}, "mappable extract fetch rank", "no_match", None),
    ],
)
def test_paths_through_the_graph(ask_agent, words, replies, path, status, label):
    result = ask_agent(*words, **replies)
    assert (steps(result), result["status"], result["label"], result["source"]) == (path, status, label, "mock")


@pytest.mark.parametrize("hpo_id", ["HP:9999999", "HP:0000545"])
def test_an_id_that_was_not_offered_never_gets_through(ask_agent, hpo_id):
    result = ask_agent(question="Tremor", hpo_id=hpo_id)
    assert (ask_agent.last.status, result["hpo_id"], result["source"]) == (1, "HP:0001337", "automatic")
    assert "not valid" in result["problems"][0]


def test_a_node_may_have_its_own_model_and_steps_are_shown(ask_agent):
    ask_agent("--node-model", "mappable=small", "--trace")
    assert [body["model"] for body in ask_agent.chat.bodies] == ["small", "mock", "mock", "mock"]
    assert "rank: HP:0001251 (Ataxia)" in ask_agent.last.err


def test_only_doubtful_rows_are_sent(cli):
    with chatting() as chat:
        run = cli("map", "--fast", "--text", "Tremor", "--text", "Ataxia or myopia", "-f", "jsonl", *chat.options)
    assert [(r["source"], r["status"]) for r in run.results] == [("automatic", "mapped"), ("mock", "review")]
    assert "Tremor" not in str([body["messages"][1]["content"].splitlines()[0] for body in chat.bodies])


def test_umls(ask_agent, monkeypatch):
    def respond(request):
        address = urlsplit(request.path)
        query = {name: value for name, (value,) in parse_qs(address.query).items()}
        if query["apiKey"] != "umls-secret":
            return 401, b""
        if address.path == "/search/current":
            assert (query["sabs"], query["returnIdType"]) == ("HPO", "code")
            ids = ["HP:9999999", "HP:0002066"] if query["string"] == "gait" else ["NONE"]
            return 200, json.dumps({"result": {"results": [{"ui": ui} for ui in ids]}}).encode()
        page = {"1": "HP:0000707", "2": "HP:0001251"}[query["pageNumber"]]
        return 200, json.dumps({"pageCount": 2, "result": [{"ui": page}]}).encode()

    with serving(respond) as address:
        monkeypatch.setenv("UMLS_BASE_URL", address)
        monkeypatch.setenv("UMLS_API_KEY", "umls-secret")
        result = ask_agent(
            "--terminology", "umls", term=["wobble", "gait"], confidence=0.5, hpo_id=["HP:0002066", "HP:0001251"]
        )
        assert (steps(result), result["label"]) == (
            "mappable extract fetch rewrite fetch rank validate ancestors",
            "Ataxia",
        )
        monkeypatch.setenv("UMLS_API_KEY", "wrong-secret")
        with pytest.raises(AssertionError, match="UMLS refused the key"):
            ask_agent("--terminology", "umls")
    assert "wrong-secret" not in ask_agent.last.err


def finding(quote, term, status="present"):
    return {"quote": quote, "term": term, "status": status, "subject": "patient"}


def test_extract_keeps_only_real_quotes_with_true_offsets(cli):
    note = "Tremor. No myopia. " + "All is well. " * 400 + "He walks as if\ndrunk."
    listed = {
        "Tremor.": [finding("tremor", "Tremor"), finding("myopia", "Myopia"), finding("seizures", "Seizure")],
        "drunk": [finding("walks as if drunk", "Gait ataxia")],
    }

    def reply(body):
        if "findings" not in fields_of(body):
            return sensible(body)
        return {
            "findings": [f for cue, found in listed.items() if cue in body["messages"][1]["content"] for f in found]
        }

    with chatting(reply) as chat:
        result = cli("extract", "--fast", "--text", note, "-f", "jsonl", *chat.options).result
    assert [(m["label"], m["status"], m["source"], note[m["start"] : m["end"]]) for m in result["mentions"]] == [
        ("Tremor", "present", "both", "Tremor"),
        ("Myopia", "uncertain", "both", "myopia"),
        ("Gait ataxia", "present", "model", "walks as if\ndrunk"),
    ]
    assert "'seizures' is not in the note" in result["problems"][0]


def test_a_model_and_a_column_take_the_same_path(cli, write):
    with chatting() as chat:
        asked = cli("rank", "--hpo-ids", MARFAN, "-f", "jsonl", *chat.options).result
    table = write("a.tsv", f"hpo_ids\tsuggested_genes\n{MARFAN}\tCBS, NOTAGENE1, OR4F5\n")
    listed = cli("rank", table, "-f", "jsonl").result
    plain = {g["symbol"]: g["score"] for g in cli("rank", "--hpo-ids", MARFAN, "-f", "jsonl").result["genes"]}
    assert [(g["symbol"], g["score"]) for g in asked["genes"]] == [(g["symbol"], g["score"]) for g in listed["genes"]]
    genes = {gene["symbol"]: gene for gene in asked["genes"]}
    (suggestion,) = genes["CBS"]["suggestions"]
    assert (suggestion["source"], suggestion["place"], genes["FBN1"]["score"]) == ("mock", 1, plain["FBN1"])
    assert genes["CBS"]["score"] == pytest.approx(plain["CBS"] + suggestion["gain"], abs=0.002)
    assert "NOTAGENE1" in asked["problems"][0]
    assert "OR4F5\t" in (out := cli("rank", table, "--top", "50").out)
    assert "suggested by suggested_genes (place 2" in out


@pytest.mark.parametrize(
    ("text", "quote", "found"),
    [
        ("the se-\nquencing of “HIV–1”", 'Sequencing of "HIV-1"', "se-\nquencing of “HIV–1"),
        ("ﬁve  µg", "five μg", "ﬁve  µg"),
        ("atypical absence", "typical absence", None),
        ("a dose of 1.25 mg", "25 mg", None),
        ("a dose of 2.5 mg", "25 mg", None),
        ("p < 0.05", "p > 0.05", None),
        ("height -3 SD", "height 3 SD", None),
        ("anything", " . ", None),
    ],
)
def test_quotes(text, quote, found):
    span = Searchable(text).find(quote)
    assert (span and text[slice(*span)]) == found


@given(st.lists(st.text("abcéßﬁ", min_size=1), min_size=1), st.data())
def test_any_run_of_words_is_found(words, data):
    start = data.draw(st.integers(0, len(words) - 1))
    assert Searchable("\n ".join(words)).find(" ".join(words[start : start + 3]).upper())


@pytest.mark.parametrize(
    "words",
    [
        ["rank", "--hpo-ids", MARFAN],
        ["extract", "--text", "She has a small head and no seizures."],
        ["map", "--all", "--without", "mappable", "--text", "Is he wobbly?", "--text", "Tremor"],
    ],
    ids=lambda words: words[0],
)
def test_against_llama_cpp(cli, llama, reference, words):
    """This proves the protocol. The model is too small to be right."""
    run = cli(*words, "-f", "jsonl", *llama, "--max-tokens", "400")
    assert " 0 requests sent" not in f" {run.err}"
    assert run.status == 0 or "cut off" in run.out  # it sometimes repeats itself without end
    for result in run.results:
        ids = [item["hpo_id"] for item in result.get("mentions", [result]) if item["hpo_id"]]
        assert all(hpo_id in reference.ontology.numbers for hpo_id in ids)
        assert all(gene["symbol"] in reference.hgnc.symbols for gene in result.get("genes", ()))
    assert cli(*words, "-f", "jsonl", *llama, "--max-tokens", "400").out == run.out
