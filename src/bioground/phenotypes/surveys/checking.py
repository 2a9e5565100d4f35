"""Checks the best candidate: how likely it is to be right, and how it relates to the question."""

import re
from collections.abc import Sequence

from bioground.phenotypes.notes import phrase_keys
from bioground.phenotypes.surveys import vocabulary
from bioground.phenotypes.surveys.candidates import Retriever
from bioground.phenotypes.surveys.ranking import Ranked
from bioground.phenotypes.surveys.reading import Reading
from bioground.phenotypes.surveys.weights import log_odds
from bioground.results import Relation

_ADDICTION = re.compile("addict|abuse|depend|disorder|heavy|misuse|problem|alcoholism", re.IGNORECASE)
_NEGATION = re.compile(r"\b(?:no|not|never|without|free|ruled out|negative)\b|n't\b", re.IGNORECASE)


def confidence_features(reading: Reading, best: Ranked, mappable: float) -> dict[str, float]:
    return {
        "constant": 1.0,
        "share": log_odds(best.share) / 3,
        "mappable": log_odds(mappable) / 3,
        "named": float(is_named(best)),
        "sentence": float(reading.is_sentence),
        **{
            name: best.features[name]
            for name in ("topic", "words_of_name", "words_of_topic", "unsupported_word", "omitted_word")
        },
    }


def is_named(candidate: Ranked) -> bool:
    return any(candidate.features[name] for name in ("named", "site_named", "gloss_named", "named_with_stem"))


def doubts(reading: Reading, ranked: Sequence[Ranked], retriever: Retriever) -> list[str]:
    """Reasons for a curator to look, however well the words match."""
    best, reasons = ranked[0], []
    labels = retriever.reference.ontology.labels
    if len(meanings := retriever.named(reading.topic)) > 1 and not reading.glosses:
        reasons.append(f"{reading.topic!r} may mean {' or '.join(labels[term] for term in meanings)}.")
    elif reading.topic.isupper() and len(reading.topic) <= 3 and not reading.glosses:
        reasons.append("Short abbreviations have several meanings.")
    if labels[best.term].startswith("Addictive") and not _ADDICTION.search(reading.whole):
        reasons.append("The term is an addiction, and the question may ask only about use.")
    if is_named(best):
        return reasons
    if not vocabulary.keys("procedure").isdisjoint(phrase_keys(f"{reading.topic} {reading.stem}")):
        reasons.append("It may ask about a test, a treatment or an exposure, and not about the finding.")
    elif best.features["words_of_topic"] > 0.9 and best.features["unsupported_word"] > 0.35:
        reasons.append("The term says more than the question does.")
    if reading.is_inverted:
        reasons.append('The wording is inverted; check that "no" reports the finding.')
    elif _NEGATION.search(reading.topic) or _asks_for_ability(reading, best):
        reasons.append('Check that "yes" reports the finding, and not the lack of it.')
    if best.features["opposite"]:
        reasons.append("The question and the term may point in opposite directions.")
    return reasons


def _asks_for_ability(reading: Reading, best: Ranked) -> bool:
    """ "Does she make eye contact?" is nearest to "poor eye contact", but asks the opposite."""
    asked, faults = set(phrase_keys(reading.whole)), vocabulary.keys("deficit")
    if reading.site or asked & faults or vocabulary.pattern("fault").search(reading.whole):
        return False
    return not faults.isdisjoint(phrase_keys(best.name))


def relation_of(reading: Reading, term: int, retriever: Retriever) -> Relation:
    """Only a name of the term shows that it means the same as the question."""
    if reading.is_narrowed:
        return "broader"
    vague = [f"abnormality of {reading.site}"] if reading.site else []
    whole_question = [
        reading.topic,
        *vague,
        *reading.glosses[:1],
        *([f"{reading.topic} {reading.stem}"] * bool(reading.stem)),
    ]
    if any(retriever.means(phrase, term) for phrase in whole_question):
        return "exact"
    ancestors = retriever.reference.ontology.ancestors
    asked = (*retriever.mentioned(reading), *(term for part in reading.parts for term in retriever.named(part)))
    return "broader" if any(term in ancestors[other] for other in asked) else "close"


def explain(reading: Reading, best: Ranked, label: str) -> str:
    name = "" if best.name == label.lower() else f", as {best.name!r}"
    if best.features["named"] or best.features["site_named"] or best.features["named_with_stem"]:
        return f"{reading.topic!r} names the term{name}."
    if best.features["gloss_named"]:
        return "The words in brackets name the term."
    if best.features["mentioned"]:
        return f"{reading.topic!r} mentions the term{name}."
    return f"{reading.topic!r} is nearest to the term{name}."
