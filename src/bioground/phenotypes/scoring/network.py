"""The scorer: one hidden layer over named features. scripts/fit_extractor.py writes its weights."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from bioground.phenotypes.retrieval.lexicon import Floats

WEIGHTS_FILE = Path(__file__).with_name("weights.json")


class Network(NamedTuple):
    columns: dict[str, int]
    hidden: Floats  # a row for each feature
    output: Floats

    def table(self, rows: Sequence[Mapping[str, float]]) -> Floats:
        table = np.zeros((len(rows), len(self.columns)))
        table[:, self.columns["bias"]] = 1
        for line, row in zip(table, rows, strict=True):
            for name, value in row.items():
                if name in self.columns:
                    line[self.columns[name]] = value
        return table

    def chances(self, rows: Sequence[Mapping[str, float]]) -> list[float]:
        scores = np.tanh(self.table(rows) @ self.hidden) @ self.output
        return list(np.round(1 / (1 + np.exp(-scores)), 3).tolist())


def load_network() -> Network:
    weights = json.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))
    columns = {name: number for number, name in enumerate(weights["hidden"])}
    return Network(columns, np.array(list(weights["hidden"].values())), np.array(weights["output"]))
