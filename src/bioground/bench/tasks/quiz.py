"""Question banks, after Sarwal et al. (2024)."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, Any, ClassVar

from bioground.bench import quiz_errors
from bioground.bench.grading.quiz import QuizGrade, grade_quiz
from bioground.bench.study import Study
from bioground.bench.task import PROMPTS, Factor, Helpers, Json, Metric, Table, Task, Trial, Verdict
from bioground.errors import NoReply
from bioground.files.tables import Row
from bioground.models.requests import fill
from bioground.quiz.banks import read_bank
from bioground.quiz.checking import faults_in
from bioground.quiz.generating import USUAL_COUNT, generate
from bioground.quiz.item import LETTERS, Item

if TYPE_CHECKING:
    from bioground.bench.verdicts import Verdicts
    from bioground.models.model import Model

_SHOTS = 3


def _item(case: Json) -> Item:
    return Item(**case["item"] | {"choices": tuple(case["item"]["choices"])})


class Quiz(Task):
    name = "quiz"
    offline = ("guess",)
    factors: ClassVar = {"prompt": Factor(("zero-shot", "few-shot", "chain-of-thought"))}
    option_kinds: ClassVar = {"count": int, "examples": str, "strict": bool, "verifiers": list}
    prediction_columns = ("reply", "answer", "prediction")
    marks = ("correct", "outcome")
    numbers = ("correct", "boxed", "right_outside_box")
    texts = ("outcome", "expected", "answer", "category", "votes", "choices")
    metrics: ClassVar = {
        "accuracy": Metric(lambda v: v["correct"]),
        "wrong": Metric(lambda v: v["outcome"] == "wrong"),
        "abstained": Metric(lambda v: v["outcome"] == "abstained"),
        "unreadable": Metric(lambda v: v["outcome"] == "unreadable"),
    }

    def read_cases(self, study: Study) -> list[Json]:
        self._items = (
            self._bank(study, study.cases)
            if study.cases
            else list(generate(study.seed, self.options.get("count", USUAL_COUNT)))
        )
        return [{"case": item.id, "expected": item.answer, "item": asdict(item)} for item in self._items]

    def _bank(self, study: Study, names: Sequence[str]) -> list[Item]:
        items = read_bank(*map(study.file, names))
        if fault := next((fault for fault in faults_in(items) if fault.is_fatal), None):
            raise study.error(f"in question {fault.id}, {fault.fault}; `bioground quiz check` lists all faults")
        return items

    def prepare(self, study: Study, helpers: Helpers) -> None:
        for name in self.options.get("verifiers", ()):
            helpers(str(name))
        self._examples: list[Item] = []
        if "few-shot" in study.factors.get("prompt", ()):
            pool = (
                self._bank(study, [self.options["examples"]])
                if "examples" in self.options
                else generate(-1 - study.seed)
            )
            # A generated problem may come again in another form, which differs only after its question mark.
            tested = {item.question.partition("?")[0].casefold() for item in self._items}
            self._examples = [item for item in pool if item.question.partition("?")[0].casefold() not in tested]
            if not self._examples:
                raise study.error("all of the `examples` are among the questions under test")

    def run(self, trial: Trial, model: "Model | None") -> Json:
        item, style, random = _item(trial.case), trial.levels["prompt"], Random(trial.case["case"])
        if model is None:
            guesses = {"choice": LETTERS[: len(item.choices)], "boolean": ["True", "False"], "number": ["1"]}
            return {"reply": f"\\boxed{{{random.choice(guesses.get(item.type, ['unknown']))}}}"}
        pool = random.sample(self._examples, len(self._examples)) if style == "few-shot" else []
        examples = sorted(pool, key=lambda other: (other.type != item.type, other.domain != item.domain))[:_SHOTS]
        length = 600 if style == "chain-of-thought" else 150
        return {
            "reply": model.reply(
                fill(PROMPTS / "quiz.j2", reply_tokens=length, item=item, style=style, examples=examples)
            ).text
        }

    def predicted(self, trial: Trial, rows: Sequence[Row]) -> Json:
        return {"reply": "".join(row.raw("prediction") for row in rows[:1])}

    def review(self, trial: Trial, output: Json, helpers: Helpers) -> Json:
        grade = self._grade(trial, output)
        if (
            grade.correct
            or not grade.boxed
            or trial.levels["model"] in self.offline
            or not self.options.get("verifiers")
        ):
            return {}
        from bioground.models.model import together
        from bioground.models.typed import one_of, reply_type

        prompt = fill(
            PROMPTS / "error_category.j2",
            reply_tokens=15,
            categories=quiz_errors.JUDGED,
            item=_item(trial.case),
            reply=output["reply"],
        )

        def vote(name: str) -> Json:
            try:
                reply: Any = helpers(name).ask(prompt, reply_type(category=one_of(list(quiz_errors.JUDGED))))
            except NoReply as error:
                return {"error": f"The verifier {name} gave no vote: {error}"}
            return {"vote": reply.category}

        names = list(map(str, self.options["verifiers"]))
        votes = dict(zip(names, together([partial(vote, name) for name in names]), strict=True))
        error = next((said["error"] for said in votes.values() if "error" in said), "")
        return {"votes": {name: said["vote"] for name, said in votes.items() if "vote" in said}, "error": error}

    def _grade(self, trial: Trial, output: Json) -> QuizGrade:
        item = _item(trial.case)
        return grade_quiz(
            output["reply"], item.answer, item.type, item.choices, item.unit, self.options.get("strict", False)
        )

    def facts(self, case: Json) -> Verdict:
        return {"domain": case["item"]["domain"], "type": case["item"]["type"], "expected": case["expected"]}

    def grade(self, trial: Trial, output: Json) -> list[Verdict]:
        grade, votes, category = self._grade(trial, output), output.get("votes"), ""
        if not grade.correct and not grade.boxed:
            category = quiz_errors.RIGHT_UNBOXED if grade.right_outside_box else quiz_errors.WRONG_UNBOXED
        elif not grade.correct and votes is not None:
            category = quiz_errors.consensus(list(votes.values()))
        answer = None if grade.answer is None else str(grade.answer)
        return [
            asdict(grade)
            | {
                "answer": answer,
                "category": category,
                "votes": [f"{name}={vote}" for name, vote in (votes or {}).items()],
            }
        ]

    @classmethod
    def analyses(cls, verdicts: "Verdicts", extras: Mapping[str, Path]) -> Iterator[Table]:
        from bioground.bench import statistics, summary

        if "domain" in verdicts.columns:
            domains, accuracy = sorted(verdicts.levels("domain")), cls.metrics["accuracy"]
            rows = [
                [
                    *key,
                    *(
                        statistics.estimate([r for r in group.rows if domain in (None, r["domain"])], accuracy)
                        for domain in (None, *domains)
                    ),
                ]
                for key, group in verdicts.groups(verdicts.factors).items()
            ]
            columns = [
                *map(summary.heading, verdicts.factors),
                "Weighted average",
                *(domain.capitalize() or "No domain" for domain in domains),
            ]
            yield Table("Accuracy by domain", columns, rows, "The average is weighted by the number of questions.")
        if "type" in verdicts.columns:
            yield summary.metric_table("By type", verdicts, [*verdicts.factors, "type"], ["accuracy", "unreadable"])
        yield from quiz_errors.error_tables(verdicts, extras.get("labels"))
        yield from summary.stability(verdicts, ["correct"])


TASK = Quiz
