from pathlib import Path

import pytest
from chat import chatting, fields_of
from hypothesis import given
from hypothesis import strategies as st

from bioground.bench.grading.quiz import grade_quiz
from bioground.bench.quiz_errors import JUDGED, agreement, consensus

CHOICES = ["red", "A blue one", "green", "I think not"]
CASES = {
    ("number", "0.0025"): {
        "correct": [
            *(
                r"\boxed{2.5 \times 10^{-3}}",
                r"\box{2.5e-3}",
                "{0.0025}",
                "The answer is 2.5×10⁻³ M.",
                r"$\boxed{\frac{1}{400}}$",
            ),
            *(
                "**Answer:** 1/400",
                r"\boxed{0.25\%}",
                r"\boxed{p = 0.00274}",
                "2.5*10**-3",
                r"\boxed{\text{1 in 400}}",
                "So\n.0025",
            ),
        ],
        "wrong": [r"\boxed{0.0028}", r"\boxed{0.0025} No: \boxed{-0.0025}"],
        "unreadable": [
            r"\boxed{0.002 + 0.0005}",
            r"\boxed{__import__('os')}",
            r"\boxed{1/0}",
            r"x^{2} and \frac{1}{400} so",
            r"\boxed{1e999}",
        ],
        "abstained": ["I cannot determine this.", r"\boxed{\text{I don't know}}"],
    },
    ("number", "12000"): {
        "correct": [r"\boxed{12,000 \text{ bp}}", r"\boxed{12{,}599}", "answer: 12 thousand", r"\boxed{12\,000}"],
        "wrong": ["12601", "12"],
    },
    ("number", "0"): {"correct": ["0.0"], "wrong": ["1e-9"]},
    ("number", "1"): {"correct": ["1.05"], "wrong": ["0.94"]},
    ("choice", "B"): {
        "correct": [
            "the answer is (B).",
            "ANSWER: $B$",
            "**B**",
            r"\boxed{\textbf{(b)}}",
            "The answer is A blue one",
            "Answer: A\nNo, the answer is B.",
        ],
        "wrong": ["The answer is (A) red"],
        "unreadable": [
            "Answer: A, B, and C",
            "The answer is (F)",
            "The answer is A matter of taste",
            "Options:\n(B) is odd",
        ],
        "abstained": ["Don't know", "Answer: I don't know"],
    },
    ("boolean", "NA"): {
        "correct": ["No.", r"\boxed{\text{False}}", "NA"],
        "wrong": ["The answer is **True**"],
        "unreadable": ["True or false?"],
    },
    ("word", "SLC4A1, ATP6V0A4"): {
        "correct": [r"\boxed{\text{atp6v0a4 and SLC4A1}}"],
        "wrong": [r"\boxed{SLC4A1}"],
        "abstained": ["I do not know."],
    },
    ("word", "AC$GT"): {"correct": [r"\boxed{AC\$GT}", "The answer is `AC$GT`."], "wrong": [r"\boxed{ACGT}"]},
}


@pytest.mark.parametrize(
    ("kind", "key", "outcome", "reply"),
    [
        (*task, outcome, reply)
        for task, outcomes in CASES.items()
        for outcome, replies in outcomes.items()
        for reply in replies
    ],
)
def test_outcomes(kind, key, outcome, reply):
    assert grade_quiz(reply, key, kind, CHOICES).outcome == outcome


def test_strict_demands_the_box():
    grade = grade_quiz("The answer is 4.", "4", "number", strict=True)
    assert (grade.outcome, grade.right_outside_box) == ("unreadable", True)


@given(
    st.lists(st.sampled_from([*"{}$*^/-.,%e 019", r"\boxed{", r"\frac", "answer is ", "x10", "²"])),
    st.sampled_from(["number", "word", "choice"]),
)
def test_any_reply_gets_a_verdict(pieces, kind):
    grade = grade_quiz("".join(pieces), "1", kind)
    assert (grade.answer is None) == (grade.outcome in ("unreadable", "abstained"))


def test_votes():
    assert [consensus(list(votes)) for votes in ("aab", "abc", "ab", "")] == [
        "a",
        "undecided",
        "undecided",
        "undecided",
    ]
    assert agreement([("y", "y")] * 20 + [("y", "n")] * 5 + [("n", "y")] * 10 + [("n", "n")] * 15) == pytest.approx(
        (0.7, 0.4)
    )


STUDY = """task = "quiz"
[factors]
model = "one"
prompt = {prompts}
[options]
count = {count}
verifiers = ["one", "two"]
[models.one]
name = "smol"
base_url = "{address}"
[models.two]
name = "smol"
base_url = "{address}"
temperature = 0.5
"""


def test_a_study_with_error_analysis(cli, write):
    first, second, *_ = JUDGED

    def reply(body):
        if fields_of(body):
            return {
                "category": second if body["temperature"] and "step" in body["messages"][1]["content"][-40:] else first
            }
        return (
            r"One step: \boxed{-77}"
            if "one step" in str(body)
            else r"\boxed{-77}"
            if "Answer: " in str(body)
            else "Hmm, well"
        )

    with chatting(reply) as chat:
        study = STUDY.format(prompts='["zero-shot", "few-shot", "chain-of-thought"]', count=9, address=chat.address)
        assert cli("bench", "run", write("study.toml", study)).status == 0
    prompts = [body["messages"][1]["content"] for body in chat.bodies if not fields_of(body)]
    tested = {prompt.rpartition("Question: ")[2].partition("\n")[0] for prompt in prompts}
    assert not any(question in prompt.rpartition("Question: ")[0] for prompt in prompts for question in tested)
    rows = cli("bench", "report", "study.run", "--by", "prompt,category", "-f", "jsonl").results
    assert {
        ("few-shot", first),
        ("chain-of-thought", "undecided"),
        ("zero-shot", "incorrect response, missing output"),
    } == {(r["prompt"], r["category"]) for r in rows}
    labels = write("labels.csv", f"case,prompt,category\nalgorithms-1,few-shot,{first}\n")
    assert cli("bench", "report", "study.run", "--labels", labels, "-o", "r.html").status == 0
    assert all(words in Path("r.html").read_text() for words in ("model-labelled", "your labels", "Weighted average"))


def test_against_llama_cpp(cli, write, llama):
    # The tiny model seldom boxes an answer, so a file of boxed wrong ones makes sure that the verifiers have work.
    write("wrong.csv", "id,reply\nbiostatistics-1,\\boxed{-77}\n")
    study = STUDY.format(prompts='"zero-shot"', count=2, address=llama[-1]).replace(
        'model = "one"', 'model = ["one", "file"]'
    )
    assert (
        cli(
            "bench", "run", write("study.toml", study + '[predictions]\nfile = "wrong.csv"'), "--max-tokens", "60"
        ).status
        == 0
    )
    assert cli("bench", "report", "study.run", "-o", "r.html").status == 0
    assert "Agreement on errors" in Path("r.html").read_text()
