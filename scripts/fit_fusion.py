"""Fit how much a suggested gene gains, and report it by cross-validation grouped by paper.

    python scripts/fit_fusion.py NARRATIVES.tsv [--write]

The table has `text`, `gene`, `suggested_genes` and `paper`.
"""

import argparse
import csv
import json
import zlib
from itertools import product
from pathlib import Path

import numpy as np

import bioground
from bioground.genes.candidates import resolve_genes
from bioground.genes.fusion import FUSION_FILE, Fusion, fuse

FOLDS = 5
GRID = [Fusion(*values) for values in product((1, 2, 3, 4, 5), (0.5, 1, 1.5), (-6, -5, -4, -3))]


def outcomes(row: dict[str, str]) -> list[tuple[float, float]]:
    """The true gene's rank and log-likelihood under each setting."""
    scores = {gene.symbol: gene.score for gene in bioground.rank(text=row["text"], top=None).genes}
    if not scores:
        return [(np.inf, 0)] * len(GRID)
    suggested = resolve_genes(bioground.load_reference().hgnc, [row["suggested_genes"]], [])
    scores = dict.fromkeys(suggested, float(np.median(list(scores.values())))) | scores
    genes = {symbol: number for number, symbol in enumerate(scores)}
    if row["gene"] not in genes:
        return [(np.inf, 0)] * len(GRID)
    results = []
    for fusion in GRID:
        fuse(fused := np.array(list(scores.values())), genes, {"model": suggested}, fusion)
        true = fused[genes[row["gene"]]]
        results.append(((fused >= true).sum(), true - np.logaddexp.reduce(fused)))
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("table", type=Path)
    parser.add_argument("--write", action="store_true", help="fit on all cases, and replace the package's setting")
    arguments = parser.parse_args()
    with arguments.table.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    ranks, likelihoods = np.array([outcomes(row) for row in rows]).transpose(2, 0, 1)
    folds = np.array([zlib.crc32(row["paper"].encode()) % FOLDS for row in rows])
    held_out = np.concatenate([ranks[folds == k, likelihoods[folds != k].sum(axis=0).argmax()] for k in range(FOLDS)])
    print(f"{len(rows)} cases", *(f"top {top}: {np.mean(held_out <= top):.1%}" for top in (1, 10, 50)), sep="; ")
    if arguments.write:
        FUSION_FILE.write_text(json.dumps(GRID[likelihoods.sum(axis=0).argmax()]._asdict()) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
