"""Lists of integers of unequal length, held in two arrays."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Self

import numpy as np
from numpy.typing import NDArray

from bioground.reference.index import Part

Ints = NDArray[np.int32]


@dataclass(frozen=True)
class Ragged:
    """Row `n` is `values[starts[n]:starts[n + 1]]`, as in a CSR matrix."""

    starts: Ints
    values: Ints

    @classmethod
    def of(cls, rows: Sequence[Collection[int]]) -> Self:
        starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
        return cls(starts, np.fromiter(chain.from_iterable(map(sorted, rows)), np.int32))

    @classmethod
    def from_part(cls, part: Part, name: str) -> Self:
        return cls(part[f"{name}.starts"], part[f"{name}.values"])

    def to_part(self, name: str) -> Part:
        return {f"{name}.starts": self.starts, f"{name}.values": self.values}

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, row: int) -> list[int]:
        starts, values = self._views
        return values[starts[row] : starts[row + 1]].tolist()

    @cached_property
    def _views(self) -> tuple[memoryview, memoryview]:
        """They give small slices several times as fast as arrays do."""
        return self.starts.data, self.values.data

    def owners(self) -> Ints:
        """The row that each of `values` belongs to."""
        return np.repeat(np.arange(len(self), dtype=np.int32), np.diff(self.starts))

    def inverted(self, size: int) -> "Ragged":
        """For each value below `size`, the rows that hold it."""
        starts = np.concatenate([[0], np.cumsum(np.bincount(self.values, minlength=size))]).astype(np.int32)
        return Ragged(starts, self.owners()[np.argsort(self.values, kind="stable")])
