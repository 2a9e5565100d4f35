"""Every name of every phenotype, as word keys with their rarity."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bioground.phenotypes.notes import dictionary, word_key, wordlists
from bioground.phenotypes.notes.tokens import phrase_keys, tokenize
from bioground.reference import Reference
from bioground.reference.index import Part
from bioground.reference.ragged import Ints, Ragged

Floats = NDArray[np.floating[Any]]

PREGNANCY_HISTORY = "HP:0002686"

_FOLDER = Path(__file__).with_name("data")
RECIPE = [Path(__file__), _FOLDER / "lay_names.txt", *dictionary.RECIPE]
_SHORTEST_MENDED = 6


class Lexicon:
    """Names are in the order of their terms, and a term's label is its first."""

    def __init__(self, part: Part) -> None:
        self._part = part
        self.name_term: Ints = part["name_term"]
        self.first_name: Ints = part["first_name"]  # of each term, and the end of the last
        self.name_keys = Ragged.from_part(part, "name_keys")
        self.rarity: Floats = part["rarity"]  # of each key
        self.key_numbers: dict[str, int] = part["key_numbers"]
        self.key_words: list[str] = part["key_words"]  # the usual spelling of each key
        self.has_lay_name: NDArray[np.bool_] = part["has_lay_name"]
        self.has_term = np.diff(self.first_name) > 0
        self._owners = self.name_term.astype(np.intp)
        self.terms = np.flatnonzero(self.has_term)

    @cached_property
    def names(self) -> list[str]:
        return str(self._part["names"]).split("\n")

    def similarity(self, phrase: str) -> Floats:
        """For each term, the Dice overlap of the phrase with its nearest name. Rare words count for more."""
        shared, size = np.zeros(len(self.name_term), np.float32), 1e-9
        for key in dict.fromkeys(phrase_keys(phrase)):
            number = self.key_numbers.get(key)
            size += self.rarity_of(key)
            if number is not None:
                shared[self.names_with[number]] += self.rarity[number]
        return self.best_by_term(2 * shared / (self.name_sizes + np.float32(size)))

    def rarity_of(self, key: str) -> float:
        """A word that no name has is more often an everyday word than a rare one, so it counts as middling."""
        return float(self.rarity[self.key_numbers[key]]) if key in self.key_numbers else 5.0

    def best_by_term(self, by_name: Floats) -> Floats:
        """A term that has no name here gets 0."""
        by_term = np.zeros(len(self.has_term), np.float32)
        np.maximum.at(by_term, self._owners, by_name)
        return by_term

    def respelt(self, phrase: str) -> str:
        """Mend each long word that HPO never uses, if it is one slip of the keyboard from just one that it does."""

        def mend(word: re.Match[str]) -> str:
            plain = word[0].lower()
            if plain in self._known_words or word_key(plain) in self.key_numbers:
                return word[0]
            near = {known for shorter in _shortenings(plain) for known in self._by_shortening.get(shorter, ())}
            near = {known for known in near if known[:3] == plain[:3]}
            return near.pop() if len(near) == 1 else word[0]

        return re.sub(rf"[A-Za-z]{{{_SHORTEST_MENDED + 1},30}}", mend, phrase)

    @cached_property
    def _known_words(self) -> set[str]:
        return set(self._part["known_words"].split())

    @cached_property
    def _by_shortening(self) -> dict[str, list[str]]:
        words = defaultdict(list)
        for word in self.key_words:
            for shorter in _shortenings(word) if len(word) >= _SHORTEST_MENDED else ():
                words[shorter].append(word)
        return words

    @cached_property
    def names_with(self) -> Ragged:
        return self.name_keys.inverted(len(self.rarity))

    @cached_property
    def name_sizes(self) -> Floats:
        return np.bincount(self.name_keys.owners(), self.rarity[self.name_keys.values]).astype(np.float32)


def _shortenings(word: str) -> set[str]:
    return {word, *(word[:n] + word[n + 1 :] for n in range(len(word)))}


def load_lexicon(reference: Reference) -> Lexicon:
    return Lexicon(reference.compiled("lexicon", lambda: _compile(reference), "Indexing words", ["ontology"], RECIPE))


def _compile(reference: Reference) -> Part:
    ontology, wording = reference.ontology, reference.wording
    names = [(term, text, words) for term, text in dict.fromkeys(_names(reference)) if (words := _words(text))]
    spellings = Counter(pair for _, _, words in names for pair in words)
    key_words = {key: word for (key, word), _ in reversed(spellings.most_common())}
    numbers = {key: number for number, key in enumerate(key_words)}
    term_counts = Counter(key for _, key in {(term, key) for term, _, words in names for key, _ in words})
    name_term = np.array([term for term, _, _ in names], np.int32)
    lay = [any(s.kind == "layperson" for s in wording.synonyms(term)) for term in range(len(ontology))]
    return {
        "names": "\n".join(text for _, text, _ in names),
        "name_term": name_term,
        "first_name": np.searchsorted(name_term, np.arange(len(ontology) + 1)).astype(np.int32),
        **Ragged.of([{numbers[key] for key, _ in words} for _, _, words in names]).to_part("name_keys"),
        "rarity": np.log([1 + len(ontology) / term_counts[key] for key in numbers]).astype(np.float32),
        "key_numbers": numbers,
        "key_words": list(key_words.values()),
        "has_lay_name": np.array(lay),
        "known_words": " ".join(sorted(set(re.findall("[a-z]{7,}", " ".join(wording.definitions).lower())))),
    }


def _names(reference: Reference) -> Iterator[tuple[int, str]]:
    ontology = reference.ontology
    added: dict[int | None, list[str]] = defaultdict(list)
    for id_and_label, *texts in [*wordlists.rows("names")["added"], *wordlists.rows("lay_names", _FOLDER)["names"]]:
        added[ontology.current(id_and_label.split()[0])] += texts
    wanted = ontology.is_phenotype.copy()
    if PREGNANCY_HISTORY in ontology.numbers:  # no phenotypes, but surveys ask about them
        wanted[ontology.descendants[ontology.numbers[PREGNANCY_HISTORY]]] = True
    for term in np.flatnonzero(wanted).tolist():
        synonyms = (s.text for s in reference.wording.synonyms(term) if s.kind != "obsolete_synonym")
        # HPO gives each fracture a machine-made synonym that only names the bone, such as "bone sternum".
        usable = (text for text in synonyms if not text.startswith("bone "))
        for text in (ontology.labels[term], *usable, *added.get(term, ())):
            yield term, " ".join(text.lower().split())


def _words(text: str) -> list[tuple[str, str]]:
    tokens = tokenize(re.sub(r"(?<=vitamin )a\b", "A", text))
    return [(key, plain) for key, plain in zip(tokens.keys, tokens.plain, strict=True) if key]
