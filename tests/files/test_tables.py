import csv
import datetime
import gzip
import io
import json
from dataclasses import replace

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bioground import Case, InputError, read_cases
from bioground.files.formulas import guard, unguard

CLEAN = 'id,text,hpo_ids\n007,"Café spots; no fits, ever",HP:0001250\n1E5,Ataxia,\n'
EXPECTED = [Case(id="007", text="Café spots; no fits, ever", hpo_ids="HP:0001250"), Case(id="1E5", text="Ataxia")]
SEMICOLONS = 'id;text;hpo_ids\n007;"Café spots; no fits, ever";HP:0001250\n1E5;Ataxia;\n'
TABS = "id\ttext\thpo_ids\n007\tCafé spots; no fits, ever\tHP:0001250\n1E5\tAtaxia\n"
RECORDS = [
    {"id": "007", "text": "Café spots; no fits, ever", "hpo_ids": ["HP:0001250"]},
    {"id": "1E5", "text": "Ataxia"},
]

SAVED_AS = {
    "bom.csv": CLEAN.encode("utf-8-sig"),
    "utf16.csv": CLEAN.encode("utf-16"),
    "utf16-no-mark.csv": CLEAN.encode("utf-16-le"),
    "cp1252.csv": CLEAN.encode("cp1252"),
    "crlf.CSV": CLEAN.replace("\n", "\r\n"),
    "cr.csv": CLEAN.replace("\n", "\r"),
    "semicolons.csv": "sep=;\n" + SEMICOLONS,
    "title.csv": "Notes\nExported for the clinic, March\n\n" + CLEAN,
    "empty-rows.csv": CLEAN.replace("\n", "\n,,\n\n"),
    "synonyms.csv": CLEAN.replace("id,text,hpo_ids", " Patient ID ,CLINICAL NOTE,HPO-Terms"),
    "joined.csv": CLEAN.replace("1E5", "id,text,hpo_ids\n1E5"),
    "tabs.tsv": TABS,
    "unicode-text.txt": TABS.encode("utf-16"),
    "zipped.tsv.gz": gzip.compress(TABS.encode()),
    "no-extension": CLEAN,
    "list.json": json.dumps(RECORDS, indent=2),
    "wrapped.json": json.dumps({"version": 1, "notes": RECORDS}),
    "lines.jsonl": "\n\n".join(map(json.dumps, RECORDS)),
}


@pytest.mark.parametrize("name", SAVED_AS)
def test_a_table_reads_the_same_however_it_was_saved(write, name):
    assert read_cases(write(name, SAVED_AS[name])) == EXPECTED


def test_a_workbook_keeps_ids_as_they_look(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["About this file"])
    sheet = book.create_sheet("Cases")
    for row in [["Clinic"], [], ["ID", "Note"], [7, "a"], [12.0, "b"], [datetime.datetime(2024, 3, 1), "c_x000D_\nd"]]:
        sheet.append(row)
    sheet["A4"].number_format = "000"
    book.save(tmp_path / "cases.xlsx")
    cases = read_cases(tmp_path / "cases.xlsx")
    assert [(case.id, case.text) for case in cases] == [("007", "a"), ("12", "b"), ("2024-03-01", "c\r\nd")]


def test_json_numbers_stay_as_typed(write):
    assert read_cases(write("a.json", '{"id": 1.10, "text": "x"}'))[0].id == "1.10"


def test_a_lone_column_needs_no_quotes_and_rows_are_numbered(write):
    cases = read_cases(write("a.csv", "hpo_ids\nHP:1,HP:2\n\nHP:3\n"))
    assert cases == [Case(id="1", hpo_ids="HP:1,HP:2"), Case(id="2", hpo_ids="HP:3")]


def test_a_tsv_without_quoting_keeps_its_rows_apart(write):
    cases = read_cases(write("a.tsv", 'id\ttext\na\t"Floppy" baby\nb\t"unclosed\nc\tx\n'))
    assert [case.text for case in cases] == ['"Floppy" baby', '"unclosed', "x"]


