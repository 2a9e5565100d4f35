import pytest
from hypothesis import given
from hypothesis import strategies as st

import bioground

MARFAN = ["HP:0001166", "HP:0001083", "HP:0002616", "HP:0000767"]
DUCHENNE = ["HP:0003391", "HP:0003707", "HP:0003236"]


def scores(*terms, **options):
    return {gene.symbol: gene.score for gene in bioground.rank(terms, top=None, **options).genes}


@pytest.mark.parametrize(("terms", "symbol"), [(MARFAN, "FBN1"), (DUCHENNE, "DMD")])
def test_textbook_pictures(terms, symbol):
    assert symbol in [gene.symbol for gene in bioground.rank(terms, top=3).genes]


@given(st.permutations(MARFAN))
def test_the_order_of_terms_changes_only_the_order_of_evidence(terms):
    genes = bioground.rank(terms).genes
    assert [(g.symbol, g.score) for g in genes] == [(g.symbol, g.score) for g in bioground.rank(MARFAN).genes]
    assert [evidence.hpo_id for evidence in genes[0].evidence] == terms


def test_an_exclusion_only_ever_lowers_a_gene():
    plain, denied = scores(*MARFAN[:2]), scores(*MARFAN[:2], excluded_hpo_ids="HP:0001249")
    assert all(denied[symbol] <= score + 0.0011 for symbol, score in plain.items())  # rounding aside
    assert denied["CBS"] < plain["CBS"]


def test_an_x_linked_recessive_gene_is_likelier_in_a_boy():
    assert scores(*DUCHENNE, sex="male")["DMD"] > scores(*DUCHENNE, sex="female")["DMD"]


def test_an_ancestor_of_a_given_term_adds_nothing():
    assert scores("HP:0002121", "HP:0001250") == scores("HP:0002121")


def test_one_unrelated_finding_is_listed_and_does_not_sink_the_gene():
    best = bioground.rank([*MARFAN, "HP:0002024"]).genes[0]
    assert (best.symbol, best.unexplained) == ("FBN1", ("HP:0002024",))


def test_every_match_goes_through_a_true_ancestor(reference):
    ontology = reference.ontology
    ranking = bioground.rank([*MARFAN, *DUCHENNE, "HP:0000486"], top=200)
    kinds = set()
    for gene in ranking.genes:
        assert len(gene.evidence) + len(gene.unexplained) == len(ranking.terms)
        for evidence in gene.evidence:
            kinds.add(evidence.match)
            assert evidence.source in [disease.id for disease in gene.diseases]
            for below in (evidence.hpo_id, evidence.annotation_id):
                assert ontology.numbers[evidence.via_id] in ontology.ancestors[ontology.numbers[below]]
    assert kinds == {"exact", "narrower", "broader", "related"}


def test_a_patient_with_hundreds_of_terms_still_gets_distinct_scores(reference):
    ontology = reference.ontology
    ranking = bioground.rank([ontology.ids[term] for term in range(100, 900) if ontology.is_phenotype[term]], top=500)
    assert len({gene.score for gene in ranking.genes}) > 450
