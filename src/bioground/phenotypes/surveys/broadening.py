"""Steps up to an ancestor where a question is broader than any one match."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from bioground.phenotypes.surveys.candidates import Retrieved, Retriever, nearest
from bioground.phenotypes.surveys.checking import is_named
from bioground.phenotypes.surveys.ranking import Ranked
from bioground.reference.ontology import Ontology

_SAME_MEANING = 0.85
_EITHER = re.compile(r"\bor\b|/")
# Above this many terms, an ancestor of two findings says less than either of them would.
_LARGEST_SHARED_ANCESTOR = 60


@dataclass(frozen=True, slots=True)
class Broadened:
    term: int
    findings: tuple[int, ...] = ()  # the several that the question names
    reason: str = ""
    needs_review: bool = False


def broaden(found: Retrieved, best: Ranked, retriever: Retriever) -> Broadened:
    reading, ontology = found.reading, retriever.reference.ontology
    findings = _findings(found, reading.parts, retriever)
    # HPO lists "A/B" among the synonyms of A alone at times, so a name counts only if it covers both.
    covers_all = all(best.term in ontology.ancestors[term] for term in findings)
    if best.features["is_label"] or (is_named(best) and (covers_all or best.term not in findings)):
        return Broadened(best.term)
    if len(findings) > 1 and reading.parts != reading.examples:
        names = " and ".join(ontology.labels[term] for term in findings)
        shared = best.term if covers_all else common_ancestor(ontology, findings)
        if _EITHER.search(reading.topic) and shared and len(ontology.descendants[shared]) <= _LARGEST_SHARED_ANCESTOR:
            return Broadened(shared, findings, f"It names {names}; the term is their common ancestor.", True)
        chosen = best.term if best.term in findings else findings[0]
        return Broadened(chosen, findings, f"It names {names}, and one term cannot stand for both.", True)
    examples = _findings(found, reading.examples, retriever)
    is_an_example = any(example in ontology.ancestors[best.term] for example in examples)
    if len(examples) > 1 and (reading.parts == reading.examples or (is_an_example and not best.features["mentioned"])):
        if (shared := common_ancestor(ontology, examples)) is not None:
            return Broadened(shared, examples, "The term is the common ancestor of the examples.", True)
        return Broadened(best.term, examples, "The examples have no common ancestor.", True)
    return Broadened(best.term)


def common_ancestor(ontology: Ontology, terms: Sequence[int]) -> int | None:
    """The most specific phenotype that covers all of them."""
    shared = set.intersection(*(set(ontology.ancestors[term]) for term in terms))
    phenotypes = (term for term in shared if ontology.is_phenotype[term])
    return min(phenotypes, key=lambda term: (len(ontology.descendants[term]), term), default=None)


def _findings(found: Retrieved, phrases: Sequence[str], retriever: Retriever) -> tuple[int, ...]:
    """The distinct findings that the phrases surely name, less any that is a kind of another."""
    numbers, ancestors = retriever.reference.ontology.numbers, retriever.reference.ontology.ancestors
    terms: list[int] = []
    for phrase in phrases:
        meant = retriever.named(phrase) or [numbers[m.hpo_id] for m in retriever.extractor.find(phrase)]
        if not meant and (scores := found.similarity.get(phrase)) is not None:
            meant = [term for term in nearest(scores, 1) if scores[term] >= _SAME_MEANING]
        terms += meant[:1]
    return tuple(term for term in dict.fromkeys(terms) if set(terms) & set(ancestors[term]) == {term})
