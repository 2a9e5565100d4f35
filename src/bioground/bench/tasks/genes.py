"""Gene prioritisation, after Kim et al. (2024)."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

import jinja2

from bioground import progress
from bioground.bench.grading.genes import grade_genes, names_in
from bioground.bench.study import Study
from bioground.bench.task import PROMPTS, Factor, Helpers, Json, Metric, Table, Task, Trial, Verdict, case_rows
from bioground.files.case import Case
from bioground.files.cases import GENE_NAMES, case_schema
from bioground.files.columns import Schema
from bioground.files.tables import Row
from bioground.genes.candidates import split_names
from bioground.genes.cases import CaseRanker
from bioground.models.requests import Prompt, fill
from bioground.phenotypes.notes import Extractor
from bioground.phenotypes.term_lists import TermListReader

if TYPE_CHECKING:
    from bioground.bench.verdicts import Verdicts
    from bioground.models.model import Model


class Genes(Task):
    name = "genes"
    offline = ("ranker",)
    factors: ClassVar = {
        "prompt": Factor(("role+instruction", "plain", "role", "instruction", "few-shot"), or_file=True),
        "input": Factor(("hpo_concepts", "free_text"), for_offline=True),
        "top": Factor(("10", "50"), for_offline=True, or_any=True),
        "retrieval": Factor(("none", "g2p", "p2g")),
        "embedding": Factor(("local",), or_any=True),
        "fusion": Factor(("alone", "fused")),
    }
    prediction_columns = ("genes", "predictions", "prediction", "reply", *GENE_NAMES)
    marks = ("complete", "correct")
    numbers = ("complete", "correct", "compliant", "place", "named_count", "invented_count")
    texts = ("predicted", "invented")
    metrics: ClassVar = {
        "overall_accuracy": Metric(lambda v: v["complete"] and v["correct"]),
        "completed_accuracy": Metric(lambda v: v["correct"], lambda v: v["complete"]),
        "completeness": Metric(lambda v: v["complete"]),
        "compliance": Metric(lambda v: v["compliant"], lambda v: v["compliant"] is not None, ("compliant",)),
        "invented_symbols": Metric(
            lambda v: v["invented_count"], lambda v: v["named_count"], ("invented_count", "named_count")
        ),
    }

    def read_cases(self, study: Study) -> list[Json]:
        schema = Schema({**case_schema({}).names, "source": ("source", "cohort", "dataset")}, ["hpo_ids", "text"])
        lists, ontology, cases = (
            TermListReader(self.reference, Extractor(self.reference).find),
            self.reference.ontology,
            [],
        )
        for case_id, row in case_rows(study, schema, "gene"):
            problems: list[str] = []
            present, excluded = (lists.read(row.items(column), problems) for column in ("hpo_ids", "excluded"))
            for problem in problems:
                progress.log.info(f"{case_id}: {problem}")
            if not (gene := self.reference.hgnc.resolve(row.text("gene")).symbol):
                raise row.error(f"the gene {row.text('gene')!r} is not one approved symbol in HGNC")
            cases.append(
                {
                    "case": case_id,
                    "expected": gene,
                    "source": row.text("source"),
                    "sex": row.text("sex"),
                    "text": row.text("text"),
                }
                | {"hpo_ids": [ontology.ids[t] for t in present], "excluded": [ontology.ids[t] for t in excluded]}
                | {"names": "; ".join(ontology.labels[term] for term in present)}
            )
        return cases

    def prepare(self, study: Study, helpers: Helpers) -> None:
        tops = study.factors.get("top", ["10"])
        if not all(top.isdecimal() and int(top) > 0 for top in tops):
            raise study.error("the levels of 'top' are whole numbers, such as 10 and 50")
        self._ranker = CaseRanker(self.reference, top=max(map(int, tops)))
        self._templates = {name: study.file(name) for name in study.factors.get("prompt", ()) if "." in name}
        for name in self._templates:
            try:
                shown = self._prompt({"prompt": name, "top": "10"}, "\0", [])
            except jinja2.TemplateError as error:
                raise study.error(f"the template {name} cannot be filled: {error}") from None
            if "\0" not in shown.user + shown.system:
                raise study.error(f"the template {name} has no {{{{ phenotype }}}}")
        from bioground.bench.gene_documents import Documents

        self._documents = {
            (kind, name): Documents(self.reference, kind, None if name == "local" else helpers(name))
            for kind in ("g2p", "p2g")
            if kind in study.factors.get("retrieval", ())
            for name in study.factors.get("embedding", ["local"])
        }

    def begin(self) -> None:
        for documents in self._documents.values():
            documents.load()

    def settle(self, case: Json, levels: Mapping[str, str]) -> Mapping[str, str] | None:
        if not case["text" if levels["input"] == "free_text" else "names"]:
            return None
        return levels if levels["retrieval"] in ("g2p", "p2g") else {**levels, "embedding": ""}

    def run(self, trial: Trial, model: "Model | None") -> Json:
        case, levels = trial.case, trial.levels
        if model is None:
            return {"genes": self._ranked(trial, ())}
        phenotype = case["text" if levels["input"] == "free_text" else "names"]
        documents = self._documents.get((levels["retrieval"], levels["embedding"]))
        reply = model.reply(self._prompt(levels, phenotype, documents.nearest(phenotype) if documents else [])).text
        if levels["fusion"] == "fused":
            return {"reply": reply, "genes": self._ranked(trial, names_in(reply, self.reference.hgnc))}
        return {"reply": reply}

    def _prompt(self, levels: Mapping[str, str], phenotype: str, documents: Sequence[str]) -> Prompt:
        style, top = levels["prompt"], int(levels["top"])
        return fill(
            self._templates.get(style, PROMPTS / "genes.j2"),
            reply_tokens=6 * top + 60,
            phenotype=phenotype,
            top=top,
            documents=documents,
            examples=style == "few-shot",
            role="role" in style or style == "few-shot",
            instruction="instruction" in style,
        )

    def _ranked(self, trial: Trial, suggested: Sequence[str]) -> list[str]:
        case = trial.case
        if trial.levels["input"] == "free_text":
            given = Case(text=case["text"], sex=case["sex"], suggested_genes=suggested)
        else:
            given = Case(
                hpo_ids=case["hpo_ids"], excluded_hpo_ids=case["excluded"], sex=case["sex"], suggested_genes=suggested
            )
        return [gene.symbol for gene in self._ranker.rank(given).genes[: int(trial.levels["top"])]]

    def predicted(self, trial: Trial, rows: Sequence[Row]) -> Json:
        if all(row.text("rank").isdecimal() for row in rows):
            rows = sorted(rows, key=lambda row: int(row.text("rank")))
        return {
            "genes": split_names(cell for row in rows for cell in row.items("prediction"))[: int(trial.levels["top"])]
        }

    def facts(self, case: Json) -> Verdict:
        return {"gene": case["expected"], "source": case["source"]}

    def grade(self, trial: Trial, output: Json) -> list[Verdict]:
        top = int(trial.levels["top"])
        grade = grade_genes(
            output.get("reply", ""), trial.case["expected"], top, self.reference.hgnc, output.get("genes")
        )
        counts = {"named_count": len(grade.predicted) + len(grade.invented), "invented_count": len(grade.invented)}
        verdict = asdict(grade) | counts
        if "reply" not in output:  # a tool keeps no format, and a short list of its is no refusal
            verdict |= {"compliant": None, "complete": bool(grade.predicted), "correct": grade.place is not None}
        return [verdict]

    @classmethod
    def is_right(cls, verdict: Verdict) -> bool:
        return bool(verdict["complete"] and verdict["correct"])

    @classmethod
    def analyses(cls, verdicts: "Verdicts", extras: Mapping[str, Path]) -> Iterator[Table]:
        from bioground.bench import gene_analyses, summary

        if "source" in verdicts.columns and len(verdicts.levels("source")) > 1:
            yield summary.metric_table(
                "By source", verdicts, ["model", "source"], ["overall_accuracy", "completed_accuracy"]
            )
        yield from summary.stability(verdicts, ["complete", "correct", "compliant"])
        yield from gene_analyses.bias(verdicts, extras.get("publications"))
        yield from gene_analyses.drift(verdicts)


TASK = Genes
