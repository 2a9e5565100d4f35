"""Cross-validates the scorer of extraction's default tier, and fits it to all the notes.

    python scripts/fit_extractor.py ../shared/data/notes [--write]

A file whose name holds "nested" labels the mentions inside others too.
"""

import argparse
import json
import zlib
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from bioground.phenotypes.notes import Extractor
from bioground.phenotypes.notes.cues import mark
from bioground.phenotypes.notes.status import status_of
from bioground.phenotypes.notes.tokens import tokenize
from bioground.phenotypes.scoring import ScoredExtractor
from bioground.phenotypes.scoring.network import WEIGHTS_FILE, Network
from bioground.reference import Reference, load_reference
from bioground.results import Mention

FOLDS, HIDDEN, RIDGE, STEPS = 5, 8, 5.0, 120


class Note(NamedTuple):
    corpus: str
    fold: int
    text: str
    terms: set[str]
    examples: list[tuple[dict[str, float], bool]]


def read_notes(folder: Path, reference: Reference) -> Iterable[Note]:
    ontology = reference.ontology
    extractor = ScoredExtractor(reference, network=Network({}, np.zeros(0), np.zeros(0)))
    for path in sorted(folder.glob("*.jsonl")):
        nested = "nested" in path.stem
        for row in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
            terms = {ontology.ids[term] for term in map(ontology.current, row["terms"]) if term is not None}
            tokens = tokenize(row["text"])
            # Denied findings are labelled in some corpora only, so they teach nothing.
            examples = [
                (features | {"nested": float(nested)}, ontology.ids[match.term] in terms)
                for match, features in extractor.candidates(tokens)
                if status_of(match, tokens, mark(tokens, [match])) != "excluded"
            ]
            # The cases of one article stay in one fold.
            fold = zlib.crc32(row["id"].partition("_")[0].encode()) % FOLDS
            yield Note(path.stem, fold, row["text"], terms, examples)


def fit(notes: Iterable[Note]) -> Network:
    rows, labels = zip(*(example for note in notes for example in note.examples), strict=True)
    columns = {name: n for n, name in enumerate(["bias", *sorted({name for row in rows for name in row})])}
    table = Network(columns, np.zeros(0), np.zeros(0)).table(rows).astype(np.float32)
    right = np.array(labels, np.float32)

    def split(weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return weights[HIDDEN:].reshape(-1, HIDDEN), weights[:HIDDEN]

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        hidden, output = split(weights.astype(np.float32))
        units = np.tanh(table @ hidden)
        scores = units @ output
        errors = expit(scores) - right
        gradient = np.concatenate([errors @ units, (table.T @ (errors[:, None] * output * (1 - units**2))).ravel()])
        misfit = (np.logaddexp(0, scores) - right * scores).sum(dtype=float)
        return misfit + RIDGE * weights @ weights / 2, gradient + RIDGE * weights

    start = np.random.default_rng(0).normal(0, 0.2, (len(columns) + 1) * HIDDEN)
    fitted = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": STEPS}).x
    return Network(columns, *split(fitted.round(4)))


def read(extractor: Extractor, notes: Iterable[Note]) -> list[tuple[Note, list[Mention]]]:
    found = ((note, extractor.find(note.text, "nested" in note.corpus)) for note in notes)
    return [(n, [m for m in mentions if m.status != "excluded" and m.subject == "patient"]) for n, mentions in found]


def show(title: str, results: Sequence[tuple[Note, list[Mention]]], least: float = 0) -> None:
    figures = []
    for corpus in sorted({note.corpus for note, _ in results}):
        pairs = [
            (note.terms, {m.hpo_id for m in mentions if m.confidence is None or m.confidence >= least})
            for note, mentions in results
            if note.corpus == corpus
        ]
        right, labelled, found = np.sum([(len(a & b), len(a), len(b)) for a, b in pairs], axis=0)
        figures.append(f"{corpus} {200 * right / (labelled + found):.1f} ({right / found:.0%}, {right / labelled:.0%})")
    print(f"{title:28}", "  ".join(figures))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--write", action="store_true")
    arguments, reference = parser.parse_args(), load_reference()
    notes = list(read_notes(arguments.folder, reference))
    print("F1 (precision, recall)")
    show("dictionary", read(Extractor(reference), notes))
    held_out, generous = [], []
    for fold in range(FOLDS):
        network, tested = fit(note for note in notes if note.fold != fold), [n for n in notes if n.fold == fold]
        held_out += read(ScoredExtractor(reference, network=network), tested)
        generous += read(ScoredExtractor(reference, 0.1, network), (n for n in tested if "nested" not in n.corpus))
    show("cross-validated", held_out)
    for least in (0.2, 0.5, 0.8):
        show(f"  --min-confidence {least}", generous, least)
    stated = np.array([(m.confidence, m.hpo_id in note.terms) for note, mentions in generous for m in mentions])
    for low, high in ((0.1, 0.35), (0.35, 0.6), (0.6, 0.8), (0.8, 1.01)):
        band = stated[(low <= stated[:, 0]) & (stated[:, 0] < high)]
        print(
            f"confidence from {low}: {len(band)} mentions, stated {band[:, 0].mean():.0%}, right "
            f"{band[:, 1].mean():.0%}"
        )
    for corpus in sorted({note.corpus for note in notes if "nested" not in note.corpus}):
        extractor = ScoredExtractor(reference, network=fit(note for note in notes if note.corpus == corpus))
        show(f"fitted to {corpus}", read(extractor, (note for note in notes if note.corpus != corpus)))
    if arguments.write:
        network = fit(notes)
        hidden = dict(zip(network.columns, network.hidden.tolist(), strict=True))
        text = json.dumps({"output": network.output.tolist(), "hidden": hidden})
        WEIGHTS_FILE.write_text(text.replace("], ", "],\n") + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
