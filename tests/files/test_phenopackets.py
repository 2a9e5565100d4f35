import json

import phenopackets
from google.protobuf.json_format import Parse

from bioground import Case, read_cases

NOTE = "She has microcephaly. No seizures. Possible ataxia. Her brother has scoliosis."
V2 = {
    "id": "p1",
    "subject": {"id": "s", "sex": "FEMALE"},
    "phenotypicFeatures": [{"type": {"id": "HP:0000252"}}, {"type": {"id": "HP:0001250"}, "excluded": True}],
    "interpretations": [
        {
            "progressStatus": "SOLVED",
            "diagnosis": {
                "genomicInterpretations": [
                    {"variantInterpretation": {"variationDescriptor": {"geneContext": {"symbol": "ASPM"}}}},
                    {"interpretationStatus": "REJECTED", "gene": {"symbol": "TTN"}},
                ]
            },
        }
    ],
}
V1 = {
    "id": "p1",
    "subject": {"sex": "FEMALE"},
    "phenotypic_features": [{"type": {"id": "HP:0000252"}}, {"type": {"id": "HP:0001250"}, "negated": True}],
    "genes": [{"symbol": "ASPM"}],
}
CASE = Case(id="p1", hpo_ids="HP:0000252", excluded_hpo_ids="HP:0001250", sex="FEMALE", causal_genes="ASPM")


def test_both_versions_and_their_containers_are_read(write):
    for content in (V2, V1, {"members": [V2]}, {"proband": V1}, [V2]):
        assert read_cases(write("p.json", json.dumps(content))) == [CASE]


def test_published_phenopackets_are_read(shared):
    cases = read_cases(shared / "phenopackets")
    assert len(cases) == len(list(shared.glob("phenopackets/*.json")))
    assert all(case.hpo_ids and len(case.causal_genes) == 1 for case in cases)


def test_extract_writes_a_valid_phenopacket_and_says_what_it_left_out(cli):
    run = cli("extract", "--fast", "--text", NOTE, "--format", "phenopacket")
    packet = Parse(run.out, phenopackets.Phenopacket())
    features = [(feature.type.id, feature.type.label, feature.excluded) for feature in packet.phenotypic_features]
    assert features == [("HP:0000252", "Microcephaly", False), ("HP:0001250", "Seizure", True)]
    meta = packet.meta_data
    assert (packet.id, meta.created_by, meta.phenopacket_schema_version) == ("1", "bioground", "2.0")
    assert meta.created.seconds > 0
    assert (meta.resources[0].version, meta.resources[0].namespace_prefix) == ("2025-01-16", "HP")
    assert "Scoliosis; Ataxia" in run.err


def test_several_notes_make_a_cohort_or_a_folder(cli, write, tmp_path):
    notes = write("notes.csv", "id,text\n../a,Ataxia\n../A,Scoliosis\n")
    cohort = Parse(cli("extract", "--fast", notes, "-f", "phenopacket").out, phenopackets.Cohort())
    assert [member.id for member in cohort.members] == ["../a", "../A"]
    cli("extract", "--fast", notes, "-f", "phenopacket", "-o", "out/")
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == ["_A_2.json", "_a.json"]
    assert {case.hpo_ids for case in read_cases(tmp_path / "out")} == {("HP:0001251",), ("HP:0002650",)}
