"""Inputs that broke similar tools. Those about releases, models and grading are tested beside that code."""

import json

import pytest
from reportlab.pdfgen.canvas import Canvas

import bioground

both_tiers = pytest.mark.parametrize("fast", [True, False])


@both_tiers
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("NO Patent ductus arteriosus", {"Patent ductus arteriosus": "excluded"}),
        ("Malignant Hyperthermia: Patient history negative", {"Malignant hyperthermia": "excluded"}),
        ("The test results were negative. Negative.", {}),
        (
            "Angelman syndrome brings ataxia, seizures, microcephaly and absent speech.",
            dict.fromkeys(["Ataxia", "Seizure", "Microcephaly", "Absent speech"], "present"),
        ),
    ],
)
def test_findings_and_their_status(text, expected, fast):
    assert {m.label: m.status for m in bioground.extract(text, fast=fast).mentions} == expected


@both_tiers
def test_a_denial_reaches_the_ranking(fast):
    ranking = bioground.rank(text="Ataxia. NO Patent ductus arteriosus", fast=fast)
    assert [(term.label, term.status) for term in ranking.terms][-1] == ("Patent ductus arteriosus", "excluded")


@both_tiers
def test_nothing_is_carried_from_one_note_to_the_next(fast):
    notes = ["Family history:\nHer mother has no", "ataxia", "EARS:", "small"]
    together = [result.mentions for result in bioground.extract_many(notes, fast=fast)]
    assert together == [bioground.extract(note, fast=fast).mentions for note in notes]
    assert [(m.label, m.status, m.subject) for ms in together for m in ms] == [("Ataxia", "present", "patient")]


def test_a_term_newer_than_the_release_is_named_with_the_release(reference):
    (problem,) = bioground.rank(["HP:0001251", "HP:0419999"]).problems
    assert "HP:0419999" in problem
    assert reference.ontology.version in problem


@pytest.mark.parametrize(("gene", "terms"), [("SETD5", "Intellectual disability"), ("ANO5", "Muscular dystrophy")])
def test_an_annotated_gene_shows_its_match_and_one_without_annotations_is_told_apart(gene, terms):
    ranking = bioground.rank(terms, candidates=[gene, "OR4F5"])
    assert [(ranked.symbol, bool(ranked.evidence)) for ranked in ranking.genes] == [(gene, True)]
    assert any("no annotations" in problem and "OR4F5" in problem for problem in ranking.problems)


def test_an_unknown_json_flavour_is_no_empty_success(cli, write):
    run = cli("extract", write("articles.json", json.dumps({"articles": [{"passages": [{"body": "Ataxia."}]}]})))
    assert run.status != 0
    assert "articles.json" in run.err + run.out


def test_an_unreadable_page_is_reported_and_the_rest_is_kept(cli, tmp_path):
    canvas = Canvas(str(tmp_path / "letter.pdf"))
    canvas.drawString(72, 700, "She has had ataxia since the age of two years, and is seen in this clinic each year.")
    canvas.showPage()
    canvas.drawInlineImage(pytest.importorskip("PIL.Image").new("L", (50, 50)), 0, 0, 600, 800)
    canvas.save()
    result = cli("extract", "letter.pdf", "-f", "jsonl").result
    assert [mention["label"] for mention in result["mentions"]] == ["Ataxia"]
    assert "page 2" in result["problems"][0]
