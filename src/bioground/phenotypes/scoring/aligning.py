"""Find the names that a phrase nearly spells: with a word missing, misspelt, replaced, or said elsewhere."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bioground.phenotypes.notes import word_key
from bioground.phenotypes.notes.tokens import Tokens
from bioground.phenotypes.retrieval.lexicon import Floats, load_lexicon
from bioground.phenotypes.scoring.equivalents import load_word_facts
from bioground.reference import Reference

_PHRASE = re.compile(r"(?:p[,&|](?=p)|[^.,&|u()wb:]){1,14}")
_SENTENCE = re.compile(r"[^.]{1,80}")
_HEADING = re.compile(r"l?[^:,.]{1,4}:")
_CONTENT = "asjxp"
_MISSPELT, _FROM_CONTEXT = 0.9, 0.8
_LEAST_SHARE = 0.55
_MOST_NAMES, _MOST_TERMS = 12, 5


class Phrase(NamedTuple):
    places: list[int]  # of its content words
    likeness: dict[int, tuple[float, int]]  # for each key that it supports: how well, and by which token
    context: frozenset[int]  # the keys of sites in the heading and the rest of the sentence


class Alignment(NamedTuple):
    places: tuple[int, ...]
    name: int
    said: float  # the share of the name that the phrase says, by the rarity of its words
    implied: float  # the share that only the context gives
    missing: list[int]  # keys
    weakest: float  # the least likeness of an aligned word
    weight: float  # the rarity of what is said

    @property
    def merit(self) -> float:
        return self.said + _FROM_CONTEXT * self.implied + 0.02 * self.weight


class Aligner:
    def __init__(self, reference: Reference) -> None:
        self.lexicon = lexicon = load_lexicon(reference)
        facts = load_word_facts(reference, lexicon)
        self._equivalents: dict[int, list[tuple[int, float]]] = facts["equivalents"]
        self.kinds: str = facts["kinds"]
        self.rarity: list[float] = lexicon.rarity.tolist()
        self._is_phenotype = reference.ontology.is_phenotype
        self._readings = lru_cache(maxsize=50_000)(self._read)
        self._postings = lru_cache(maxsize=20_000)(self._names_with)
        self._keys = lru_cache(maxsize=50_000)(lexicon.name_keys.__getitem__)

    def phrases(self, tokens: Tokens, marks: str) -> Iterator[Phrase]:
        """Words that `marks` calls cues are left out, so that a denial never becomes part of a finding."""
        heading: frozenset[int] = frozenset()
        for sentence in _SENTENCE.finditer(tokens.kinds):
            start, end = sentence.span()
            if head := _HEADING.match(tokens.kinds, start, end):
                heading = self._sites(tokens, start, head.end())
            elif start and tokens.plain[start - 1] in "\r\n" and tokens.kinds[start - 2] != ":":
                heading = frozenset()
            context = heading | self._sites(tokens, start, end)
            for phrase in _PHRASE.finditer(tokens.kinds, start, end):
                places = [p for p in range(*phrase.span()) if tokens.keys[p] and marks[p] in _CONTENT + "M"]
                likeness: dict[int, tuple[float, int]] = {}
                for place in places:
                    for key, like in self._readings(tokens.keys[place], tokens.plain[place]):
                        if like > likeness.get(key, (0, 0))[0]:
                            likeness[key] = like, place
                if places:
                    yield Phrase(places, likeness, context)

    def nearest(self, phrase: Phrase, kinds: str) -> dict[int, Alignment]:
        """The best few terms, best first. A phrase that only names sites has none."""
        telling = [key for key, (_, place) in phrase.likeness.items() if kinds[place] in "jx"]
        if not telling:
            return {}
        shared = np.zeros(len(self.lexicon.name_term), np.float32)
        support = dict.fromkeys(phrase.context, _FROM_CONTEXT) | {k: like for k, (like, _) in phrase.likeness.items()}
        for key, like in support.items():
            shared[self._postings(key)] += like * self.rarity[key]
        names = np.concatenate([self._postings(key) for key in telling])
        shares: Floats = shared[names] / self.lexicon.name_sizes[names]
        names = np.unique(names[shares >= _LEAST_SHARE])
        merits = shared[names] * (0.02 + 1 / self.lexicon.name_sizes[names])
        best = names[np.argsort(-merits, kind="stable")[:_MOST_NAMES]].tolist()
        found: dict[int, Alignment] = {}
        for alignment in sorted((self.align(phrase, name) for name in best), key=lambda a: -a.merit):
            term = int(self.lexicon.name_term[alignment.name])
            if len(found) < _MOST_TERMS and alignment.places and self._is_phenotype[term]:
                found.setdefault(term, alignment)
        return found

    def align(self, phrase: Phrase, name: int) -> Alignment:
        """Each word of the phrase stands for one word of the name at most."""
        places: list[int] = []
        missing, said, implied, weakest = [], 0.0, 0.0, 1.0
        for key in sorted(self._keys(name), key=lambda key: -phrase.likeness.get(key, (0, 0))[0]):
            like, place = phrase.likeness.get(key, (0, 0))
            if like and place not in places:
                places.append(place)
                said, weakest = said + like * self.rarity[key], min(weakest, like)
            elif key in phrase.context:
                implied += self.rarity[key]
            else:
                missing.append(key)
        size = float(self.lexicon.name_sizes[name])
        return Alignment(tuple(sorted(places)), name, said / size, implied / size, missing, weakest, said)

    def _sites(self, tokens: Tokens, start: int, end: int) -> frozenset[int]:
        sites = (place for place in range(start, end) if tokens.kinds[place] in "as")
        return frozenset(
            key for p in sites for key, like in self._readings(tokens.keys[p], tokens.plain[p]) if like > 0.7
        )

    def _read(self, key: str, plain: str) -> list[tuple[int, float]]:
        number, like = self.lexicon.key_numbers.get(key), 1.0
        if number is None and plain.isalpha():
            number, like = self.lexicon.key_numbers.get(word_key(self.lexicon.respelt(plain))), _MISSPELT
        if number is None:
            return []
        return [(number, like), *((other, like * alike) for other, alike in self._equivalents.get(number, ()))]

    def _names_with(self, key: int) -> NDArray[np.intp]:
        return np.array(self.lexicon.names_with[key], np.intp)