def test_repeated_ids_are_kept_apart_and_reported(write):
    first, second = read_cases(write("a.csv", "id,text\na,x\na,y\n"))
    assert (first.problems, second.text) == ((), "y")
    assert "also has the id 'a'" in second.problems[0]


def test_a_table_with_a_row_for_each_finding_makes_one_case_a_patient(write):
    table = "id,hpo_id,excluded\na,HP:1,no\na,HP:2,yes\nb,HP:3,\n"
    assert read_cases(write("a.csv", table)) == [
        Case(id="a", hpo_ids="HP:1", excluded_hpo_ids="HP:2"),
        Case(id="b", hpo_ids="HP:3"),
    ]


def test_a_text_file_of_ids_is_a_term_list_and_any_other_a_note(write):
    assert read_cases(write("p.txt", "HP:0001250\r\nHP:0001251\r\n")) == [
        Case(id="p", hpo_ids=["HP:0001250", "HP:0001251"])
    ]
    assert read_cases(write("p.md", "Summary\r\nFits.\r\n")) == [Case(id="p", text="Summary\r\nFits.\r\n")]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", "", "a.txt: the file is empty"),
        ("a.csv", " \n\n", "a.csv: the file is empty"),
        ("a.txt", bytes(range(256)), "binary file"),
        ("a.csv", b"\x89PNG\r\n", "an image"),
        ("a.csv.gz", gzip.compress(CLEAN.encode())[:-12], "gzip file is damaged"),
        ("a.xlsx", "id,text", "not an xlsx workbook"),
        ("a.csv", "id,text\n", "has no rows"),
        ("a.csv", "name,age\nx,3\n", "no `hpo_ids` or `text` column; the columns are 'name', 'age'"),
        ("a.csv", "text,Text\nx,y\n", "two columns are named"),
        ("a.csv", "id,text\na,fits\nb,fits, ataxia\n", "row 3: has 3 cells"),
        ("a.csv", 'id,text\na,"fits\nb,ataxia\n', "row 2: a quote"),
        ("a.jsonl", '{"text": "a"}\n{"text": \n', "row 2: this is not valid JSON"),
        ("a.json", "[1, 2]", "must be an object"),
        ("a.json", '{"passages": 3}', "no `hpo_ids` or `text` column"),
        ("a.json", '{"text": ["a", "b"]}', "where text is expected"),
        ("a.json", "[" * 100_000, "nested too deeply"),
        ("a.json", '{"phenotypicFeatures": [{"label": "x"}]}', "not a valid phenopacket: it lacks 'type'"),
        ("a.vcf", "##fileformat=VCFv4.2\n", "--candidates"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "bytes",
)
def test_a_faulty_file_is_refused_with_its_cause(write, name, content, message):
    with pytest.raises(InputError) as refused:
        read_cases(write(name, content))
    assert message in str(refused.value)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.text(alphabet='ab é",;\t|\r\n', max_size=12), min_size=1, max_size=5),
    st.sampled_from(",;\t"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
)
def test_any_cells_survive_any_separator_and_encoding(write, texts, separator, encoding):
    cases = [Case(id=f"c{number}", text=text) for number, text in enumerate(texts)]
    table = io.StringIO()
    csv.writer(table, delimiter=separator).writerows([("id", "text"), *((case.id, case.text) for case in cases)])
    assert [replace(case, problems=()) for case in read_cases(write("a.csv", table.getvalue(), encoding))] == cases


@given(st.text(alphabet="'=+-@ 1a\t", max_size=5))
def test_guarded_text_is_no_formula_and_reads_back(text):
    assert not guard(text).startswith(("=", "@", "+a", "-a"))
    assert unguard(guard(text)) == text


def test_a_row_of_data_is_not_taken_for_the_header(cli, write):
    run = cli("extract", "--fast", write("a.csv", "name,kind,size\na,text,1\nb,number,2\n"))
    assert run.status == 2
    assert "row 1: there is no `text` column" in run.err
