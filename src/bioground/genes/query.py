"""How much each of a patient's terms counts, so that no finding counts twice."""

from bisect import bisect_left
from dataclasses import dataclass

from bioground.genes.profile import Profile
from bioground.reference.annotations import FEMALE, MALE
from bioground.reference.ontology import Ontology
from bioground.results import Sex

# Findings come in clusters, so n of them are worth only n ** (1 - damping) independent ones.
PRESENT_DAMPING = 0.3
EXCLUDED_DAMPING = 0.5

_OTHER_SEX = {"female": MALE, "male": FEMALE}
_GENITALIA_OF_OTHER_SEX = {"female": "HP:0010461", "male": "HP:0010460"}


@dataclass(frozen=True, slots=True)
class Query:
    present: list[int]
    as_given: list[tuple[int, int]]  # each one's position in `present`, and the term, in the order of the input
    weights: list[float]  # 0 for a term that a more specific one already implies
    implied: list[int]  # the present terms and their ancestors
    excluded: list[int]
    excluded_weight: float
    sex: Sex | None

    @property
    def other_sex(self) -> int | None:
        return _OTHER_SEX[self.sex] if self.sex else None


def make_query(profile: Profile, ontology: Ontology) -> Query:
    # Sorted, so that the order of the input cannot change how a sum is rounded.
    present = sorted(profile.present)
    excluded = _informative_exclusions(profile, ontology)
    excluded_weight = max(len(excluded), 1) ** -EXCLUDED_DAMPING
    ancestors = {term: ontology.ancestors[term] for term in present}
    implied = sorted(set().union(*ancestors.values()))
    as_given = [(bisect_left(present, term), term) for term in profile.present]
    weights = _present_weights(ancestors, profile)
    return Query(present, as_given, weights, implied, excluded, excluded_weight, profile.sex)


def _present_weights(ancestors: dict[int, list[int]], profile: Profile) -> list[float]:
    implied = dict.fromkeys(ancestors, 0.0)
    for term, weight in profile.present.items():
        for ancestor in ancestors[term]:
            if ancestor in implied and ancestor != term:
                implied[ancestor] = max(implied[ancestor], weight)
    weights = [max(profile.present[term] - implied[term], 0.0) for term in ancestors]
    damping: float = max(sum(weights), 1.0) ** -PRESENT_DAMPING
    return [weight * damping for weight in weights]


def _informative_exclusions(profile: Profile, ontology: Ontology) -> list[int]:
    """Leave out what a broader exclusion, or the patient's sex, already rules out."""
    ruled_out: set[int | None] = set(profile.excluded)
    genitalia = ontology.numbers.get(_GENITALIA_OF_OTHER_SEX[profile.sex]) if profile.sex else None
    ruled_out.add(genitalia)
    return [
        term
        for term in sorted(set(profile.excluded))
        if term != genitalia and ruled_out.intersection(ontology.ancestors[term]) == {term}
    ]
