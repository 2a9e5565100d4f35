"""Build the dictionary from HPO's names and synonyms, our own additions, and variants of both."""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from bioground.phenotypes.notes import wordlists
from bioground.phenotypes.notes.dictionary import ENTRY, Node, wording
from bioground.phenotypes.notes.normalise import singular
from bioground.phenotypes.notes.tokens import phrase_keys, tokenize
from bioground.phenotypes.notes.variants import Keys, add_variants
from bioground.reference import Reference
from bioground.reference.index import Part
from bioground.reference.wording import Synonym

_PRECEDENCE = {source: rank for rank, source in enumerate(("LABEL", "OWN", "EXACT", "NARROW", "RELATED", "BROAD"))}
_ABBREVIATION = re.compile(r"([A-Z][A-Za-z]*[A-Z][A-Z0-9]*)s?")
_SHORTEST_ABBREVIATION = 4  # shorter ones nearly all have several meanings; names.txt adds the safe ones
_LONGEST_NAME = 9


class Name(NamedTuple):
    term: int
    text: str
    words: list[str]  # folded, and only those that have a key
    keys: Keys


def compile_dictionary(reference: Reference) -> Part:
    names = [name for _, term, text in sorted(_texts(reference)) if (name := _read_name(term, text))]
    terms = {name.keys: name.term for name in reversed(names)}
    contested = {name.keys for name in names if terms[name.keys] != name.term}
    misleading = {frozenset(phrase_keys(text)) for text in wordlists.items("names", "misleading")}
    add_variants(terms, [(name.words, name.term) for name in names], misleading)
    counts = Counter(key for keys in terms for key in keys)
    rarity = {key: rank for rank, key in enumerate(sorted(counts, key=lambda key: (counts[key], key)))}
    abbreviations = {short[1].lower() for name in names if (short := _ABBREVIATION.fullmatch(name.text))}
    return {
        "root": _trie(terms, rarity),
        "rarity": rarity,
        "contested": {terms[keys] for keys in contested},
        "by_wording": {wording(name.words): name.term for name in reversed(names) if name.keys in contested},
        "lone_words": {singular(name.words[0]) for name in names if len(name.words) == 1} - abbreviations,
        "abbreviations": abbreviations,
        "everyday": set(wordlists.items("names", "everyday")),
        "named_normal": {name.term for name in names if "normal" in name.words},
    }


def _texts(reference: Reference) -> Iterator[tuple[int, int, str]]:
    """The precedence, the term and the text of every name."""
    ontology = reference.ontology
    misleading = set(wordlists.items("names", "misleading"))
    for term, label in enumerate(ontology.labels):
        if ontology.is_phenotype[term] and term not in ontology.obsolete:
            yield _PRECEDENCE["LABEL"], term, label
            for synonym in reference.wording.synonyms(term):
                if _is_usable(synonym) and synonym.text.lower() not in misleading:
                    yield _PRECEDENCE.get(synonym.scope, len(_PRECEDENCE)), term, synonym.text
    for id_and_label, *texts in wordlists.rows("names")["added"]:
        added = ontology.current(id_and_label.split()[0])
        if added is not None and ontology.is_phenotype[added]:
            yield from ((_PRECEDENCE["OWN"], added, text) for text in texts)


def _is_usable(synonym: Synonym) -> bool:
    short = _ABBREVIATION.fullmatch(synonym.text)
    if short and len(short[1]) < _SHORTEST_ABBREVIATION:
        return False
    # HPO gives each fracture a machine-made synonym that only names the bone, such as "bone sternum".
    return synonym.kind != "obsolete_synonym" and not synonym.text.startswith("bone ") and not synonym.text.isdigit()


def _read_name(term: int, text: str) -> Name | None:
    tokens = tokenize(text.removeprefix("A "))
    keys = frozenset(tokens.keys) - {""}
    if not 0 < len(keys) <= _LONGEST_NAME:
        return None
    if "o" in tokens.kinds and (len(keys) == 1 or set(tokens.kinds) <= set("asof")):
        return None  # its meaning lies in a preposition, which has no key: "toeing in", "tooth within a tooth"
    return Name(term, text, [plain for plain, key in zip(tokens.plain, tokens.keys, strict=True) if key], keys)


def _trie(terms: dict[Keys, int], rarity: dict[str, int]) -> Node:
    root: Node = {}
    for keys, term in terms.items():
        node = root
        for key in sorted(keys, key=rarity.__getitem__):
            node = node.setdefault(sys.intern(key), {})
        node[ENTRY] = term
    return root
