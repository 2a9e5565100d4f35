import csv
import json
import shutil
from pathlib import Path

import pytest
from chat import JSON, chatting, failure, fields_of, sensible

from bioground.bench.grading.genes import grade_genes
from bioground.bench.task import TASKS

TEN = "FBN1, TP53, BRCA1, PTEN, MLL2, EGFR, KRAS, MYC, RB1, VHL"


def verdicts(folder="study.run"):
    with Path(folder, "verdicts.csv").open() as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize(
    ("reply", "gene", "expected"),
    [
        (TEN, "KMT2D", (True, True, True)),
        (TEN, "FBN2", (True, False, True)),
        (TEN + ", FBN2", "FBN2", (True, False, False)),
        ("FBN1, TP53, BRCA1, PTEN, MLL2, KMT2D, OPA50, OPA51, FBN1, TP53", "FBN1", (False, False, True)),
        ("Not applicable.", "FBN1", (False, False, True)),
        (
            "An MRI was done.\n" + "\n".join(f"{n}. **{g}** - a gene" for n, g in enumerate(TEN.split(", "), 1)),
            "VHL",
            (True, True, False),
        ),
    ],
)
def test_grading_genes(reference, reply, gene, expected):
    grade = grade_genes(reply, gene, 10, reference.hgnc)
    assert (grade.complete, grade.correct, grade.compliant) == expected
    assert grade.invented == (("OPA50", "OPA51") if "OPA" in reply else ())


def test_the_gene_papers_figures(shared, figures):
    found = figures(shared / "verdicts/gene_prioritization.csv", "--by", "model,prompt,top")
    cells = [
        ("gpt-4", "role+instruction", top, m)
        for m in ("overall_accuracy", "completed_accuracy")
        for top in ("10", "50")
    ]
    assert [round(100 * found[cell]["value"], 2) for cell in cells] == [13.88, 17.04, 13.93, 18.11]


def test_the_mapping_papers_figures(shared, figures, cli):
    found = figures(table := shared / "verdicts/survey_mapping.csv")
    assert [round(found["GenOMA", "accuracy"][part], 2) for part in ("value", "low", "high")] == [0.91, 0.87, 0.95]
    assert [round(found["PhenoTagger", m]["value"], 2) for m in ("accuracy", "precision", "recall")] == [
        0.75,
        0.82,
        0.89,
    ]
    test = cli("bench", "report", table, "--compare", "GenOMA,PhenoTagger", "-f", "jsonl").result
    assert (test["b"], test["c"], test["p"] < 0.0001) == (38, 7, True)


def test_repeats_do_not_narrow_an_interval_or_a_test(write, figures, cli):
    def table(repeats):
        rows = (
            f"c{c},{m},{r},1,{int(c < k)}\n"
            for c in range(40)
            for r in range(repeats)
            for m, k in (("a", 20), ("b", 17))
        )
        return write(f"{repeats}.csv", "case,model,repeat,answered,correct\n" + "".join(rows))

    once, often = (figures(table(n))["a", "accuracy"] for n in (1, 10))
    assert often["high"] - often["low"] == pytest.approx(once["high"] - once["low"], abs=0.04)
    assert [cli("bench", "report", table(n), "--compare", "a,b", "-f", "jsonl").result["p"] for n in (1, 10)] == [
        0.25,
        0.25,
    ]


@pytest.mark.parametrize("task", TASKS)
def test_a_starter_runs_as_it_is(cli, embeddings, task):
    for words in (["init", task], ["run", "study.toml"], ["report", "study.run", "-o", "r.html", "--plots", "plots"]):
        assert (run := cli("bench", *words)).status == 0, run.err
    assert "Leaderboard" in cli("bench", "report", "study.run", "-f", "table").out
    assert Path("plots/leaderboard.svg").read_text().startswith("<svg")
    assert cli("bench", "init", task).status == 2


GENES = 'cases = "cases.tsv"\nrepeats = 2\n[factors]\nmodel = ["ranker", "m"]\n'


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (GENES + 'promt = "role"', "did you mean 'prompt'"),
        (GENES + 'prompt = "rol"', "did you mean 'role'"),
        (GENES + 'prompt = "mine.j2"', "no {{ phenotype }}"),
        (GENES + 'top = "many"', "whole numbers"),
        (GENES.replace('"m"', '"gpt"'), "'gpt' is not defined"),
        (GENES.replace("2", '"2"'), "must be a whole number"),
        (GENES.replace("cases.tsv", "gone.tsv"), "no file"),
        ("cases = [", "not valid TOML"),
    ],
)
def test_a_mistake_is_named_before_anything_is_spent(cli, study, write, body, cause):
    write("mine.j2", "Name {{ top }} genes.")
    with chatting() as chat:
        run = cli("bench", "run", study("genes", body, chat.address))
    assert (run.status, chat.bodies, Path("study.run").exists()) == (2, [], False)
    assert cause in run.err


