"""From a text to its mentions: tokens, matches, a choice among them, then status and subject."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from bioground.phenotypes.notes.cues import mark
from bioground.phenotypes.notes.dictionary import load_dictionary
from bioground.phenotypes.notes.matching import Match, find_matches
from bioground.phenotypes.notes.selection import select
from bioground.phenotypes.notes.status import status_of
from bioground.phenotypes.notes.subject import Narrative
from bioground.phenotypes.notes.tokens import Tokens, passages, tokenize
from bioground.reference import Reference
from bioground.results import Mention

_PRENATAL = "HP:0001197"


class Chosen(NamedTuple):
    outer: list[Match]
    inner: list[Match]
    confidence: dict[Match, float]


class Extractor:
    """Keeps nothing from one text to the next, and may be shared between threads."""

    def __init__(self, reference: Reference) -> None:
        self._ontology = ontology = reference.ontology
        self._dictionary = load_dictionary(reference)
        self._ancestors = lru_cache(maxsize=len(ontology))(lambda term: frozenset(ontology.ancestors[term]))
        self._prenatal = ontology.ids.index(_PRENATAL) if _PRENATAL in ontology.ids else -1

    def find(self, text: str, nested: bool = False) -> list[Mention]:
        """The most specific mentions, in text order. `nested` adds those inside them."""
        narrative = Narrative()
        mentions = [
            mention
            for offset, passage in passages(text)
            for mention in self._find_in_passage(passage, offset, narrative, nested)
        ]
        return sorted(mentions, key=lambda mention: (mention.start, -mention.end, mention.hpo_id))

    def choose(self, tokens: Tokens, nested: bool) -> Chosen:
        return Chosen(*select(find_matches(tokens, self._dictionary), self._is_below), {})

    def _find_in_passage(self, passage: str, offset: int, narrative: Narrative, nested: bool) -> Iterator[Mention]:
        tokens = tokenize(passage)
        outer, inner, confidence = self.choose(tokens, nested)
        marks = mark(tokens, outer)
        subjects = narrative.follow(tokens, marks)
        ids, labels = self._ontology.ids, self._ontology.labels
        inside = _by_host(outer, inner) if nested else {}
        for host in outer:
            status = status_of(host, tokens, marks, host.term in self._dictionary.named_normal)
            subject = subjects.of(host.places[0], host.places[-1])
            if (
                subject == "family"
                and self._is_below(host.term, self._prenatal)
                and subjects.is_of_pregnancy(host.places[0])
            ):
                subject = "patient"
            for match in (host, *inside.get(host, ())):
                start, end = tokens.span(match.places[0], match.places[-1])
                place = passage[start:end], offset + start, offset + end
                yield Mention(
                    ids[match.term], labels[match.term], *place, status, subject, "offline", confidence.get(match)
                )

    def _is_below(self, term: int, ancestor: int) -> bool:
        return ancestor in self._ancestors(term)


def _by_host(outer: list[Match], inner: list[Match]) -> dict[Match, list[Match]]:
    """Give each inner match to an outer one, whose status and subject it takes."""
    hosts = {place: match for match in reversed(outer) for place in match.places}
    inside: dict[Match, list[Match]] = {}
    for match in inner:
        if host := next((hosts[place] for place in match.places if place in hosts), None):
            inside.setdefault(host, []).append(match)
    return inside
