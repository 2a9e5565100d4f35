"""Typed questions about papers, after Tao et al. (2024)."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from bioground.bench.grading.papers import PaperGrader, read_overrides, read_synonyms
from bioground.bench.study import Study
from bioground.bench.task import Factor, Helpers, Json, Metric, Table, Task, Trial, Verdict, case_rows
from bioground.files.columns import Schema, squeeze
from bioground.files.inputs import input_file
from bioground.files.letters import read_letter
from bioground.files.tables import Row
from bioground.papers.asking import Asker
from bioground.papers.europe_pmc import paper_id
from bioground.papers.questions import answer_text, read_paper_questions
from bioground.papers.reading import read_papers

if TYPE_CHECKING:
    from bioground.bench.verdicts import Verdicts
    from bioground.models.model import Model

_GOLD = Schema(
    {"paper": ("paper", "pmid"), "question": ("question id", "question"), "expected": ("expected", "answer")}, ["paper"]
)


def _hit(v: Verdict) -> bool:
    return bool(v["correct"] and v["positive"])


class Papers(Task):
    name = "papers"
    offline = ("always-negative",)
    factors: ClassVar = {
        "mode": Factor(("together", "one-by-one")),
        "instructions": Factor(("none",), or_file=True),
        "wording": Factor(("original",), or_file=True),
    }
    option_kinds: ClassVar = {
        "papers": str,
        "questions": str,
        "strict": bool,
        "synonyms": str,
        "verdicts": str,
        "context": int,
    }
    prediction_columns = ("answer", "reply", "prediction")
    marks = ("correct", "positive", "expected_positive")
    numbers = ("correct", "positive", "expected_positive", "missed", "partial", "overridden", "review")
    texts = ("type", "expected", "reply", "answer")
    items = ("question",)
    metrics: ClassVar = {
        "accuracy": Metric(lambda v: v["correct"]),
        "precision": Metric(_hit, lambda v: v["positive"]),
        "recall": Metric(_hit, lambda v: _hit(v) or bool(v["missed"]), ("missed",)),
        "f1": Metric(lambda v: 2 * _hit(v), lambda v: 2 if _hit(v) else v["positive"] + v["missed"], ("missed",)),
        "exact_lists": Metric(
            lambda v: not v["partial"],
            lambda v: v["type"] == "list" and bool(_hit(v) or v["partial"]),
            ("partial", "type"),
        ),
        "flagged": Metric(lambda v: v["review"], lambda v: v["review"] is not None, ("review",)),
    }

    def read_cases(self, study: Study) -> list[Json]:
        if "questions" not in self.options:
            raise study.error("[options] must name the `questions` file")
        self._questions = {"original": read_paper_questions(study.file(self.options["questions"]))}
        known = {key: q for q in self._questions["original"] for key in (squeeze(q.text), q.id)}
        cases: dict[str, Json] = {}
        for _, row in case_rows(study, _GOLD, "question", "expected"):
            if not (question := known.get(row.text("question")) or known.get(squeeze(row.text("question")))):
                raise row.error(f"{row.text('question')!r} is neither the id nor the text of a question")
            truths = cases.setdefault(row.text("paper"), {"case": row.text("paper"), "truths": {}})["truths"]
            if question.id in truths or not any(row.listed("expected")):
                raise row.error(
                    "an earlier row has this paper and question"
                    if question.id in truths
                    else "`expected` is empty; write none, no or 0"
                )
            truths[question.id] = {
                "type": question.type,
                "text": question.text,
                "expected": "; ".join(row.listed("expected")),
            }
        self._names = list(cases)
        return list(cases.values())

    def prepare(self, study: Study, helpers: Helpers) -> None:
        self._sheets = {"none": ""}
        for name in set(study.factors.get("instructions", ())) - {"none"}:
            with input_file(study.file(name)) as file:
                self._sheets[name] = read_letter(file)[0]
        for name in set(study.factors.get("wording", ())) - {"original"}:
            reworded = {question.id: question.text for question in read_paper_questions(study.file(name))}
            if unknown := sorted(reworded.keys() - {question.id for question in self._questions["original"]}):
                raise study.error(f"{name} has a question {unknown[0]!r}, which the questions file lacks")
            self._questions[name] = [replace(q, text=reworded.get(q.id, q.text)) for q in self._questions["original"]]
        for option, key, read in (
            ("synonyms", "synonym_groups", read_synonyms),
            ("verdicts", "overrides", read_overrides),
        ):
            self.options |= {key: read(study.file(self.options[option]))} if option in self.options else {}
        self._papers = (
            {p.id: p for p in read_papers([study.file(self.options["papers"])])} if "papers" in self.options else {}
        )
        for name in self._names:
            if name not in self._papers and not paper_id(name):
                raise study.error(f"the paper {name!r} is not among the `papers`, and is no PMID, PMCID or DOI")
            paper = self._papers[name] = self._papers.get(name) or next(read_papers([name]))
            if paper.unreadable:
                raise study.error(paper.problems[0])

    def run(self, trial: Trial, model: "Model | None") -> Json:
        truths, levels = trial.case["truths"], trial.levels
        if model is None:
            return {"answers": {question: {"reply": "No"} for question in truths}}
        questions = [question for question in self._questions[levels["wording"]] if question.id in truths]
        context = self.options.get("context", Asker.context)
        asker = Asker(
            questions, model, self._sheets[levels["instructions"]], levels["mode"] == "one-by-one", 1, context
        )
        answers = list(asker.ask_all([self._papers[trial.case["case"]]]))
        return {
            "answers": {
                a.question_id: asdict(a) | {"reply": answer_text(a.answer) or "Not reported"}
                for a in answers
                if a.status != "failed"
            },
            "error": next((answer.problems[-1] for answer in answers if answer.status == "failed"), ""),
        }

    def predicted(self, trial: Trial, rows: Sequence[Row]) -> Json:
        given = {squeeze(row.text("question")): "; ".join(row.listed("prediction")) for row in rows}
        truths = trial.case["truths"].items()
        return {
            "answers": {
                q: {"reply": given.get(squeeze(q), given.get(squeeze(truth["text"]), ""))} for q, truth in truths
            }
        }

    def grade(self, trial: Trial, output: Json) -> list[Verdict]:
        verdicts = []
        for question, truth in trial.case["truths"].items():
            verdict = {"question": question, "type": truth["type"], "expected": truth["expected"], "failed": True}
            if said := output["answers"].get(question):
                facts = {"paper": trial.case["case"], "question": question, "model": trial.levels["model"]}
                verdict |= {"failed": False, "reply": said["reply"], "review": said.get("review")}
                verdict |= self._grader.grade(said["reply"], truth["expected"], truth["type"], facts)
            verdicts.append(verdict)
        return verdicts

    @cached_property
    def _grader(self) -> PaperGrader:
        return PaperGrader(
            self.options.get("strict", False), self.options.get("synonym_groups", ()), self.options.get("overrides", ())
        )

    @classmethod
    def analyses(cls, verdicts: "Verdicts", extras: Mapping[str, Path]) -> Iterator[Table]:
        from bioground.bench import paper_analyses, summary

        if "type" in verdicts.columns:
            yield summary.metric_table(
                "By type", verdicts, [*verdicts.factors, "type"], ["accuracy", "precision", "recall", "f1"]
            )
        if {"question", "missed"} <= set(verdicts.columns):
            for analysis in (paper_analyses.permuted, paper_analyses.changes, paper_analyses.by_question):
                yield from analysis(verdicts)


TASK = Papers
