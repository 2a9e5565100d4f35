import pytest
from tiny_release import DISEASES, OBO, write_release

from bioground import InputError, load_reference
from bioground.reference.ids import follow_id, parse_id

pytestmark = pytest.mark.usefixtures("empty_home")


@pytest.fixture
def tiny(tmp_path):
    return load_reference(write_release(tmp_path / "hpo"))


def test_unknown_stanzas_and_tags_are_passed_over(tiny):
    seizure = tiny.ontology.numbers["HP:0001250"]
    assert tiny.ontology.version == "2030-01-01"
    assert [tiny.ontology.ids[t] for t in tiny.ontology.ancestors[seizure]] == [
        "HP:0000001",
        "HP:0000118",
        "HP:0001250",
    ]
    assert tiny.wording.definitions[seizure] == 'A "fit".'
    assert tiny.wording.synonyms(seizure) == [("Fits", "EXACT", "layperson")]
    assert tiny.wording.umls[seizure] == ["C0036572"]


def test_not_and_zero_of_n_both_mean_absent(tiny):
    assert tiny.annotations.frequency.tolist() == [0.75, 0, 0.5, 0]


def test_old_ids_are_replaced_but_suggestions_are_only_shown(tiny):
    ontology = tiny.ontology
    assert ontology.ids[follow_id(ontology, "HP:0001275")[0]] == "HP:0001250"
    assert ontology.ids[follow_id(ontology, "HP:0000003")[0]] == "HP:0001251"
    term, message = follow_id(ontology, "HP:0000002")
    assert term is None
    assert "consider HP:0001250 (Seizure) or HP:0001251 (Ataxia)" in message


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("hp.obo", OBO.replace("HP:", "MP:"), "Human Phenotype Ontology only"),
        ("hp.obo", OBO.replace("is_a: HP:0000118\n", "is_a: HP:0000999\n"), "HP:0000999 is named as a parent"),
        ("hp.obo", OBO.replace("name: All", "name: All\nis_a: HP:0001250"), "its own ancestor"),
        ("phenotype.hpoa", DISEASES.replace("3/4", "often"), "row 3: 'often' is not a frequency"),
        ("phenotype.hpoa", DISEASES[:-8], "row 6: has 4 of 7 columns"),
    ],
)
def test_a_faulty_folder_is_refused_with_the_cause(tmp_path, name, text, cause):
    with pytest.raises(InputError, match=cause):
        _ = load_reference(write_release(tmp_path / "hpo", **{name: text})).annotations


def test_own_release_and_gene_table_are_used_and_named(cli, write, tmp_path):
    hgnc = write("mine.csv", "Approved symbol;Previous symbols;NCBI Gene ID\r\nNEWNAME;OLD1, SCN1A;6323\r\n", "utf-16")
    hpo = write_release(tmp_path / "hpo")
    result = cli("rank", "--text", "He has seizures.", "--fast", "--hpo", hpo, "--hgnc", hgnc, "-f", "jsonl").result
    assert result["genes"][0]["symbol"] == "NEWNAME"
    assert result["releases"] == {"hpo": "2030-01-01", "hgnc": "mine.csv", "embedder": None, "model": None}


@pytest.mark.parametrize("text", ["HP:0001250", "hp:1250", "HP_0001250", " HPO: 0001250", "0001250"])
def test_ids_as_people_write_them(text):
    assert parse_id(text) == parse_id("http://purl.obolibrary.org/obo/HP_0001250") == "HP:0001250"
