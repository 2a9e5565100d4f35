"""How much of a phrase a term's name accounts for, and how much of the name the phrase does, word by word."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bioground.phenotypes.notes.tokens import tokenize
from bioground.phenotypes.retrieval.lexicon import Floats, Lexicon
from bioground.phenotypes.retrieval.space import Space

_UNRELATED = 0.2  # the cosine of two words that have nothing in common


class Alignment(NamedTuple):
    """For each term, of its best-aligned name."""

    name: NDArray[np.intp]
    of_name: Floats
    of_phrase: Floats
    worst_gap: Floats  # the rarity of the name's least supported word, times how far it lacks support
    worst_omission: Floats  # the same for the phrase's words


def align(phrase: str, support: str, terms: NDArray[np.intp], lexicon: Lexicon, space: Space | None) -> Alignment:
    """The words of `support` may account for a name's words, but need not be accounted for."""
    own = _words(phrase)
    words = own | {key: word for key, word in _words(support).items() if key not in own}
    names, name_starts = _ranges(lexicon.first_name[terms], lexicon.first_name[terms + 1])
    positions, key_starts = _ranges(lexicon.name_keys.starts[names], lexicon.name_keys.starts[names + 1])
    keys = lexicon.name_keys.values[positions]
    likeness = np.zeros((len(words) + 1, len(keys)), np.float32)  # the spare row is for a phrase with no words
    if space:
        cosines = space.vectors(list(words.values())) @ space.words[keys].T
        likeness[:-1] = np.clip((cosines - _UNRELATED) / (1 - _UNRELATED), 0, 1)
    for row, key in zip(likeness, words, strict=False):
        row[keys == lexicon.key_numbers.get(key, -1)] = 1

    rarity, supported = lexicon.rarity[keys], likeness.max(axis=0)
    of_name = np.add.reduceat(rarity * supported, key_starts) / np.add.reduceat(rarity, key_starts)
    weights = np.array([lexicon.rarity_of(key) for key in own], np.float32)
    covered = np.maximum.reduceat(likeness[: len(own)], key_starts, axis=1)
    of_phrase = weights @ covered / (weights.sum() + 1e-9)
    worst_omission = (weights[:, None] * (1 - covered)).max(axis=0, initial=0)
    worst_gap = np.maximum.reduceat(rarity * (1 - supported), key_starts)

    owners = np.repeat(np.arange(len(terms)), np.diff(name_starts, append=len(names)))
    best = np.lexsort((-(of_name + of_phrase), owners))[name_starts]
    return Alignment(names[best], of_name[best], of_phrase[best], worst_gap[best], worst_omission[best])


def _words(phrase: str) -> dict[str, str]:
    tokens = tokenize(phrase)
    triples = zip(tokens.keys, tokens.plain, tokens.kinds, strict=True)
    return {key: plain for key, plain, kind in triples if key and kind not in "bw&|"}


def _ranges(starts: NDArray[np.integer], ends: NDArray[np.integer]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """All the ranges end to end, and where each begins."""
    sizes = (ends - starts).astype(np.intp)
    begins = np.cumsum(sizes) - sizes
    return np.arange(sizes.sum()) + np.repeat(starts - begins, sizes), begins
