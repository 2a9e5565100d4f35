"""Finds quotes in a paper, and the passages that bear on a question."""

import math
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import accumulate, chain, zip_longest

from bioground.models.requests import estimate_tokens
from bioground.papers.paper import Block, Paper
from bioground.phenotypes.notes.tokens import passages, phrase_keys
from bioground.quotes import Searchable
from bioground.results import Quote

_PASSAGE = 900  # characters
_SHORTEST_QUOTE = 8  # anything shorter is found in every paper
_FRAME = set(phrase_keys("what which how many does did do paper study report reported any with and or that this"))


class PaperIndex:
    def __init__(self, paper: Paper) -> None:
        self.paper = paper
        self._blocks = [Block("heading", paper.title, section="Title"), *paper.blocks]
        self.text = "\n".join(block.text for block in self._blocks)
        self._starts = [0, *accumulate(len(block.text) + 1 for block in self._blocks)]

    @cached_property
    def _searchable(self) -> Searchable:
        return Searchable(self.text)

    def verify(self, quote: str) -> Quote:
        span = self._searchable.find(quote) if sum(map(str.isalnum, quote)) >= _SHORTEST_QUOTE else None
        if span is None:
            return Quote(quote, None, None, False)
        block = self._blocks[bisect_right(self._starts, span[0]) - 1]
        return Quote(" ".join(self.text[slice(*span)].split()), block.section or None, block.page, True)

    def best(self, question: str, count: int) -> list[Quote]:
        chosen = (self._passages[number] for number in self._ranked(question)[:count])
        return [Quote(block.text, block.section or None, block.page, True) for block in chosen]

    def within(self, tokens: int, questions: Sequence[str]) -> tuple[str, str | None]:
        """The paper as Markdown; or if that is too long, each question's best passages in turn, and a note of it."""
        whole = self.paper.markdown
        if estimate_tokens(whole) <= tokens:
            return whole, None
        turns = (number for number in chain(*zip_longest(*map(self._ranked, questions))) if number is not None)
        chosen, room = [], tokens
        for number in dict.fromkeys([*turns, *range(len(self._passages))]):
            if (room := room - estimate_tokens(self._shown(number))) < 0:
                break
            chosen.append(number)
        note = (
            f"The paper is too long for the model, which saw only {len(chosen)} of its {len(self._passages)} passages."
        )
        return "\n\n".join(map(self._shown, sorted(chosen))), note

    def _shown(self, number: int) -> str:
        return f"[{self._passages[number].section}] {self._passages[number].text}"

    @cached_property
    def _passages(self) -> list[Block]:
        blocks = (block for block in self.paper.blocks if block.kind != "heading")
        return [replace(block, text=piece.strip()) for block in blocks for _, piece in passages(block.text, _PASSAGE)]

    @cached_property
    def _words(self) -> list[Counter[str]]:
        return [Counter(phrase_keys(f"{block.section} {block.text}")) for block in self._passages]

    def _ranked(self, question: str) -> list[int]:
        """By BM25; only those that share a word with the question."""
        scores, sizes = Counter[int](), [words.total() for words in self._words]
        usual = sum(sizes) / max(len(sizes), 1)
        for key in sorted(set(phrase_keys(question)) - _FRAME):
            holders = [(number, words[key]) for number, words in enumerate(self._words) if key in words]
            rarity = math.log(1 + (len(sizes) - len(holders) + 0.5) / (len(holders) + 0.5))
            for number, count in holders:
                scores[number] += rarity * count / (count + 1.2 * (0.25 + 0.75 * sizes[number] / usual))  # type: ignore[assignment]
        return [number for number, _ in scores.most_common()]
