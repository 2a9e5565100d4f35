"""Find every place where the words of a name stand close together in a way that binds them."""

import re
from collections.abc import Iterator
from itertools import compress, islice, product
from typing import NamedTuple

from bioground.phenotypes.notes import wordlists
from bioground.phenotypes.notes.dictionary import ENTRY, Dictionary, Node
from bioground.phenotypes.notes.shapes import Fit, fit_of, is_whole_item
from bioground.phenotypes.notes.tokens import Tokens

_REACH = 8  # tokens on either side of a name's rarest word
_MOST_PLACINGS = 8
_HARMLESS = frozenset(tuple(pair.split()) for pair in wordlists.items("names", "harmless"))
_HARMLESS_WORDS = frozenset(word for pair in _HARMLESS for word in pair)
_SENTENCE = re.compile(r"[^.]+")
_HEADING = re.compile(r"l?(?:(a)|[^:,]{1,4}):")


class Match(NamedTuple):
    places: tuple[int, ...]  # the tokens that spell the name, in order
    term: int
    fit: Fit


def find_matches(tokens: Tokens, dictionary: Dictionary) -> list[Match]:
    """All matches, overlapping ones included."""
    keys, root = tokens.keys, dictionary.root
    nodes = list(map(root.get, keys))
    matches = []
    for start, end, site in _sentences(tokens):
        for anchor in compress(range(start, end), nodes[start:end]):
            node = root[keys[anchor]]
            if ENTRY in node:
                plain = tokens.plain[anchor]
                if dictionary.stands_alone(plain, keys[anchor], tokens.written(anchor, anchor)):
                    matches.append(Match((anchor,), dictionary.settle(node[ENTRY], [plain]), Fit.TIGHT))
                if len(node) == 1:
                    continue
            low = anchor - _REACH if anchor - _REACH > start else start
            near = keys[low : anchor + _REACH if anchor + _REACH < end else end]
            if site or not node.keys().isdisjoint(near):
                for term, others in _names_within(node, (*near, site), ()):
                    if match := _place(tokens, dictionary, term, anchor, others, near, low):
                        matches.append(match)
        if site in root:
            matches += _about_site(tokens, root[site], start, end)
    return [match for match in matches if not _is_harmless(tokens, match)]


def _is_harmless(tokens: Tokens, match: Match) -> bool:
    """Whether a lone word is part of a phrase that is no finding, such as "hypertonic saline"."""
    place = match.places[0]
    if len(match.places) > 1 or tokens.plain[place] not in _HARMLESS_WORDS:
        return False
    return any(tokens.plain[start : start + 2] in _HARMLESS for start in (place - 1, place))


def _sentences(tokens: Tokens) -> Iterator[tuple[int, int, str]]:
    """Each sentence's bounds, and the key of the site that heads its line, as in "Ears: small. Low set."."""
    site = ""
    for sentence in _SENTENCE.finditer(tokens.kinds):
        start, end = sentence.span()
        if heading := _HEADING.match(tokens.kinds, start, end):
            site = tokens.keys[heading.start(1)] if heading[1] else ""
        elif site and tokens.plain[start - 1] in "\r\n" and tokens.kinds[start - 2] != ":":
            site = ""
        yield start, end, site


def _names_within(node: Node, near: tuple[str, ...], path: tuple[str, ...]) -> list[tuple[int, tuple[str, ...]]]:
    """The names below `node` whose remaining keys are all `near`, each with those keys."""
    found = []
    for key in node.keys() & near:
        child, longer = node[key], (*path, key)
        if ENTRY in child:
            found.append((child[ENTRY], longer))
            if len(child) == 1:
                continue
        found += _names_within(child, near, longer)
    return found


def _place(
    tokens: Tokens,
    dictionary: Dictionary,
    term: int,
    anchor: int,
    others: tuple[str, ...],
    near: tuple[str, ...],
    low: int,
) -> Match | None:
    """Choose the tokens that best spell a name. A key that is not `near` comes from the heading."""
    options = [_places_of(key, near, low) for key in others]
    best = None
    for chosen in islice(product(*filter(None, options)), _MOST_PLACINGS):
        places = sorted((anchor, *chosen))
        fit = _fit(tokens.kinds, places, implied=len(chosen) < len(others))
        if fit is None and len(places) > 1 and tokens.kinds[places[0] : places[0] + 2] == "a:":
            del places[0]
            fit = _fit(tokens.kinds, places, implied=True)
        if fit is not None and (best is None or (fit, places[-1] - places[0]) < best[:2]):
            best = fit, places[-1] - places[0], places
    if best is None:
        return None
    fit, _, places = best
    if term in dictionary.contested:
        term = dictionary.settle(term, [tokens.plain[place] for place in places])
    return Match(tuple(places), term, fit)


def _about_site(tokens: Tokens, node: Node, start: int, end: int) -> Iterator[Match]:
    """Names whose rarest word is the heading's site, so that no word of the sentence leads to them."""
    for first in range(start, end):
        near = tokens.keys[first : min(first + 3, end)]
        if node.keys().isdisjoint(near):
            continue
        for term, others in _names_within(node, near, ()):
            places = sorted(first + near.index(key) for key in others)
            if places[0] == first and _fit(tokens.kinds, places, implied=True) is not None:
                yield Match(tuple(places), term, Fit.IMPLIED)


def _places_of(key: str, near: tuple[str, ...], low: int) -> list[int]:
    if near.count(key) == 1:
        return [low + near.index(key)]
    return [place for place, other in enumerate(near, low) if other == key]


def _fit(kinds: str, places: list[int], implied: bool) -> Fit | None:
    first, last = places[0], places[-1]
    if first and kinds[first - 1 : first + 2] == "aa:":
        return None  # a heading with two sites does not say which is meant
    fit = fit_of(kinds[first : last + 4], tuple([place - first for place in places]))
    if fit is None or not implied:
        return fit
    return Fit.IMPLIED if is_whole_item(kinds, first, last) else None
