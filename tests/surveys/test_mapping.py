import csv
import re
from pathlib import Path

import pytest
from loopback import serving

import bioground
from bioground import map_question

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(
    ("question", "label", "relation"),
    [
        ("Has the participant ever had a migraine?", "Migraine", "exact"),
        ("In the past two weeks, have you had a cough?", "Cough", "broader"),
        ("Does the participant currently have anemia?", "Anemia", "broader"),
        ("Other liver problems", "Abnormality of the liver", "broader"),
        ("Spleen problems (enlarged, missing)", "Abnormality of the spleen", "exact"),
        ("Which of these has your child had? (check all that apply) - Hay fever", "Allergic rhinitis", "exact"),
        ("Do you get a spinning feeling in your head?", "Vertigo", "close"),
        ("Eyes sticking out [proptosis]", "Proptosis", "exact"),
        ("Scolliosis", "Scoliosis", "broader"),
        ("Duodenal atresia or stenosis", "Abnormal duodenum morphology", "broader"),
        ("Trouble such as cataract, ectopia lentis or microphakia", "Abnormal lens morphology", "broader"),
    ],
)
def test_terms(embeddings, question, label, relation):
    mapping = map_question(question)
    assert (mapping.label, mapping.relation) == (label, relation)
    assert len(mapping.candidates) == 10
    assert mapping.candidates[0].hpo_id == mapping.hpo_id


@pytest.mark.parametrize(
    ("section", "label"), [("Eyes", "Ocular pain"), ("Chest", "Chest pain"), ("Joints", "Arthralgia")]
)
def test_the_heading_gives_the_organ(embeddings, section, label):
    assert map_question("Pain", section=section).label == label


@pytest.mark.parametrize(
    "question",
    [
        "Which kinds of tremor do you have? - None of the above",
        "Which rashes have you had? - Other (please specify)",
        "Asthma - Prefer not to answer",
        "At what age did the seizures start?",
        "What is your mailing address?",
        "Who is your dentist?",
        "GX7",
        "",
    ],
)
def test_not_mappable(embeddings, question):
    mapping = map_question(question)
    assert (mapping.status, mapping.hpo_id) == ("not_mappable", None)


@pytest.mark.parametrize(
    "question",
    ["Does your child make eye contact?", "Kidney stones or migraine", "ASD", "How often do you use cannabis?"],
)
def test_what_could_mislead_is_never_accepted_unseen(embeddings, question):
    assert map_question(question).status != "mapped"


def test_both_of_two_findings_lead_the_candidates():
    mapping = map_question("Glaucoma or hypothyroidism", fast=True)
    assert mapping.status == "review"
    assert {candidate.label for candidate in mapping.candidates[:2]} == {"Glaucoma", "Hypothyroidism"}


@pytest.mark.parametrize("question", ["Normal EEG?", "Is the EEG normal?", "Seizure-free?", "No seizures"])
def test_inverted_wording_flips_the_answers(question):
    mapping = map_question(question, type="yesno", fast=True)
    assert mapping.label in ("EEG abnormality", "Seizure")
    assert mapping.answers == "Yes=absent | No=present"


@pytest.mark.parametrize(
    ("section", "question", "subject"),
    [
        ("", "Does the participant's father have glaucoma?", "family"),
        ("", "Do you have a family history of glaucoma?", "family"),
        ("", "Does your child have a sibling with autism?", "family"),
        ("Family history", "Glaucoma", "family"),
        ("Mother's pregnancy", "Anemia", "family"),
        ("Mother's pregnancy", "Polyhydramnios", "patient"),
        ("Parent report", "Glaucoma", "patient"),
        ("", "Does your child show anxiety when away from a parent?", "patient"),
    ],
)
def test_whom_it_is_about(section, question, subject):
    assert map_question(question, section=section, fast=True).subject == subject


def test_umls_codes():
    assert "C0026827" in map_question("Hypotonia", fast=True).umls


@pytest.mark.parametrize("offline", [False, True])
def test_without_the_model_the_dictionary_serves_and_says_so(cli, monkeypatch, offline):
    asked = []
    monkeypatch.setenv("BIOGROUND_OFFLINE", "0")
    with serving(lambda request: asked.append(request.path) or (404, b"")) as hub:
        monkeypatch.setenv("HF_ENDPOINT", hub)
        words = ["--embedder", f"nobody/model-{offline}", *["--offline"] * offline]
        result = cli("map", "--text", "Ataxia", "-f", "jsonl", *words).result
        assert cli("data", "fetch", *words[:2]).status == 2
    assert (result["hpo_id"], result["releases"]["embedder"]) == ("HP:0001251", None)
    assert "dictionary was used alone" in result["problems"][0]
    assert bool(asked) != offline


def test_a_folder_that_holds_no_model_is_refused(cli, tmp_path):
    run = cli("map", "--text", "Ataxia", "--embedder", tmp_path)
    assert run.status == 2
    assert "tokenizer.json" in run.err


def test_every_item_of_real_dictionaries_gets_a_result(shared):
    for path in sorted((shared / "redcap").glob("c*.csv")):
        questions = bioground.read_questions(path)
        assert [m.id for m in bioground.map_questions(questions, fast=True)] == [q.id for q in questions]
        assert not any(re.search(r"</?(div|span|p|b)\b", q.text) for q in questions)


def test_no_public_question_is_in_the_project(shared, reference):
    files = [path for folder in ("src", "scripts") for path in (ROOT / folder).rglob("*")]
    ours = " ".join(p.read_text(encoding="utf-8").lower() for p in files if p.suffix in (".py", ".txt", ".tsv", ".j2"))
    for path in (shared / "surveys").glob("*.tsv"):
        with path.open(encoding="utf-8") as file:
            questions = [row["question"].lower() for row in csv.DictReader(file, delimiter="\t")]
        assert not [q for q in questions if len(q.split()) > 3 and not reference.names.terms(q) and q in ours]
