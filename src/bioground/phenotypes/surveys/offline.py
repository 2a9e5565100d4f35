"""Maps a question with no language model: screen, read, retrieve, rank, check and broaden."""

import copy
from dataclasses import dataclass, replace

from bioground.files.question import Question
from bioground.phenotypes.retrieval import Space
from bioground.phenotypes.surveys import checking
from bioground.phenotypes.surveys.broadening import broaden
from bioground.phenotypes.surveys.candidates import Retriever
from bioground.phenotypes.surveys.features import FeatureMaker
from bioground.phenotypes.surveys.ranking import Ranked, rank
from bioground.phenotypes.surveys.reading import Reading, read_question
from bioground.phenotypes.surveys.screening import Screen, has_other_answers, ruled_out
from bioground.phenotypes.surveys.weights import Weights, chance, load_weights
from bioground.reference import Reference
from bioground.results import MappingStatus, Relation

REVIEW_BELOW = 0.85
_NO_MATCH_BELOW = 0.1
_MAPPABLE_FROM = 0.4  # a curator sees a doubtful term, but seldom a missing one
_RULE_CONFIDENCE = 0.99


@dataclass(frozen=True, slots=True)
class Choice:
    """What was decided about one question, by whatever means."""

    status: MappingStatus
    confidence: float
    reason: str
    reading: Reading
    term: int | None = None
    relation: Relation | None = None
    candidates: tuple[tuple[int, float], ...] = ()  # each term with its score
    source: str = "automatic"
    problems: tuple[str, ...] = ()
    names_several: bool = False
    trace: tuple[str, ...] = ()


class OfflineMapper:
    """Keeps nothing from one question to the next, and may be shared between threads."""

    def __init__(self, reference: Reference, space: Space | None) -> None:
        self.retriever = Retriever(reference, space)
        self.screen = Screen(self.retriever)
        self._features = FeatureMaker(self.retriever)
        self._weights = load_weights(with_embeddings=space is not None)

    def with_weights(self, weights: dict[str, Weights]) -> "OfflineMapper":
        mapper = copy.copy(self)
        mapper._weights = weights
        return mapper

    def choose(self, question: Question) -> Choice:
        reading = self.read(question)
        if reason := ruled_out(question):
            return Choice("not_mappable", _RULE_CONFIDENCE, reason, reading)
        if not reading.topic:
            return Choice("not_mappable", _RULE_CONFIDENCE, "It names nothing to map.", reading)
        if has_other_answers(question) and not self.retriever.mentioned(reading):
            return Choice("not_mappable", 0.9, "Its options do not say whether there is a finding.", reading)
        mappable = chance(self.screen.features(question, reading), self._weights["screen"])
        if mappable < _MAPPABLE_FROM:
            return Choice("not_mappable", 1 - mappable, "It does not seem to ask about a finding.", reading)
        return self.choose_term(reading, mappable)

    def read(self, question: Question) -> Reading:
        reading = read_question(question, self.retriever.is_name)
        respelt = (
            reading.topic if self.retriever.named(reading.topic) else self.retriever.lexicon.respelt(reading.topic)
        )
        # A word that is mended may have been right, so it must lead to a name, and never to an exclusion.
        if respelt != reading.topic and self.retriever.named(respelt):
            return replace(reading, topic=respelt, whole=respelt, is_narrowed=True)
        return reading

    def ranked(self, reading: Reading) -> list[Ranked]:
        return rank(self.retriever.retrieve(reading), self._features, self._weights["rank"])

    def choose_term(self, reading: Reading, mappable: float) -> Choice:
        found = self.retriever.retrieve(reading)
        if not (ranked := rank(found, self._features, self._weights["rank"])):
            return Choice("no_match", 0.0, f"No term is like {reading.topic!r}.", reading)
        best, shares = ranked[0], {candidate.term: candidate.share for candidate in ranked}
        confidence = chance(checking.confidence_features(reading, best, mappable), self._weights["confidence"])
        broadened = broaden(found, best, self.retriever)
        order = list(dict.fromkeys([broadened.term, *broadened.findings, *shares]))
        candidates = tuple((term, shares.get(term, 0.0)) for term in order[:10])
        if confidence < _NO_MATCH_BELOW and not broadened.findings:
            return Choice("no_match", confidence, f"No term is near {reading.topic!r}.", reading, candidates=candidates)

        doubts = checking.doubts(reading, ranked, self.retriever)
        label = self.retriever.reference.ontology.labels[best.term]
        reason = " ".join([broadened.reason or checking.explain(reading, best, label), *doubts])
        relation = "broader" if broadened.findings else checking.relation_of(reading, best.term, self.retriever)
        if broadened.findings and broadened.term in broadened.findings:
            has_both = " and " in reading.topic or "+" in reading.topic
            relation = "broader" if has_both else "related" if reading.is_narrowed else "narrower"
        if broadened.term != best.term:
            confidence = min(confidence, 0.5)  # the estimate was for another term
        sure = confidence >= REVIEW_BELOW and not doubts and not broadened.needs_review
        choice = Choice(
            "mapped" if sure else "review", confidence, reason, reading, broadened.term, relation, candidates
        )
        return replace(choice, names_several=bool(broadened.findings) and reading.parts != reading.examples)
