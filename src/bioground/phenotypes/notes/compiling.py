"""Build the dictionary from HPO's names and synonyms, our own additions, and variants of both."""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from bioground.phenotypes.notes import wordlists
from bioground.phenotypes.notes.dictionary import ENTRY, Node, wording
from bioground.phenotypes.notes.tokens import tokenize
from bioground.phenotypes.notes.variants import Keys, add_variants
from bioground.reference import Reference
from bioground.reference.index import Part

_PRECEDENCE = ("LABEL", "OWN", "EXACT", "NARROW", "RELATED", "BROAD")
_ABBREVIATION = re.compile(r"[A-Z][A-Z0-9]*s?")
_SHORTEST_ABBREVIATION = 4  # shorter ones nearly all have several meanings; names.txt adds the safe ones
_LONGEST_NAME = 9


class Name(NamedTuple):
    precedence: int
    term: int
    text: str


def compile_dictionary(reference: Reference) -> Part:
    terms: dict[Keys, int] = {}
    by_wording: dict[str, int] = {}
    contested: set[int] = set()
    phrases: list[tuple[list[str], int]] = []
    names = sorted(_names(reference))
    for _, term, text in names:
        tokens = tokenize(text.removeprefix("A "))
        keys = frozenset(tokens.keys) - {""}
        if not 0 < len(keys) <= _LONGEST_NAME:
            continue
        words = [plain for plain, key in zip(tokens.plain, tokens.keys, strict=True) if key]
        phrases.append((words, term))
        if terms.setdefault(keys, term) != term:
            contested.add(terms[keys])
        by_wording.setdefault(wording(words), term)
    rivals = {
        wording(words) for words, _ in phrases if terms.get(frozenset(tokenize(" ".join(words)).keys)) in contested
    }
    add_variants(terms, phrases)
    counts = Counter(key for keys in terms for key in keys)
    rarity = {key: rank for rank, key in enumerate(sorted(counts, key=lambda key: (counts[key], key)))}
    return {
        "root": _trie(terms, rarity),
        "rarity": rarity,
        "by_wording": {words: by_wording[words] for words in rivals},
        "contested": contested,
        "capitals_only": {
            name.text.removesuffix("s").lower() + plural
            for name in names
            if _ABBREVIATION.fullmatch(name.text)
            for plural in ("", "s")
        },
        "everyday": set(wordlists.items("names", "everyday")),
    }


def _names(reference: Reference) -> Iterator[Name]:
    ontology = reference.ontology
    misleading = set(wordlists.items("names", "misleading"))
    for term, label in enumerate(ontology.labels):
        if not ontology.is_phenotype[term] or term in ontology.obsolete:
            continue
        yield Name(0, term, label)
        for text, scope, kind in reference.wording.synonyms(term):
            too_short = _ABBREVIATION.fullmatch(text) and len(text.removesuffix("s")) < _SHORTEST_ABBREVIATION
            if kind != "obsolete_synonym" and not too_short and text.lower() not in misleading:
                yield Name(_PRECEDENCE.index(scope) if scope in _PRECEDENCE else len(_PRECEDENCE), term, text)
    for hpo_id, *texts in wordlists.rows("names")["added"]:
        added = ontology.current(hpo_id.split()[0])
        if added is not None and ontology.is_phenotype[added]:
            yield from (Name(_PRECEDENCE.index("OWN"), added, text) for text in texts)


def _trie(terms: dict[Keys, int], rarity: dict[str, int]) -> Node:
    root: Node = {}
    for keys, term in terms.items():
        node = root
        for key in sorted(keys, key=rarity.__getitem__):
            node = node.setdefault(sys.intern(key), {})
        node[ENTRY] = term
    return root
