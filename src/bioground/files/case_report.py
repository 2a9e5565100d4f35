"""The HTML case report: the highlighted note beside a gene-by-term grid."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import BinaryIO

from bioground.files.html import render
from bioground.files.layouts import explain, suggested_by
from bioground.results import Extraction, Mention, Ranking


@dataclass(frozen=True)
class Segment:
    """A stretch of the note over which the same mentions lie."""

    text: str
    mentions: tuple[Mention, ...]


def segments(note: str, mentions: Sequence[Mention]) -> Iterator[Segment]:
    edges = sorted({0, len(note), *(m.start for m in mentions), *(m.end for m in mentions)})
    waiting = sorted(mentions, key=lambda mention: mention.start, reverse=True)
    active: list[Mention] = []
    for start, end in pairwise(edges):
        while waiting and waiting[-1].start <= start:
            active.append(waiting.pop())
        active = [mention for mention in active if mention.end > start]
        yield Segment(note[start:end], tuple(active))


def write_case_report(notes: Iterator[str], results: Iterable[Extraction | Ranking], file: BinaryIO) -> None:
    """Results do not carry their note, so `notes` gives the text of each in turn."""
    results = iter(results)
    first = next(results)
    cases = ((result, list(segments(next(notes), result.mentions))) for result in chain([first], results))
    title = "Case report" if isinstance(first, Ranking) else "Phenotypes"
    render(
        "cases.html",
        file,
        title=title,
        cases=cases,
        releases=first.releases,
        explain=explain,
        suggested_by=suggested_by,
    )
