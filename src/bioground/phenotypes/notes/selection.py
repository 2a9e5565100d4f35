"""Choose among overlapping matches."""

from collections.abc import Callable, Iterator

from bioground.phenotypes.notes.matching import Match
from bioground.phenotypes.notes.shapes import Fit


def select(matches: list[Match], is_below: Callable[[int, int], bool]) -> tuple[list[Match], list[Match]]:
    """The most specific matches, and those inside them. `is_below(a, b)` tells whether term a is b or a kind of it."""
    outer: list[Match] = []
    inner: list[Match] = []
    for group in _overlapping(matches):
        if len(group) == 1:
            outer += group
            continue
        users: dict[int, list[Match]] = {}
        for match in group:
            for place in match.places:
                users.setdefault(place, []).append(match)
        kept: dict[int, list[Match]] = {}
        for match in sorted(group, key=lambda match: (-len(match.places), match.fit, match)):
            rivals = [rival for place in match.places for rival in kept.get(place, ())]
            if any(rival.term == match.term for rival in rivals) or _only_borrows(match, users):
                continue
            if any(_covers(rival, match) or is_below(rival.term, match.term) for rival in rivals):
                inner.append(match)
            else:
                outer.append(match)
            for place in match.places:
                kept.setdefault(place, []).append(match)
    return outer, inner


def _overlapping(matches: list[Match]) -> Iterator[list[Match]]:
    group: list[Match] = []
    end = -1
    for match in sorted(matches):
        if group and match.places[0] > end:
            yield group
            group = []
        group.append(match)
        end = max(end, match.places[-1])
    if group:
        yield group


def _covers(outer: Match, inner: Match) -> bool:
    if outer.places == inner.places:
        return inner.fit != Fit.IMPLIED or outer.fit == Fit.IMPLIED
    return set(outer.places).issuperset(inner.places)


def _only_borrows(match: Match, users: dict[int, list[Match]]) -> bool:
    """Whether each word belongs to a closer match, as "neck ... broad" does in "neck is short and broad nose"."""
    if match.fit == Fit.TIGHT:
        return False
    own = set(match.places)
    return all(
        any(other.fit < match.fit and not own.issuperset(other.places) for other in users[place]) for place in own
    )
