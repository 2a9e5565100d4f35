import json
import re
from itertools import cycle
from pathlib import Path

import openpyxl
import pytest
from chat import chatting, failure

from bioground.bench.grading.papers import PaperGrader
from bioground.papers.questions import read_paper_questions

EXAMPLES = Path(__file__).parents[2] / "examples"
ASK = "ask", EXAMPLES / "papers/series.md", "--questions", EXAMPLES / "questions.csv"
ANSWERS = {
    "number": ("12", ["a series of 12 affected\n patients"]),
    "list": (["SCN1A", "SCN2A"], ["Variants were seen in <b>KCNQ2</b>."]),
    "boolean": (False, []),
    "choice": ("Case Series", ["We reviewed a series"]),
    "text": (None, []),
}


def asked(body):
    return re.findall(r"(?m)^(q\d+) \((\w+)", body["messages"][1]["content"])


def reply(body, answers=ANSWERS):
    return {
        "answers": [{"id": key, "answer": answers[kind][0], "quotes": answers[kind][1]} for key, kind in asked(body)]
    }


def test_answers_are_typed_and_an_invented_quote_is_flagged(cli):
    with chatting(reply) as chat:
        results = cli(*ASK, *chat.options, "-f", "jsonl").results
        assert len(chat.bodies) == 1
        assert cli(*ASK, *chat.options, "--one-by-one", "-f", "jsonl").results == results
        for name in ("a.xlsx", "a.html"):
            cli(*ASK, *chat.options, "-o", name)
    assert [(r["answer"], r["status"], r["review"]) for r in results] == [
        (12, "answered", False),
        (["SCN1A", "SCN2A"], "answered", True),
        (False, "answered", False),
        ("case series", "answered", False),
        (None, "not_reported", False),
    ]
    assert results[0]["quotes"] == [
        {"text": "a series of 12 affected patients", "section": "Methods", "page": None, "verified": True}
    ]
    assert [body["messages"][1]["content"][:7] for body in chat.bodies[:2]] == ["Questio", "<paper>"]
    row = list(openpyxl.load_workbook("a.xlsx")["Answers"].values)[1]
    assert row == ("series", 12, "SCN1A; SCN2A (review)", "No", "case series", "Not reported")
    assert "&lt;b&gt;KCNQ2" in Path("a.html").read_text()


def test_unanswered_questions_are_asked_again_but_not_for_ever(cli):
    wrong = ANSWERS | {"number": ("many", [])}
    with chatting(lambda body: {"answers": reply(body, wrong)["answers"][:3]}) as chat:
        run = cli(*ASK, *chat.options, "-f", "jsonl")
    assert [len(asked(body)) for body in chat.bodies] == [5, 3, 1]
    assert (run.status, [r["status"] == "failed" for r in run.results]) == (1, [True, False, False, False, False])


def test_repeats_that_disagree_are_flagged(cli):
    flags = cycle([False, True, False])
    with chatting(lambda body: reply(body, ANSWERS | {"boolean": (next(flags), [])})) as chat:
        result = cli(*ASK, *chat.options, "--repeats", "3", "-f", "jsonl").results[2]
    assert (result["answer"], result["review"], result["problems"]) == (
        False,
        True,
        ["The repeats disagree: No / Yes / No."],
    )


def test_a_long_paper_is_never_cut_in_silence(cli, write):
    paper = write(
        "long.md", "## Results\n\n" + "Nothing much happened here.\n\n" * 900 + "Exome sequencing was performed."
    )
    with chatting(
        lambda body: failure(400, "maximum context length") if len(str(body)) > 9000 else reply(body)
    ) as chat:
        run = cli("ask", paper, *ASK[2:], *chat.options, "-f", "jsonl")
    assert (run.status, "Exome sequencing was" in str(chat.bodies[-1])) == (0, True)
    assert all("saw only" in result["problems"][0] for result in run.results)
    assert run.results[2]["review"]


def test_with_no_model_there_are_passages(cli):
    result = cli(*ASK, "-f", "jsonl").results[4]
    assert (result["answer"], result["quotes"][0]["section"]) == (None, "Data availability")


def test_the_papers_own_questions_load(shared):
    kinds = [question.type for question in read_paper_questions(shared / "questions/hivdr_60.csv")]
    assert (len(kinds), set(kinds), len(read_paper_questions(shared / "questions/hivdr_16.csv"))) == (
        60,
        {"boolean", "number", "list"},
        16,
    )


