from pathlib import Path

import pytest

from bioground.phenotypes.surveys.branching import is_hidden

EXAMPLE = Path(__file__).parents[2] / "examples/registry"
ATAXIA, TREMOR, SEIZURE, MYOPIA = "HP:0001251", "HP:0001337", "HP:0001250", "HP:0000545"


@pytest.fixture
def phenotype(cli, write):
    def run(survey, answers, *words):
        assert cli("map", "--fast", write("survey.tsv", survey), "-o", "mapping.tsv").status == 0
        return cli(
            "phenotype", "--fast", write("answers.csv", answers), "--mapping", "mapping.tsv", "-f", "jsonl", *words
        )

    return run


def terms(run):
    return [(result["hpo_ids"], result["excluded_hpo_ids"]) for result in run.results]


YES, NO, NOTHING = ([ATAXIA], []), ([], [ATAXIA]), ([], [])


@pytest.mark.parametrize(
    ("question", "kind", "options", "answers"),
    [
        ("Ataxia", "", "", {"Y": YES, "no": NO, "1": YES, "0.0": NO, "Unsure": NOTHING, "": NOTHING, "mild": YES}),
        ("Ataxia", "", "", {"1": NOTHING, "2": NOTHING}),
        ("Ataxia", "", "", {'"Yes, since May"': YES, '"No, not sure"': NOTHING, "N/A": NOTHING}),
        ("Ataxia", "radio", "1, No | 2, Yes", {"1": NO, "2": YES, "Yes": YES, "7": NOTHING}),
        ("Ataxia", "radio", "Never | Rarely | Sometimes", {"never": NO, "Rarely": NOTHING, "Sometimes": YES}),
        ("Ataxia", "checkbox", "", {"1": YES, "0": NOTHING, "No": NOTHING, "Checked": YES}),
        ("Ataxia in the past week", "yesno", "", {"1": YES, "0": NOTHING}),
        ("Free of ataxia?", "yesno", "", {"1": NO, "0": YES}),
        ("Does a sibling have ataxia?", "yesno", "", {"1": NOTHING, "0": NOTHING}),
        ("Other symptoms", "notes", "", {"Has ataxia.": YES, "No ataxia.": NO, "Her father has ataxia.": NOTHING}),
        ("Which medicines do you take?", "text", "", {"tablets against ataxia": NOTHING}),
    ],
)
def test_what_an_answer_says(phenotype, question, kind, options, answers):
    survey = f"id\tquestion\ttype\toptions\nq\t{question}\t{kind}\t{options}\n"
    rows = "".join(f"p{number},{answer}\n" for number, answer in enumerate(answers))
    assert terms(phenotype(survey, "id,q\n" + rows, "--include-review")) == list(answers.values())


def test_an_answer_that_is_not_understood_is_reported(phenotype):
    assert "'purple'" in phenotype("id\tquestion\nq\tAtaxia\n", "id,q\na,purple\n").result["problems"][0]


def test_review_rows_wait_and_a_broader_term_is_never_excluded(phenotype):
    survey, answers = "id\tquestion\nq\tDuodenal atresia or stenosis\n", "id,q\na,yes\nb,no\n"
    assert terms(run := phenotype(survey, answers)) == [NOTHING, NOTHING]
    assert "--include-review" in run.err
    assert terms(phenotype(survey, answers, "--include-review")) == [(["HP:0002246"], []), NOTHING]


def test_the_user_can_change_the_rule(cli, write):
    mapping = write(
        "m.csv", f"id,question,hpo_id,relation,answers\nq,Wobbly?,{ATAXIA},exact,Rarely=present|*=unknown\n"
    )
    run = cli("phenotype", "--fast", write("a.csv", "id,q\na,rarely\nb,often\n"), "--mapping", mapping, "-f", "jsonl")
    assert terms(run) == [YES, NOTHING]


SURVEY = "id\tquestion\ttype\toptions\ns\tSeizures?\tyesno\t\nc\tWhich of these?\tcheckbox\t1, Ataxia | 2, Tremor\n"


@pytest.mark.parametrize(
    "answers",
    [
        "record_id,s,c___1,c___2\n007,0,1,0\n",
        "Export of May\n\nRecord ID;S;c___1;c___2\n007;No;Checked;Unchecked\n",
        "Record ID,Seizures?,Which of these? (choice=Ataxia),Which of these? (choice=Tremor)\n007,No,Checked,\n",
        "participant,Seizures?,Which of these?\n007,no,Ataxia\n",
        "participant,question,answer\n007,Seizures?,no\n007,c___1,1\n",
    ],
)
def test_shapes_of_answers(phenotype, answers):
    run = phenotype(SURVEY, answers)
    assert (run.result["id"], terms(run)) == ("007", [([ATAXIA], [SEIZURE])])


@pytest.mark.parametrize(("answers", "cause"), [("id,x\na,1\n", "no column is named"), ("id,s\n,1\n", "row 2")])
def test_unusable_answers_are_refused(phenotype, answers, cause):
    run = phenotype(SURVEY, answers)
    assert run.status == 2
    assert cause in run.err


def test_rows_are_merged_and_conflicts_reported(phenotype):
    first, second = phenotype(SURVEY, "id,s,c___2\na,0,1\nb,0,0\na,1,0\n").results
    assert (set(first["hpo_ids"]), second["excluded_hpo_ids"]) == ({SEIZURE, TREMOR}, [SEIZURE])
    assert "reported (s, row 4) and denied (s, row 2)" in first["problems"][0]


def test_a_hidden_question_was_not_asked(phenotype):
    survey = "id\tquestion\ttype\tbranching logic\ngo\tContinue?\tyesno\t\nq\tAtaxia\tyesno\t[go] = '1'\n"
    assert terms(phenotype(survey, "id,go,q\na,0,0\nb,1,0\nc,,1\n")) == [NOTHING, NO, YES]


@pytest.mark.parametrize(
    ("logic", "hidden"),
    [
        ("[a] = '1'", False),
        ('[a] <> "1"', True),
        ("[a] = 2 or [box(-1)] = '1'", False),
        ("[a] = 1 and ([a] > 5 OR [box(-1)] = 0)", True),
        ("[a] = 2 or [unknown] = 1", False),
        ("[a] = 2 and [unknown] = 1", True),
        ("datediff([a], 'today', 'y') > 99", False),
        ("[visit_1][a] = 2", False),
        ("([a] = 2", False),
    ],
)
def test_branching_logic(logic, hidden):
    assert is_hidden(logic, {"a": "1", "box____1": "1"}.get) == hidden


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "jsonl", "json"])
def test_every_format_of_mapping_gives_the_same(cli, suffix):
    def through(mapping):
        cli("map", "--fast", EXAMPLE / "dictionary.csv", "-o", mapping)
        return cli("phenotype", "--fast", EXAMPLE / "export.csv", "--mapping", mapping, "-f", "jsonl").results

    assert through(f"m.{suffix}") == through("m.tsv")
