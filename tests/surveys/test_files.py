import csv
import io
from pathlib import Path

import openpyxl
import pytest

import bioground

DICTIONARY = Path(__file__).parents[2] / "examples/registry/dictionary.csv"
API_HEADER = (
    "field_name,form_name,section_header,field_type,field_label,select_choices_or_calculations,field_note,"
    "text_validation_type_or_show_slider_number,text_validation_min,text_validation_max,identifier,branching_logic,"
    "required_field,custom_alignment,question_number,matrix_group_name,matrix_ranking,field_annotation\n"
)


def test_a_dictionary_as_items():
    items = {question.id: question for question in bioground.read_questions(DICTIONARY)}
    assert items["regression"].text == "Has had developmental regression?"
    assert items["eyes____9"].text == "Which eye findings are known? - None of the above"
    assert items["teeth"].section == "How often do you notice these?"
    assert (items["nickname"].type, items["eeg"].follows) == ("identifier", ("Does the participant have seizures?",))


def test_both_header_spellings(write):
    other = write("api.csv", API_HEADER + DICTIONARY.read_text().partition("\n")[2])
    assert bioground.read_questions(other) == bioground.read_questions(DICTIONARY)


def test_a_workbook_keeps_the_users_columns_as_text(cli, write):
    survey = write("a.csv", "Question,Status,note\n=Ataxia,draft,@home\n-Tremor,final,+1\n")
    assert cli("map", "--fast", survey, "-o", "m.xlsx").status == 0
    header, first, second = openpyxl.load_workbook("m.xlsx").active.rows
    row = {name.value: cell for name, cell in zip(header, first, strict=True)}
    assert [cell.value for cell in header[:3]] == ["Question", "Status (original)", "note"]
    assert [(cell.value, cell.data_type) for cell in first[:3]] == [("=Ataxia", "s"), ("draft", "s"), ("@home", "s")]
    assert (row["hpo_id"].value, second[2].value) == ("HP:0001251", "+1")


def test_sssom_is_valid(cli):
    from sssom.parsers import parse_sssom_table
    from sssom.validators import validate

    assert cli("map", "--fast", DICTIONARY, "-o", "m.sssom.tsv").status == 0
    parsed = parse_sssom_table("m.sssom.tsv")
    validate(parsed, fail_on_error=True)
    rows = {row.subject_id: (row.predicate_id, row.object_id) for row in parsed.df.itertuples()}
    assert len(rows) == len(bioground.read_questions(DICTIONARY))
    assert rows["survey:epilepsy"] == ("skos:exactMatch", "HP:0001250")
    assert rows["survey:gut"] == ("skos:broadMatch", "HP:0002246")
    assert rows["survey:sex"][1] == "sssom:NoTermFound"


@pytest.fixture
def curate(cli, write):
    """Map a survey, edit the one row of the result, and map `later` with it."""

    def run(survey, later=None, **edits):
        (row,) = csv.DictReader(io.StringIO(cli("map", "--fast", write("a.csv", survey), "-f", "csv").out))
        edited = io.StringIO()
        csv.writer(edited).writerows(zip(*(row | edits).items(), strict=True))
        curated = write("curated.csv", edited.getvalue())
        return cli("map", "--fast", write("b.csv", later or survey), "--curated", curated, "-f", "jsonl")

    return run


def verdict(run):
    return tuple(run.results[-1][name] for name in ("status", "hpo_id", "source"))


TWO = "id,question\nq1,Ataxia or tremor\n"


@pytest.mark.parametrize(
    ("survey", "edits", "expected"),
    [
        (TWO, {"hpo_id": "hp:1250"}, ("mapped", "HP:0001250", "curator")),
        (TWO, {"hpo_id": "Seizure"}, ("mapped", "HP:0001250", "curator")),
        (TWO, {"hpo_id": ""}, ("not_mappable", None, "curator")),
        (TWO, {"status": "Not mappable"}, ("not_mappable", None, "curator")),
        ("id,question\nq1,Ataxia\n", {}, ("mapped", "HP:0001251", "automatic")),
        ("id,question\nq1,GX7\n", {"hpo_id": "HP:0001251"}, ("mapped", "HP:0001251", "curator")),
    ],
)
def test_a_curators_edit_wins(curate, survey, edits, expected):
    assert verdict(curate(survey, **edits)) == expected


def test_only_an_accepted_row_leaves_review(curate):
    assert (verdict(curate(TWO))[0], verdict(curate(TWO, status="mapped"))[0]) == ("review", "mapped")


def test_a_decision_follows_the_words_to_a_later_version(curate):
    run = curate(TWO, "id,question\nq0,Myopia\nnew,ataxia or  tremor?\n", hpo_id="HP:0001250")
    assert [r["hpo_id"] for r in run.results] == ["HP:0000545", "HP:0001250"]


def test_new_words_under_the_same_id_go_to_review(curate):
    run = curate(TWO, "id,question\nq1,Ataxia or chorea\n", hpo_id="HP:0001250")
    assert verdict(run)[:2] == ("review", "HP:0001250")
    assert "Ataxia or tremor" in run.result["problems"][0]


def test_row_numbers_tie_nothing_together(curate):
    assert verdict(curate("question\nAtaxia\n", "question\nMyopia\n", hpo_id="HP:0001250"))[1] == "HP:0000545"


def test_a_move_to_an_ancestor_is_no_longer_exact(curate):
    assert curate("question\nAtaxia\n", hpo_id="HP:0000707").result["relation"] == "broader"


@pytest.mark.parametrize(
    ("edits", "cause"),
    [
        ({"hpo_id": "HP:9999999"}, "not in HPO"),
        ({"hpo_id": "HP:0001250, HP:0001251"}, "several ids"),
        ({"label": "Myopia"}, "is not that of"),
        ({"status": "perhaps"}, "not one of"),
        ({"answers": "Yes=sure"}, "ANSWER=EFFECT"),
        ({"mapping_format": "2"}, "upgrade"),
    ],
)
def test_a_faulty_edit_is_named(curate, edits, cause):
    run = curate(TWO, **edits)
    assert run.status == 2
    assert "curated.csv, row 2" in run.err
    assert cause in run.err