def test_a_gene_study_from_failure_to_report(cli, study, write, figures):
    write("tool.csv", "id,rank,gene\nc1,2,FBN1\nc1,1,TP53\nc2,1,TP53\n")
    write("mine.j2", "Be brief.\n---\n{{ phenotype }}: {{ top }} genes?")
    body = (
        GENES.replace('"m"', '"m", "tool"')
        + 'prompt = ["plain", "mine.j2"]\nfusion = ["alone", "fused"]\n[predictions]\ntool = "tool.csv"'
    )
    broken = [True]

    def reply(body):
        return failure(400, "no") if broken and "Gowers" in str(body) else f"<script>x</script>: {TEN}"

    with chatting(reply) as chat:
        path = study("genes", body, chat.address)
        assert "requests to start with" in cli("bench", "run", path, "--dry-run").err
        assert cli("bench", "run", path).status == 1
        found = figures("study.run", "--by", "model")
        assert (found["m", "failed"]["value"], found["m", "completeness"]["value"]) == (0.2, 1)
        broken.clear()
        chat.bodies.clear()
        assert (cli("bench", "run", path).status, len(chat.bodies)) == (0, 4)
    found = figures("study.run", "--by", "model,fusion")
    shares = [
        found[*group, "overall_accuracy"]["value"]
        for group in (("m", "alone"), ("m", "fused"), ("ranker", ""), ("tool", ""))
    ]
    assert shares == [0.2, 1, 1, 0.2]

    before = verdicts()
    for name in ("cases.tsv", "replies.sqlite", "study.run/verdicts.csv"):
        Path(name).unlink()
    assert (cli("bench", "regrade", "study.run").status, verdicts()) == (0, before)
    shutil.copytree("study.run", "later.run")
    counts = write("counts.csv", "gene,publications\nTP53,9000\nFBN1,900\nOR4F5,1\n")
    assert cli("bench", "report", "study.run", "later.run", "--publications", counts, "-o", "r.html").status == 0
    page = Path("r.html").read_text()
    assert "<script>" not in page
    assert all(
        words in page for words in ("&lt;script&gt;", "Run against run", "Observed against", "Spearman", "Stability")
    )


def test_another_study_is_not_mixed_into_a_folder(cli, study):
    assert cli("bench", "run", study("genes", 'cases = "cases.tsv"')).status == 0
    assert "other factors" in cli("bench", "run", study("genes", 'cases = "cases.tsv"\n[factors]\ntop = 50')).err


def test_a_study_waits_for_its_batch(cli, study):
    run = cli("bench", "run", study("genes", GENES), "--batch", "b.jsonl")
    assert (run.status, len(Path("b.jsonl").read_text().splitlines())) == (3, 10)


def test_retrieval_through_an_embedding_api(cli, study):
    def reply(body):
        if "input" not in body:
            return TEN
        marks = [text.startswith(("FBN1 ", "Arachnodactyly;")) for text in body["input"]]
        return (
            200,
            json.dumps({"data": [{"index": n, "embedding": [m, not m]} for n, m in enumerate(marks)]}).encode(),
            JSON,
        )

    with chatting(reply) as chat:
        body = 'cases = "cases.tsv"\n[factors]\nmodel = "m"\nretrieval = "g2p"\nembedding = "m"'
        assert cli("bench", "run", study("genes", body, chat.address)).status == 0
    prompts = [body["messages"][0]["content"] for body in chat.bodies if "messages" in body]
    assert [("- FBN1 can cause" in prompt, prompt.count(" can cause")) for prompt in prompts].count((True, 10)) == 1


def test_a_mapping_study(cli, study, write, figures, embeddings):
    write("tool.tsv", "id\tcui\nq1\tC0040264\nq4\tC0040264\nq5\tHP:0001751\n")
    body = """cases = "cases.tsv"
[factors]
model = ["m", "tool"]
method = ["agent", "direct"]
without = ["none", "validate"]
[predictions]
tool = "tool.tsv"
[options]
judge = "m"
"""
    with chatting(lambda body: sensible(body) if fields_of(body) else "It is HP:9999999.") as chat:
        path = study("mapping", body, chat.address)
        write("cases.tsv", Path("cases.tsv").read_text().replace("Vertigo", "Myopia"))
        run = cli("bench", "run", path)
    assert (run.status, "row 6: the label 'Myopia'" in run.err) == (0, True)
    found = figures("study.run", "--by", "model,method")
    assert found["m", "direct", "invented_ids"]["value"] == 1
    assert [found["tool", "", m]["value"] for m in ("accuracy", "wrong", "spurious", "omitted")] == [0.2, 0.2, 0.2, 0.4]
    assert [(v["distance"], v["judged"]) for v in verdicts() if (v["model"], v["case"]) == ("tool", "q5")] == [
        ("1", "0")
    ]


def test_a_gene_study_against_llama_cpp(cli, study, llama, figures):
    path = study("genes", 'cases = "cases.tsv"\nlimit = 2\n[factors]\nmodel = "ranker"')
    assert cli("bench", "run", path, *llama, "--max-tokens", "60").status == 0
    found = figures("study.run", "--by", "model")
    assert (found["ranker", "overall_accuracy"]["value"], found["smol", "overall_accuracy"]["n"]) == (1, 2)
    assert cli("bench", "report", "study.run", "-o", "r.html").status == 0
    assert "reply of smol" in Path("r.html").read_text()
