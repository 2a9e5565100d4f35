"""The names of HPO's phenotypes as sets of word keys, so that word order does not matter."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from bioground.phenotypes.notes import wordlists
from bioground.phenotypes.notes.normalise import singular
from bioground.phenotypes.notes.tokens import tokenize
from bioground.reference import Reference
from bioground.reference.index import Part

# A trie over the keys of each name, rarest first. Under `ENTRY` a node holds the term that its path names.
Node = dict[str, Any]
ENTRY = "="

_SAFE_STEM, _SHORTEST_STEM = 7, 4

RECIPE = [
    *(
        Path(__file__).with_name(f"{module}.py")
        for module in ("compiling", "dictionary", "normalise", "tokens", "variants", "wordlists", "words")
    ),
    *(wordlists.FOLDER / f"{name}.txt" for name in ("names", "variants", "word_forms", "word_kinds")),
]


class Dictionary:
    """A term is its number in `reference.ontology`."""

    def __init__(self, part: Part) -> None:
        self.root: Node = part["root"]
        self._rarity: dict[str, int] = part["rarity"]
        self._by_wording: dict[str, int] = part["by_wording"]
        self.contested: set[int] = part["contested"]  # terms that share a set of keys with another
        self.named_normal: set[int] = part["named_normal"]  # such as "normal pressure hydrocephalus"
        self._lone_words: set[str] = part["lone_words"]
        self._abbreviations: set[str] = part["abbreviations"]
        self._everyday: set[str] = part["everyday"]

    def look_up(self, phrase: str) -> int | None:
        """The term that a whole phrase names, in any word order or form."""
        tokens = tokenize(phrase)
        words = [plain for plain, key in zip(tokens.plain, tokens.keys, strict=True) if key]
        node = self.root
        for key in sorted(set(tokens.keys) - {""}, key=lambda key: self._rarity.get(key, -1)):
            node = node.get(key, {})
        return self.settle(node[ENTRY], words) if ENTRY in node else None

    def settle(self, term: int, words: Sequence[str]) -> int:
        """Where names have the same keys ("left to right shunt", "right to left shunt"), the very words decide."""
        return self._by_wording.get(wording(words), term) if term in self.contested else term

    def stands_alone(self, plain: str, key: str, written: str) -> bool:
        """Whether a word that has a term's key is enough to name that term in running text."""
        if plain in self._everyday:
            return False
        if plain in self._lone_words or singular(plain) in self._lone_words:
            return True
        if plain in self._abbreviations or plain.removesuffix("s") in self._abbreviations:
            return not written[1:].islower()
        # Short stems are shared by unrelated words, so only their usual inflections count.
        return len(key) >= _SAFE_STEM or (len(key) >= _SHORTEST_STEM and plain.endswith(("ic", "ed", "ing", "ous")))


def wording(words: Sequence[str]) -> str:
    return " ".join(map(singular, words))


def load_dictionary(reference: Reference) -> Dictionary:
    def build() -> Part:
        from bioground.phenotypes.notes.compiling import compile_dictionary

        return compile_dictionary(reference)

    return Dictionary(reference.compiled("dictionary", build, "Building the dictionary", ["ontology"], RECIPE))
