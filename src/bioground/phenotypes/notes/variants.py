"""Other ways to write each name. A variant never takes the place of a real name."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from bioground.phenotypes.notes import wordlists
from bioground.phenotypes.notes.normalise import word_key
from bioground.phenotypes.notes.tokens import phrase_keys
from bioground.phenotypes.notes.words import read_word

Keys = frozenset[str]
Phrases = list[tuple[list[str], int]]

_LONGEST_VARIED = 4  # longer names are seldom written out, and would only swell the index

_key = lru_cache(maxsize=50_000)(word_key)


def add_variants(terms: dict[Keys, int], phrases: Phrases, forbidden: set[Keys]) -> None:
    """Add to `terms` the variants of `phrases`, which are the folded words and the term of each name."""
    short = [(words, term) for words, term in phrases if len(words) <= _LONGEST_VARIED]
    for keys, term in _respaced(short):
        terms.setdefault(keys, term)
    # Those of the names that take precedence come first.
    named = dict.fromkeys(frozenset(map(_key, words)) for words, _ in short)
    originals = [(keys, terms[keys]) for keys in named | terms if len(keys) <= _LONGEST_VARIED and keys in terms]
    holding = defaultdict(list)
    for keys, term in originals:
        for key in keys:
            holding[key].append((keys, term))
    content = {_key(word) for words, _ in phrases for word in words if read_word(word).kind in "xj"}
    for old, new in _substitutions():
        for keys, term in holding[min(old)]:
            variant = keys - old | new
            # A lone word, or sites with nothing said of them, would match far too much.
            if (
                old <= keys
                and len(variant) > 1
                and len(keys) > len(old)
                and variant & content
                and variant not in forbidden
            ):
                terms.setdefault(variant, term)


def _substitutions() -> Iterator[tuple[Keys, Keys]]:
    for old, *others in wordlists.rows("variants")["may become"]:
        for new in others:
            yield frozenset(phrase_keys(old)), frozenset(phrase_keys(new))
    for word in wordlists.items("variants", "optional"):
        yield frozenset(phrase_keys(word)), frozenset()


def _respaced(phrases: Phrases) -> Iterator[tuple[Keys, int]]:
    """Compounds written apart ("up-slanted") and pairs written as one ("lowset")."""
    prefixes = tuple(wordlists.items("variants", "prefixes"))
    endings = set(wordlists.items("variants", "joined endings"))
    for words, term in phrases:
        keys = frozenset(map(_key, words))
        for word, following in zip(words, [*words[1:], ""], strict=True):
            if following and (word in prefixes or following in endings):
                yield keys - {_key(word), _key(following)} | {_key(word + following)}, term
            for prefix in prefixes if word.startswith(prefixes) else ():
                if word.startswith(prefix) and len(word) > len(prefix) + 2:
                    yield keys - {_key(word)} | {_key(prefix), _key(word.removeprefix(prefix))}, term