@pytest.mark.parametrize(
    ("kind", "reply", "expected", "lenient", "strict"),
    [
        ("boolean", "**Yes**, it does.", "Yes", True, True),
        ("boolean", "Not reported", "No", True, True),
        ("boolean", "Nothing suggests otherwise", "No", False, False),
        ("number", "30 patients with HIV-1", "25 or 30", True, True),
        ("number", "1,200", "1200", True, True),
        ("number", "None", "0", True, True),
        ("number", "26", "25 or 30", False, False),
        ("list", "2018, 2019, 2020 and 2021", "2018-21", True, True),
        ("list", "AB100001", "AB100001-AB100003", True, False),
        ("list", "Integrase (IN)", "IN, RT", True, False),
        ("list", "IN, PR", "IN, RT", False, False),
        ("list", "None", "IN", False, False),
        ("list", "[]", "Not applicable", True, True),
        ("list", "Efavirenz", "EFV", True, True),
    ],
)
def test_grading(kind, reply, expected, lenient, strict):
    verdicts = [
        PaperGrader(flag, [["efv", "efavirenz"]]).grade(reply, expected, kind)["correct"] for flag in (False, True)
    ]
    assert verdicts == [lenient, strict]


def test_the_counts_of_figure_4_give_its_figures(cli, write):
    counts = {
        "boolean": {("Yes", "Yes"): 467, ("Yes", "No"): 85, ("No", "Yes"): 219, ("No", "No"): 1509},
        "number": {("5", "5"): 133, ("5", "0"): 10, ("5", "7"): 8, ("0", "5"): 83, ("0", "0"): 426},
    }
    rows = [
        f"p{n % 60},{kind},{a},{b}"
        for kind, own in counts.items()
        for (a, b), count in own.items()
        for n in range(count)
    ]
    cli("bench", "grade", "papers", write("a.csv", "\n".join(["paper,type,reply,expected", *rows])), "-o", "v.csv")
    found = {
        (r["type"], r["metric"]): r["value"]
        for r in cli("bench", "report", "v.csv", "--by", "type", "-f", "jsonl").results
    }
    figures = [round(100 * found[kind, metric], 1) for kind in counts for metric in ("recall", "precision", "f1")]
    assert figures == pytest.approx([68.1, 84.6, 75.4, 61.6, 88.1, 72.5], abs=0.051)


def test_a_study_with_a_curators_verdict(cli, write):
    def accuracy():
        rows = cli("bench", "report", "study.run", "--by", "model,mode", "-f", "jsonl").results
        return {row["mode"]: row["value"] for row in rows if row["metric"] == "accuracy"}

    cli("bench", "init", "papers")
    with chatting(
        lambda body: reply(
            body,
            ANSWERS
            | {"boolean": (len(asked(body)) == 1, [])}
            | ({"list": ([], [])} if "ataxia" in str(body) and asked(body)[1:] else {}),
        )
    ) as chat:
        assert cli("bench", "run", "study.toml", *chat.options).status == 0
    assert accuracy() == {"": 2 / 8, "together": 5 / 8, "one-by-one": 4 / 8}
    cli(
        "bench",
        "regrade",
        "study.run",
        "--verdicts",
        write("c.csv", "paper,question,model,correct\nreport,design,mock,yes\n"),
    )
    cli("bench", "regrade", "study.run")
    assert accuracy()["together"] == 6 / 8
    assert cli("bench", "report", "study.run", "-o", "r.html").status == 0
    assert all(
        title in Path("r.html").read_text()
        for title in ("permuted papers", "fixed and broke", "Pearson", "Spread over")
    )


def test_against_llama_cpp(cli, write, llama):
    cli("bench", "init", "papers")
    write("questions.csv", "id,question,type\nexome,Was exome sequencing performed?,boolean\n")
    write("gold.csv", "paper,question,expected\nseries,exome,yes\n")
    write(
        "study.toml", Path("study.toml").read_text().replace("repeats = 3", "repeats = 1").replace(', "one-by-one"', "")
    )
    result = cli(
        "ask", "papers/series.md", "--questions", "questions.csv", *llama, "--max-tokens", "200", "-f", "jsonl"
    ).result
    # The model is too small to be right, but whatever it says must be checked.
    assert result["status"] != "failed" or re.search("cut off|not an answer|unanswered|several", result["problems"][0])
    assert not result["answer"] or result["review"] or any(quote["verified"] for quote in result["quotes"])
    assert cli("bench", "run", "study.toml", *llama, "--max-tokens", "200").status in (0, 1)
    assert json.loads(Path("study.run/replies.jsonl").read_text().splitlines()[-1])["calls"][0]["output_tokens"] > 0
    assert cli("bench", "report", "study.run", "-o", "r.html").status == 0
