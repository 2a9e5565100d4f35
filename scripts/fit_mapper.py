"""Fit the survey mapper's weights, and report it by cross-validation.

    python scripts/fit_mapper.py SURVEYS_FOLDER [--folds 5] [--fast] [--errors] [--write]

It learns from the tables in the folder (`question`, `hpo_id`, optionally `section`), and from the project's own
questions, which are model-written and model-labelled. Questions with the same term stay in one fold.
"""

import argparse
import csv
import json
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from mapper_fit.regression import fit_logistic, fit_softmax

from bioground.files.question import Question
from bioground.phenotypes.retrieval import open_space
from bioground.phenotypes.surveys.checking import confidence_features
from bioground.phenotypes.surveys.features import FeatureMaker, Features
from bioground.phenotypes.surveys.offline import Choice, OfflineMapper
from bioground.phenotypes.surveys.screening import example_questions, ruled_out
from bioground.phenotypes.surveys.weights import WEIGHTS_FILE, Weights, chance
from bioground.reference import load_reference

OWN_QUESTIONS = Path(__file__).with_name("mapper_fit") / "questions.tsv"
SCREEN_ONLY = "screen examples"
RANK_RIDGE, SCREEN_RIDGE, CONFIDENCE_RIDGE = 0.3, 0.05, 0.5


@dataclass
class Example:
    source: str
    question: Question
    right: list[int]  # empty if it has no term
    screen: dict[str, float] | None = None
    choice: tuple[Features, np.ndarray] | None = None

    def fold(self, folds: int) -> int:
        return zlib.crc32(str(self.right[:1] or self.question.text).encode()) % folds


def read_examples(folder: Path, mapper: OfflineMapper) -> list[Example]:
    ontology, maker = mapper.retriever.reference.ontology, FeatureMaker(mapper.retriever)
    examples = [Example(SCREEN_ONLY, Question(text=text), []) for text in example_questions("other")]
    for path in [*sorted(folder.glob("*.tsv")), OWN_QUESTIONS]:
        with path.open(encoding="utf-8", newline="") as file:
            for row in csv.DictReader(file, delimiter="\t"):
                right = [ontology.numbers[hpo_id] for hpo_id in row["hpo_id"].split("|") if hpo_id]
                examples.append(
                    Example(path.stem, Question(text=row["question"], section=row.get("section", "")), right)
                )
    for example in examples:
        reading = mapper.read(example.question)
        if reading.topic and not ruled_out(example.question):
            example.screen = mapper.screen.features(example.question, reading, unseen=True)
            found = mapper.retriever.retrieve(reading)
            if (flags := np.isin(found.terms, example.right)).any():
                example.choice = maker.features(found)[0], flags
    return examples


def fit(examples: Sequence[Example], base: OfflineMapper) -> dict[str, Weights]:
    weights: dict[str, Weights] = {
        "screen": fit_logistic([(e.screen, bool(e.right)) for e in examples if e.screen], SCREEN_RIDGE),
        "rank": fit_softmax([e.choice for e in examples if e.choice], RANK_RIDGE),
    }
    mapper, outcomes = base.with_weights(weights), []
    for example in examples:
        if example.screen and (mappable := chance(example.screen, weights["screen"])) > 0.3:
            reading = mapper.read(example.question)
            for best in mapper.ranked(reading)[:1]:
                outcomes.append((confidence_features(reading, best, mappable), best.term in example.right))
    return weights | {"confidence": fit_logistic(outcomes, CONFIDENCE_RIDGE)}


def report(results: Sequence[tuple[Example, Choice]]) -> None:
    for source in dict.fromkeys(example.source for example, _ in results):
        own = [(e, c) for e, c in results if e.source == source]
        figures = {
            "accuracy": [c.term in e.right for e, c in own if e.right],
            "in 10": [any(term in e.right for term, _ in c.candidates) for e, c in own if e.right],
            "right when mapped": [c.term in e.right for e, c in own if c.status == "mapped"],
            "not sent to review": [c.status != "review" for _, c in own],
            "unmappable left alone": [c.term is None for e, c in own if not e.right],
        }
        print(f"{source} ({len(own)})", *(f"{name} {np.mean(v):.1%}" for name, v in figures.items() if v), sep="; ")
    for low, high in ((0, 0.5), (0.5, 0.8), (0.8, 0.95), (0.95, 1.01)):
        band = [
            (c.confidence, c.term in e.right) for e, c in results if c.term is not None and low <= c.confidence < high
        ]
        stated, observed = np.mean(band, axis=0)
        print(f"confidence from {low}: {len(band)} rows, {stated:.1%} stated, {observed:.1%} right")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--folds", type=int, default=5, help="0 skips the cross-validation")
    parser.add_argument("--fast", action="store_true", help="the weights for the dictionary alone")
    parser.add_argument("--errors", action="store_true", help="list the wrong choices")
    parser.add_argument("--write", action="store_true", help="fit on all questions, and replace the package's weights")
    arguments = parser.parse_args()

    reference, folds = load_reference(), arguments.folds
    space = None if arguments.fast else open_space(reference)[0]
    assert space or arguments.fast
    base = OfflineMapper(reference, space)
    examples, results = read_examples(arguments.folder, base), []
    for fold in range(folds):
        mapper = base.with_weights(fit([e for e in examples if e.fold(folds) != fold], base))
        results += [
            (e, mapper.choose(e.question)) for e in examples if e.fold(folds) == fold and e.source != SCREEN_ONLY
        ]
    labels = reference.ontology.labels
    for e, c in sorted(results, key=lambda result: result[0].source) if arguments.errors else ():
        if c.term not in (e.right or [None]):
            got, wanted = (labels[term] if term is not None else "-" for term in (c.term, next(iter(e.right), None)))
            print(f"{e.question.text[:70]} => {got} ({c.status} {c.confidence:.2f}); wanted {wanted}")
    if results:
        report(results)
    if arguments.write:
        tiers = json.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))
        tiers["dictionary" if arguments.fast else "embeddings"] = fit(examples, base)
        WEIGHTS_FILE.write_text(json.dumps(tiers, indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
