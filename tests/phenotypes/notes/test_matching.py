import unicodedata
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bioground.phenotypes.notes import load_dictionary, phrase_keys, word_key

FOUND = [
    # Word forms, spelling and order
    ("The infant was hypotonic and microcephalic.", ["Hypotonia", "Microcephaly"]),
    ("CATARACTS AND SEIZURES", ["Cataract", "Seizure"]),
    ("anaemia, diarrhoea and generalised oedema", ["Anemia", "Diarrhea", "Generalized edema"]),
    ("café-au-lait spots", ["Cafe-au-lait spot"]),
    (unicodedata.normalize("NFD", "café-au-lait spots"), ["Cafe-au-lait spot"]),
    ("atrophy of the cerebellum", ["Cerebellar atrophy"]),
    ("kidney cysts", ["Renal cyst"]),
    ("a big tongue and nosebleeds", ["Macroglossia", "Epistaxis"]),
    ("down-slanting palpebral fissures", ["Downslanted palpebral fissures"]),
    ("left-to-right shunt", ["Left-to-right shunt"]),
    ("right-to-left shunt", ["Right-to-left shunt"]),
    ("a VSD and ADHD", ["Ventricular septal defect", "Attention deficit hyperactivity disorder"]),
    ("He has no speech.", ["Absent speech"]),
    # Interrupted phrases
    ("Her ears were low set.", ["Low-set ears"]),
    ("The philtrum was noted to be rather long.", ["Long philtrum"]),
    ("a long smooth philtrum", ["Long philtrum", "Smooth philtrum"]),
    ("Philtrum: long, smooth", ["Long philtrum", "Smooth philtrum"]),
    # Coordination
    ("short fingers and toes", ["Short finger", "Short toe"]),
    ("Her fingers and toes are long.", ["Long fingers", "Long toe"]),
    ("cerebral and cerebellar atrophy", ["Cerebral atrophy", "Cerebellar atrophy"]),
    ("a high and narrow palate", ["High, narrow palate"]),
    ("His ears were low set and posteriorly rotated.", ["Low-set ears", "Posteriorly rotated ears"]),
    ("upper and lower limb spasticity", ["Upper limb spasticity", "Lower limb spasticity"]),
    # Words that are near each other but do not belong together
    ("long fingers, short toes", ["Long fingers", "Short toe"]),
    ("long fingers short toes", ["Long fingers", "Short toe"]),
    ("short neck and long fingers", ["Short neck", "Long fingers"]),
    ("The neck is short and the nose is long.", ["Short neck", "Long nose"]),
    ("He has a short neck and chest pain.", ["Short neck", "Chest pain"]),
    # Lines
    ("He has short\r\nstature.", ["Short stature"]),
    ("marked hypo-\ntonia", ["Hypotonia"]),
    ("The visit was short\n\nStature was measured", []),
]
NOTHING = [
    "The test was negative.",
    "ASD and MR were discussed with the MS student.",
    "We ordered and arranged an oral feed, and went into the spine clinic.",
    "The gist is that the shoe fits and he is sleeping.",
    "A premature stop codon; advanced maternal age.",
    "Autosomal dominant inheritance with childhood onset, mild and bilateral.",
    "The sternum and the tarsal bones were imaged.",
    "He was given hypertonic saline.",
    "Bone marrow aspiration was done.",
    "",
]
PIECES = ["short", "toes", "and", "no", "seizures", "cafe\u0301 au lait spots", "İ", "ß", "ﬁngers", "😀", "mother"]
TEXTS = st.lists(
    st.sampled_from([*PIECES, " ", " ", " ", "\r\n", "\n", ",", ":", "-", "?", "(", "."]) | st.text(max_size=2)
)


@pytest.mark.parametrize(("text", "labels"), FOUND)
def test_terms_found(extractor, text, labels):
    assert sorted(mention.label for mention in extractor.find(text)) == sorted(labels)


@pytest.mark.parametrize("text", NOTHING)
def test_everyday_words_make_no_terms(extractor, text):
    assert extractor.find(text) == []


def test_nested_adds_the_mentions_inside(extractor):
    text = "sensorineural hearing loss"
    assert [mention.hpo_id for mention in extractor.find(text)] == ["HP:0000407"]
    assert [mention.text for mention in extractor.find(text, nested=True)] == [text, "hearing loss"]


def test_offsets_count_code_points(extractor):
    (mention,) = extractor.find("\ufeff😀 Rene\u0301e:\r\nhas ataxia")
    assert (mention.start, mention.end) == (16, 22)


@given(TEXTS.map("".join), st.booleans())
def test_mentions_are_slices_of_the_text_in_order(extractor, text, nested):
    mentions = extractor.find(text, nested)
    assert all(mention.text and mention.text == text[mention.start : mention.end] for mention in mentions)
    assert [mention.start for mention in mentions] == sorted(mention.start for mention in mentions)


def test_a_long_text_loses_nothing_between_passages(extractor):
    text = "She has no seizures. Her ears were low set. " * 5000
    mentions = extractor.find(text)
    assert [mention.status for mention in mentions] == ["excluded", "present"] * 5000
    assert {text[mention.start : mention.end] for mention in mentions} == {"seizures", "ears were low set"}


def test_threads_get_the_same_results(extractor):
    texts = [text for text, _ in FOUND] * 4
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(extractor.find, texts)) == list(map(extractor.find, texts))


def test_word_keys():
    assert word_key("Oedema") == word_key("edematous")
    assert word_key("hypotonia") != word_key("hypertonia")
    assert phrase_keys("Cysts of the kidneys") == phrase_keys("cystic renal")


def test_phrase_look_up(reference):
    dictionary = load_dictionary(reference)
    assert reference.ontology.ids[dictionary.look_up("stature, short")] == "HP:0004322"
    assert dictionary.look_up("short stature today") is None
    assert dictionary.look_up("") is None
