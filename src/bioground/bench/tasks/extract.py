"""Notes to HPO terms, measured on each note's set of terms."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, ClassVar

from bioground import api
from bioground.bench.gold import codes_in, gold_ids, terms_of
from bioground.bench.study import Study
from bioground.bench.task import Factor, Json, Metric, Task, Trial, Verdict, case_rows
from bioground.errors import NoReply
from bioground.files.cases import case_schema
from bioground.files.columns import Schema
from bioground.files.tables import Row

if TYPE_CHECKING:
    from bioground.models.model import Model


class Extract(Task):
    name = "extract"
    offline = ("offline", "dictionary")
    factors: ClassVar = {"nested": Factor(("false", "true"), for_offline=True)}
    prediction_columns = ("hpo ids", "hpo id", "terms", "prediction", "cui")
    marks = ("tp", "fp", "fn")
    numbers = ("tp", "fp", "fn", "denied", "denied_but_found")
    texts = ("false_terms", "missed_terms")
    metrics: ClassVar = {
        "f1": Metric(lambda v: 2 * v["tp"], lambda v: 2 * v["tp"] + v["fp"] + v["fn"]),
        "precision": Metric(lambda v: v["tp"], lambda v: v["tp"] + v["fp"]),
        "recall": Metric(lambda v: v["tp"], lambda v: v["tp"] + v["fn"]),
        "denied_called_present": Metric(
            lambda v: v["denied_but_found"], lambda v: v["denied"], ("denied", "denied_but_found")
        ),
    }

    def read_cases(self, study: Study) -> list[Json]:
        return [
            {"case": case_id, "text": row.raw("text"), "expected": gold_ids(row, "hpo_ids", self.reference)}
            | {"excluded": gold_ids(row, "excluded", self.reference)}
            for case_id, row in case_rows(study, Schema(case_schema({}).names, ["text"]), "hpo_ids")
        ]

    def run(self, trial: Trial, model: "Model | None") -> Json:
        nested, fast = trial.levels["nested"] == "true", trial.levels["model"] == "dictionary"
        result = api.extract(trial.case["text"], nested=nested, fast=fast, model=model, reference=self.reference)
        if failures := [
            problem for problem in result.problems if problem.startswith(("The model was not", "The embedding model"))
        ]:
            raise NoReply(failures[0])
        return {
            "codes": sorted({m.hpo_id for m in result.mentions if m.status != "excluded" and m.subject == "patient"})
        }

    def predicted(self, trial: Trial, rows: Sequence[Row]) -> Json:
        kept = (row for row in rows if row.cells.get("status") != "excluded" and row.cells.get("subject") != "family")
        return {"codes": codes_in(cell for row in kept for cell in row.items("prediction"))}

    def grade(self, trial: Trial, output: Json) -> list[Verdict]:
        expected, found = set(trial.case["expected"]), set()
        for code in output["codes"]:
            terms = terms_of(code, self.reference) or [code]
            found.add(min(expected.intersection(terms) or terms))
        denied = set(trial.case["excluded"]) - expected
        return [
            {"tp": len(found & expected), "fp": len(found - expected), "fn": len(expected - found)}
            | {"denied": len(denied), "denied_but_found": len(denied & found)}
            | {"false_terms": sorted(found - expected), "missed_terms": sorted(expected - found)}
        ]

    @classmethod
    def is_right(cls, verdict: Verdict) -> bool:
        return not verdict["fp"] and not verdict["fn"]


TASK = Extract
