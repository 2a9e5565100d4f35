from collections import Counter, defaultdict
from random import Random

import pytest
from quiz_solvers import SOLVERS

from bioground.bench.grading.quiz import grade_quiz
from bioground.quiz.banks import read_bank
from bioground.quiz.checking import faults_in
from bioground.quiz.generating import DOMAINS, generate, kinds_of
from bioground.quiz.item import LETTERS

KINDS = [kind for domain in DOMAINS for kind in kinds_of(domain)]


@pytest.fixture(scope="module")
def banks():
    return [list(generate(seed)) for seed in range(12)]


def accepts(item, answer):
    return grade_quiz(f"\\boxed{{{answer}}}", item.answer, item.type, item.choices, item.unit).correct


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.__name__)
def test_each_kind_by_an_independent_route(kind):
    for seed in range(25):
        problem = kind(Random(seed))
        expected = SOLVERS[kind.__name__](**problem.given)
        assert problem.answer == (expected if isinstance(expected, str) else pytest.approx(expected, rel=2e-5))
        assert all(f"{{{name}}}" in problem.template for name in problem.given)


def test_a_bank_has_the_papers_proportions_and_no_fault(banks):
    assert min(len(kinds_of(domain)) for domain in DOMAINS) >= 5
    for bank in banks:
        assert list(Counter(item.domain for item in bank).values()) == list(DOMAINS.values())
        assert {item.type for item in bank} == {"number", "choice", "word", "boolean"}
        assert list(faults_in(bank)) == []
    assert (list(generate(3)) == banks[3] != banks[4], len(list(generate(1, 7)))) == (True, 7)


def test_each_question_has_one_right_answer_which_the_grader_accepts(banks):
    for item in (item for bank in banks for item in bank):
        options = {"choice": LETTERS[:4], "boolean": ("True", "False")}.get(item.type, [item.answer])
        assert [option for option in options if accepts(item, option)] == [item.answer], item
        if item.type == "choice":
            assert f"The result is {item.choices[LETTERS.index(item.answer)]}" in item.solution


def test_no_fixed_guess_beats_chance_by_much(banks):
    by_type = defaultdict(list)
    for item in (item for bank in banks[:6] for item in bank):
        by_type[item.type].append(item)
    for kind, limit in (("choice", 0.3), ("boolean", 0.55), ("number", 0.06), ("word", 0.03)):
        for guess, _ in Counter(item.answer for item in by_type[kind]).most_common(8):
            assert sum(accepts(item, guess) for item in by_type[kind]) < limit * len(by_type[kind]), (kind, guess)


@pytest.mark.parametrize("suffix", ["csv", "jsonl", "xlsx"])
def test_a_generated_bank_reads_back(cli, suffix):
    cli("quiz", "generate", "--seed", "5", "--count", "80", "-o", f"bank.{suffix}")
    assert read_bank(f"bank.{suffix}") == list(generate(5, 80))


def test_public_banks(shared):
    banks = {path.stem: read_bank(path) for path in (shared / "banks").iterdir()}
    assert all(accepts(item, item.answer) for bank in banks.values() for item in bank)
    assert (len(banks["medical_genetics_test"]), banks["bioinformaticsbench_sample"][0].domain) == (100, "alignment")
    assert {item.type for item in banks["scibench_stat"]} == {"number"}
    coding = [item for item in banks["geneturing"] if item.domain == "Protein-coding genes"]
    assert (sum(accepts(item, "no") for item in coding), sum(accepts(item, "Yes") for item in coding)) == (36, 14)


def test_check(cli, write):
    rows = [
        "question,answer,choices,unit,source,domain",
        "How long?,1.5,,,,time",
        "Which?,C,x|y,,s,d",
        "how long,2,,s,s,d",
    ]
    run = cli("quiz", "check", write("a.csv", "\n".join(rows)), "-f", "jsonl")
    wanted = [("1", "no unit"), ("1", "round"), ("1", "no source"), ("2", "not among"), ("3", "repeats question 1")]
    assert [
        (r["id"], words) for r, (_, words) in zip(run.results, wanted, strict=True) if words in r["fault"]
    ] == wanted
    assert (run.status, "d: 2 (66.7%)" in run.err) == (1, True)
