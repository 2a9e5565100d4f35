"""Survey questions to HPO terms, measured as in GenOMA's appendix F."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from statistics import fmean, median
from typing import TYPE_CHECKING, Any, ClassVar

from bioground import api, progress
from bioground.bench.gold import codes_in, gold_ids, terms_of
from bioground.bench.study import Study
from bioground.bench.task import PROMPTS, Factor, Helpers, Json, Metric, Table, Task, Trial, Verdict, case_rows
from bioground.errors import NoReply
from bioground.files.columns import Schema
from bioground.files.question import Question
from bioground.files.surveys import QUESTION_COLUMNS, question_in
from bioground.files.tables import Row
from bioground.models.requests import fill
from bioground.reference.ontology import Ontology

if TYPE_CHECKING:
    from bioground.bench.verdicts import Verdicts
    from bioground.models.model import Model

_CODES = ("hpo id", "hpo ids", "hpo", "hpo code", "expected", "prediction", "cui", "code")
_SCHEMA = Schema(
    {**QUESTION_COLUMNS, "hpo_id": _CODES, "label": ("hpo label", "hpo name", "hpo term", "label")}, ["question"]
)
_FIELDS = ("text", "section", "type", "options")


def _hit(v: Verdict) -> bool:
    return bool(v["answered"] and v["correct"])


def _omitted(v: Verdict) -> bool:
    return not v["answered"] and not v["correct"]


class SurveyMapping(Task):
    name = "mapping"
    offline = ("offline", "dictionary")
    factors: ClassVar = {
        "method": Factor(("agent", "assisted", "direct")),
        "without": Factor(("none", "mappable", "extract", "fetch", "rewrite", "rank", "validate", "ancestors")),
    }
    option_kinds: ClassVar = {"judge": str}
    prediction_columns = _CODES
    marks = ("answered", "correct")
    numbers = ("answered", "correct", "has_term", "invented", "distance", "judged")
    texts = ("predicted", "expected")
    metrics: ClassVar = {
        "accuracy": Metric(_hit, lambda v: bool(v["answered"] or not v["correct"])),
        "precision": Metric(_hit, lambda v: v["answered"]),
        "recall": Metric(_hit, lambda v: _hit(v) or _omitted(v)),
        "f1": Metric(lambda v: 2 * _hit(v), lambda v: 2 if _hit(v) else not v["correct"]),
        "unmappable_accuracy": Metric(lambda v: v["correct"], lambda v: not v["has_term"], ("has_term",)),
        "wrong": Metric(lambda v: v["answered"] and v["has_term"] and not v["correct"], needs=("has_term",)),
        "spurious": Metric(lambda v: v["answered"] and not v["has_term"], needs=("has_term",)),
        "omitted": Metric(_omitted),
        "invented_ids": Metric(lambda v: v["invented"], lambda v: v["answered"], ("invented",)),
    }

    def read_cases(self, study: Study) -> list[Json]:
        cases = []
        for case_id, row in case_rows(study, _SCHEMA, "hpo_id"):
            question, expected = question_in(row, case_id), gold_ids(row, "hpo_id", self.reference)
            label = row.text("label") if row.headers.get("label") != row.headers["question"] else ""
            named = {
                self.reference.ontology.ids[t] for part in label.split("|") for t in self.reference.names.terms(part)
            }
            if label and named.isdisjoint(expected):
                found = ", ".join(map(self._described, expected)) or "no id"
                progress.log.warning(
                    f"{row.file}, row {row.number}: the label {label!r} is no name of {found}; the id counts."
                )
            cases.append({"case": case_id, "expected": expected, **{name: getattr(question, name) for name in _FIELDS}})
        return cases

    def prepare(self, study: Study, helpers: Helpers) -> None:
        if "judge" in self.options:
            helpers(self.options["judge"])

    def settle(self, case: Json, levels: Mapping[str, str]) -> Mapping[str, str]:
        return {**levels, "without": ""} if levels["method"] == "direct" else levels

    def run(self, trial: Trial, model: "Model | None") -> Json:
        question, levels = Question(**{name: trial.case[name] for name in _FIELDS}), trial.levels
        if model and levels["method"] == "direct":
            from bioground.phenotypes.agent.nodes import describe_item

            reply = model.reply(fill(PROMPTS / "map_directly.j2", item=describe_item(question), reply_tokens=15)).text
            return {"code": next(iter(codes_in([reply.rpartition("</think>")[2]])), None)}
        agent: Json = (
            {"every_row": levels["method"] == "agent", "without": {levels["without"]} - {"none"}} if model else {}
        )
        (mapping,) = api.map_questions(
            [question], fast=levels["model"] == "dictionary", model=model, reference=self.reference, **agent
        )
        if mapping.problems and mapping.problems[-1].startswith(("The model was not", "The embedding model")):
            raise NoReply(mapping.problems[-1])
        return {"code": mapping.hpo_id, "trace": mapping.trace}

    def predicted(self, trial: Trial, rows: Sequence[Row]) -> Json:
        return {"code": next(iter(codes_in(cell for row in rows for cell in row.items("prediction"))), None)}

    def review(self, trial: Trial, output: Json, helpers: Helpers) -> Json:
        (verdict,) = self.grade(trial, output)
        if "judge" not in self.options or verdict["distance"] is None:
            return {}
        from bioground.models.typed import one_of, reply_type

        terms: Json = {
            "expected": self._described(trial.case["expected"][0]),
            "predicted": self._described(verdict["predicted"]),
        }
        prompt = fill(PROMPTS / "judge_terms.j2", reply_tokens=10, **terms)
        judged: Any = helpers(self.options["judge"]).ask(prompt, reply_type(score=one_of(range(11))))
        return {"judged": judged.score}

    def grade(self, trial: Trial, output: Json) -> list[Verdict]:
        code, expected, ontology = output["code"], trial.case["expected"], self.reference.ontology
        terms = terms_of(code, self.reference) if code else []
        right = [term for term in terms if term in expected]
        distances = (_distance(ontology, term, gold) for term in terms for gold in expected if gold in ontology.numbers)
        return [
            {"answered": bool(code), "correct": bool(right) or not (code or expected), "has_term": bool(expected)}
            | {"expected": expected, "predicted": next(iter(right or terms), code)}
            | {"invented": bool(code) and code.startswith("HP") and code not in ontology.numbers and not terms}
            | {"distance": None if right else min(distances, default=None), "judged": output.get("judged")}
        ]

    def _described(self, hpo_id: str) -> str:
        ontology = self.reference.ontology
        return ontology.describe(ontology.numbers[hpo_id]) if hpo_id in ontology.numbers else hpo_id

    @classmethod
    def analyses(cls, verdicts: "Verdicts", extras: Mapping[str, Path]) -> Iterator[Table]:
        from bioground.bench.summary import heading, stability

        rows = []
        for key, group in verdicts.groups(verdicts.factors).items():
            if steps := [row["distance"] for row in group.rows if row.get("distance") is not None]:
                scores = [row["judged"] for row in group.rows if row.get("judged") is not None]
                judged = f"{fmean(scores):.1f}" if scores else "–"
                rows.append([*key, len(steps), Counter(steps)[1], f"{median(steps):g}", judged])
        if rows:
            columns = [
                *map(heading, verdicts.factors),
                "Wrong terms",
                "A parent or child",
                "Median steps away",
                "Judge's score",
            ]
            yield Table("How near the errors are", columns, rows, "The judge's score, from 0 to 10, is model-labelled.")
        yield from stability(verdicts, ["answered", "correct"])


def _distance(ontology: Ontology, first: str, second: str) -> int:
    """The fewest steps up from each to an ancestor that they share."""

    def steps_up(hpo_id: str) -> dict[int, int]:
        steps = {ontology.numbers[hpo_id]: 0}
        waiting = list(steps)
        for term in waiting:
            for parent in ontology.parents[term]:
                if parent not in steps:
                    steps[parent] = steps[term] + 1
                    waiting.append(parent)
        return steps

    ones, others = steps_up(first), steps_up(second)
    return min((ones[term] + others[term] for term in ones.keys() & others.keys()), default=len(ones) + len(others))


TASK = SurveyMapping
