import pytest
from hypothesis import given
from hypothesis import strategies as st

import bioground
from bioground.errors import InputError

NOTE = "Her philtrum is long. She has wide nasasl bridge, hypotonnia and seizures. No ataxia."


def found(text, **options):
    return {m.label: m.status for m in bioground.extract(text, **options).mentions}


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("Head circumference -3 SD.", "Microcephaly"),
        ("OFC was 56.5 cm (+3.1 SD)", "Macrocephaly"),
        ("His height is below the 3rd centile.", "Short stature"),
        ("Height: 190 cm (>97th percentile)", "Tall stature"),
        ("Weight 9.1 kg, z-score -2,6", "Decreased body weight"),
        ("Birth weight 1,900 g (<0.4th centile)", "Small for gestational age"),
        ("Her length was 2.5 SD below the mean.", "Short stature"),
        ("Potassium was elevated.", "Hyperkalemia"),
        ("She had low sodium.", "Hyponatremia"),
        ("Calcium: low", "Hypocalcemia"),
        ("CK was raised.", "Elevated circulating creatine kinase concentration"),
        ("Low platelets.", "Thrombocytopenia"),
    ],
)
def test_a_measurement_outside_the_usual_range_is_a_finding(text, label):
    assert found(text) == {label: "present"}


@pytest.mark.parametrize(
    "text",
    [
        "Head circumference -1.2 SD.",
        "Height on the 3rd centile.",
        "Height above the 2nd centile.",
        "Weight below the 99th centile.",
        "Height 3rd-10th centile.",
        "Height 2nd-9th centile.",
        "Hand length -3 SD.",
        "Height 120 cm, arm span -3 SD.",
        "Weight for height -3 SD.",
        "A low sodium diet.",
        "In the urine, sodium was low.",
        "Potassium was not elevated.",
        "Her mother's height is below the 3rd centile.",
        "Skewed X inactivation. The tests were negative.",
    ],
)
def test_what_is_no_finding_of_the_patient(text):
    assert [m for m in bioground.extract(text).mentions if m.status != "excluded" and m.subject == "patient"] == []


def test_each_measure_has_its_own_score():
    text = "Height 101 cm (50th centile), weight 15 kg (-0.5 SD) and head circumference 45 cm (-3.4 SD)."
    assert found(text) == {"Microcephaly": "present"}


def test_near_misses_are_found_and_can_be_denied():
    assert found("She has axial hyptonia.") == {"Axial hypotonia": "present"}
    assert found("There is no axial hyptonia.") == {"Axial hypotonia": "excluded"}
    assert found("She has axial hyptonia.", fast=True) == {}


def test_min_confidence_trades_recall_for_precision(cli):
    generous, strict = (
        cli("extract", "--text", NOTE, "--min-confidence", p, "-f", "jsonl").result["mentions"] for p in ("0", "0.9")
    )
    assert {m["hpo_id"] for m in generous} > {m["hpo_id"] for m in strict} > set()
    assert min(m["confidence"] for m in strict) >= 0.9


@pytest.mark.parametrize("options", [{"min_confidence": 80}, {"min_confidence": 0.5, "fast": True}])
def test_a_minimum_that_cannot_apply_is_refused(options):
    with pytest.raises(InputError, match="confidence"):
        bioground.extract(NOTE, **options)


def test_a_doubtful_mention_weighs_less_than_a_listed_term():
    text = "She has axial hyptonia."
    (mention,) = bioground.extract(text).mentions
    listed, both = (bioground.rank(mention.hpo_id, text=note).genes[0].score for note in ("", text))
    assert bioground.rank(text=text).genes[0].score < listed == both


@given(st.lists(st.sampled_from([*NOTE.split(), "\n", "é", "😀", "height", "-3 SD", "low", "sodium", ":", "("])))
def test_offsets_are_exact_and_nested_only_adds(words):
    text = " ".join(words)
    plain, nested = (bioground.extract(text, nested=nested).mentions for nested in (False, True))
    assert set(plain) <= set(nested)
    assert all(m.text == text[m.start : m.end] and 0 < m.confidence <= 1 for m in nested)


def test_a_normal_finding_is_an_excluded_abnormality():
    assert found("There was no fever, and his hearing is normal.")["Hearing abnormality"] == "excluded"
