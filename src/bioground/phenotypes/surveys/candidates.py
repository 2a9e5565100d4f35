"""Retrieves the terms that a question may be about."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from bioground.phenotypes.notes import Extractor, load_dictionary, phrase_keys, word_key
from bioground.phenotypes.retrieval import Space, load_lexicon
from bioground.phenotypes.retrieval.lexicon import Floats
from bioground.phenotypes.surveys.reading import Reading, organs_in
from bioground.phenotypes.surveys.vocabulary import pattern
from bioground.reference import Reference

Terms = NDArray[np.intp]

_NEAREST, _NEAREST_ASIDE, _WITH_ANCESTORS = 30, 8, 4
_FRAME_WORDS = {"a", "an", "the", "is", "are", "was", "were"}


@dataclass(frozen=True)
class Views:
    """The ways to put one question, in groups. A term is as near to a group as to its nearest member."""

    topic: list[str]
    whole: list[str]
    glosses: list[str]
    with_stem: list[str]
    with_section: list[str]
    parts: list[str]
    examples: list[str]

    @classmethod
    def of(cls, reading: Reading) -> "Views":
        topic, site, stem, section = reading.topic, reading.site, reading.stem, reading.section
        return cls(
            topic=[topic, *([f"abnormality of {site}"] if site else [])],
            whole=[reading.whole or topic],
            glosses=list(reading.glosses),
            with_stem=[f"{topic} {stem}"] if stem else [],
            with_section=[f"{organ} {topic}" for organ in organs_in(section)],
            parts=list(reading.parts),
            # A lone word is often only an attribute of the topic: "Nail changes (thin, ridged)".
            examples=[f"{e} {site or topic}".strip() if " " not in e else e for e in reading.examples],
        )


@dataclass(frozen=True)
class Retrieved:
    reading: Reading
    views: Views
    terms: Terms
    similarity: dict[str, Floats]  # for each view's phrase, to every term
    overlap: Floats  # of the topic's words with every term's
    to_definitions: Floats  # of the topic and of the whole question, to every term
    mentioned: dict[int, float]


class Retriever:
    def __init__(self, reference: Reference, space: Space | None) -> None:
        self.reference, self.space = reference, space
        self.lexicon = space.lexicon if space else load_lexicon(reference)
        self.extractor = Extractor(reference)
        self._dictionary = load_dictionary(reference)
        self.named = lru_cache(maxsize=10_000)(self._named)

    def is_name(self, phrase: str) -> bool:
        words = phrase.lower().split()
        if not words or words[0] in _FRAME_WORDS:
            return False
        # The dictionary reads "normal X" as a mention of "abnormal X".
        return bool(self.reference.names.terms(phrase) if "normal" in words else self.named(phrase))

    def retrieve(self, reading: Reading) -> Retrieved:
        views = Views.of(reading)
        phrases = list(dict.fromkeys(phrase for group in vars(views).values() for phrase in group))
        overlap = np.max([self.lexicon.similarity(phrase) for phrase in views.topic], axis=0)
        if self.space:
            similarity = {phrase: self.space.similarity(phrase) for phrase in phrases}
            to_definitions = np.array([self.space.to_definitions(phrase) for phrase in (reading.topic, *views.whole)])
        else:
            similarity = {phrase: self.lexicon.similarity(phrase) for phrase in phrases}
            to_definitions = np.zeros((2, len(overlap)), np.float32)
        mentioned = self.mentioned(reading)

        terms = {*mentioned, *nearest(overlap, _NEAREST // 2), *nearest(to_definitions.max(axis=0), _NEAREST // 2)}
        for phrase, scores in similarity.items():
            best = nearest(scores, _NEAREST if phrase in views.topic or phrase in views.whole else _NEAREST_ASIDE)
            terms.update(best, self.named(phrase), self._ancestors_of(best[:_WITH_ANCESTORS]))
        terms.update(term for phrase in (*reading.examples, reading.site) for term in self.named(phrase))
        return Retrieved(
            reading, views, np.array(sorted(terms), np.intp), similarity, overlap, to_definitions, mentioned
        )

    def _named(self, phrase: str) -> tuple[int, ...]:
        """The phenotypes that a whole phrase names. An abbreviation may name several."""
        if terms := [term for term in self.reference.names.terms(phrase) if self.lexicon.has_term[term]]:
            return tuple(terms)
        term = self._dictionary.look_up(phrase) if phrase_keys(phrase) else None
        return () if term is None else (term,)

    def means(self, phrase: str, term: int) -> bool:
        """Whether the phrase has the very words of the term's label or of an exact synonym, in any form or order."""
        exact = (synonym.text for synonym in self.reference.wording.synonyms(term) if synonym.scope == "EXACT")
        names = (self.reference.ontology.labels[term], *exact)
        return any(_content(phrase) == _content(name) for name in names)

    def mentioned(self, reading: Reading) -> dict[int, float]:
        """The terms that the dictionary finds in the topic, each with the share of its words that it covers."""
        size = len(phrase_keys(pattern("vague").sub(" ", reading.topic))) or 1
        numbers = self.reference.ontology.numbers
        return {
            numbers[mention.hpo_id]: min(len(phrase_keys(mention.text)) / size, 1.0)
            for mention in self.extractor.find(reading.topic)
        }

    def _ancestors_of(self, terms: Iterable[int]) -> set[int]:
        ontology = self.reference.ontology
        above = {ancestor for term in terms for ancestor in ontology.ancestors[term]}
        return {term for term in above if self.lexicon.has_term[term]}


def nearest(scores: Floats, count: int) -> list[int]:
    """The best first; none that scores nothing."""
    count = min(count, len(scores) - 1)
    floor = max(np.partition(scores, -count)[-count], 1e-6)
    best = np.flatnonzero(scores >= floor)
    return best[np.argsort(-scores[best], kind="stable")[:count]].tolist()  # type: ignore[no-any-return]


def _content(phrase: str) -> set[str]:
    return set(phrase_keys(phrase)) - {word_key("morphology")}
