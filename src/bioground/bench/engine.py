"""Runs a study: every case under every combination of factors, shuffled, into a run folder."""

import random
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import asdict
from itertools import product
from pathlib import Path
from typing import Any

from bioground import progress
from bioground.bench.run_folder import RunFolder, trial_key
from bioground.bench.study import Study, suggestion
from bioground.bench.task import Json, Task, Trial, task_named
from bioground.errors import InputError, NoReply
from bioground.files.columns import ID_NAMES, Schema
from bioground.files.inputs import input_file
from bioground.files.tables import Row, read_table
from bioground.models.model import Call, Model
from bioground.reference import Reference

_REPEATS_IN_A_ROUND = 10_000


class Run:
    """Making one checks the whole study, and spends nothing. `settings` are those of `Model`."""

    def __init__(self, study: Study, folder: Path, reference: Reference, settings: dict[str, Any]) -> None:
        try:
            kind = task_named(study.task)
        except InputError as error:
            raise study.error(error.cause) from None
        study.check(study.options, kind.option_kinds, "in [options], ")
        self._study, self._settings, self.folder = study, settings, RunFolder(folder)
        self.task = task = kind(reference, dict(study.options))
        self.root: Model | None = None  # the first model; the others share its limits and its usage
        self._models: dict[str, Model] = {}
        self._grid = _grid(study, task)
        self._predictions = {
            name: _read_predictions(study, task, name) for name in self._grid["model"] if name in study.predictions
        }
        for name in self._grid["model"]:
            if self._is_model(name):
                self._model(name)
        self._cases = _chosen_cases(study, task)
        task.prepare(study, self._model)
        self._trials = list(self._plan())
        if not self._trials:
            raise study.error("no case has the input that its factors ask for")
        for name, rows in self._predictions.items():
            if not (known := sum(case["case"] in rows for case in self._cases)):
                raise study.error(f"none of the ids in the predictions of {name!r} is that of a case")
            if known < len(self._cases):
                progress.log.warning(
                    f"{name} has no prediction for {len(self._cases) - known:,} cases, which count as unanswered."
                )
        self._facts = self.folder.check_or_describe(study, task, self._cases)

    def execute(self) -> int:
        """Returns how many trials failed. Run again, it does only those and what is left."""
        root, folder = self.root, self.folder
        done = {key: record for key, record in folder.trials().items() if not record["error"]}
        todo = [trial for trial in self._trials if _key(trial) not in done]
        random.Random(self._study.seed).shuffle(todo)
        if self._settings.get("dry_run") and not root:
            return 0
        self.task.begin()
        if root and not root.defers and todo:
            progress.tell(self._estimate(root, todo))
        records = root.each(self._attempt, todo) if root else map(self._attempt, todo)
        folder.start(self._facts, self._study, self._cases)
        with progress.step(f"Running {len(todo):,} trials", len(todo)) as advance:
            for record in records:
                folder.add(record)
                advance(1)
        records_by_key = folder.trials()
        folder.keep(records_by_key[_key(trial)] for trial in self._trials)
        return folder.grade(self.task)

    def _estimate(self, root: Model, todo: list[Trial]) -> str:
        """From a sample, since building every prompt twice would be slow."""
        asking = [trial for trial in todo if self._is_model(trial.levels["model"])]
        sample = asking[:20]
        usage = root.estimate(self._attempt, sample).scaled(len(asking) / max(len(sample), 1))
        return f"{len(asking):,} trials need a model: about {usage.tokens_and_cost()}."

    def _attempt(self, trial: Trial) -> Json:
        name, calls, reviews = trial.levels["model"], list[Call](), list[Call]()
        repeat = (self._study.round - 1) * _REPEATS_IN_A_ROUND + trial.repeat - 1
        output, error, started = None, "", time.perf_counter()
        try:
            if name in self._predictions:
                output = self.task.predicted(trial, self._predictions[name].get(trial.case["case"], []))
            else:
                output = self.task.run(
                    trial, self._model(name).recording(calls, repeat) if self._is_model(name) else None
                )
            seconds = sum(call.reply.seconds for call in calls) if calls else time.perf_counter() - started
            output |= self.task.review(trial, output, lambda helper: self._model(helper).recording(reviews, 0))
            error = output.pop("error", "")  # part of it failed
        except NoReply as failure:
            error, seconds = str(failure), sum(call.reply.seconds for call in calls)
        is_timed = name not in self._predictions and not any(call.reply.batched for call in calls)
        return {
            **{"case": trial.case["case"], "levels": trial.levels, "repeat": trial.repeat},
            **{"output": output, "error": error, "seconds": round(seconds, 4) if is_timed else None},
            **{"calls": [_described(call) for call in calls], "reviews": [_described(call) for call in reviews]},
        }

    def _plan(self) -> Iterator[Trial]:
        seen = set()
        for case, values in product(self._cases, product(*self._grid.values())):
            levels = dict(zip(self._grid, values, strict=True))
            is_model = self._is_model(levels["model"])
            if not is_model:  # it gives the same under every prompt, and every time
                levels |= {name: "" for name, factor in self.task.factors.items() if not factor.for_offline}
            if (settled := self.task.settle(case, levels)) is None:
                continue
            for repeat in range(1, (self._study.repeats if is_model else 1) + 1):
                if (key := _key(trial := Trial(case, settled, repeat))) not in seen:
                    seen.add(key)
                    yield trial

    def _is_model(self, name: str) -> bool:
        return name not in self.task.offline and name not in self._study.predictions

    def _model(self, name: str) -> Model:
        if name not in self._models:
            study = self._study
            if name not in study.models and ":" not in name:
                known = [*self.task.offline, *study.models, *study.predictions, "PROVIDER:NAME"]
                raise study.error(f"the model {name!r} is not defined{suggestion(name, known)}")
            entry: Json = {"name": name} | study.models.get(name, {})
            try:
                self._models[name] = self.root.sibling(**entry) if self.root else Model(**entry, **self._settings)
            except InputError as error:
                raise study.error(f"for the model {name!r}: {error.cause}") from None
            self.root = self.root or self._models[name]
            self._models[name].check()
        return self._models[name]


def _grid(study: Study, task: Task) -> dict[str, list[str]]:
    grid = {"model": list(task.offline[:1]), **{name: list(factor.levels[:1]) for name, factor in task.factors.items()}}
    for name, levels in study.factors.items():
        if name not in grid:
            raise study.error(f"{name!r} is not a factor of this task{suggestion(name, grid)}")
        factor = task.factors.get(name)
        for level in levels if factor and not factor.or_any else ():
            if factor and factor.or_file and "." in level:
                study.file(level)
            elif factor and level not in factor.levels:
                raise study.error(f"{level!r} is not a level of {name!r}{suggestion(level, factor.levels)}")
        grid[name] = levels
    return grid


def _chosen_cases(study: Study, task: Task) -> list[Json]:
    cases = task.read_cases(study)
    if repeated := [name for name, count in Counter(case["case"] for case in cases).items() if count > 1]:
        raise study.error(f"several cases have the id {repeated[0]!r}")
    if study.limit is None or study.limit >= len(cases):
        return cases
    return [cases[number] for number in sorted(random.Random(study.seed).sample(range(len(cases)), study.limit))]


def _read_predictions(study: Study, task: Task, name: str) -> dict[str, list[Row]]:
    columns = {
        "id": ("paper", *ID_NAMES),
        "prediction": task.prediction_columns,
        "rank": ("rank",),
        "question": ("question",),
    }
    by_case = defaultdict(list)
    with input_file(study.file(study.predictions[name])) as file:
        for row in read_table(file, Schema(columns, ["prediction"])):
            if not row.text("id"):
                raise row.error("a prediction needs the `id` of its case")
            by_case[row.text("id")].append(row)
    return dict(by_case)


def _key(trial: Trial) -> bytes:
    return trial_key(trial.case["case"], trial.levels, trial.repeat)


def _described(call: Call) -> Json:
    return {"model": call.model, "messages": call.request.messages, **asdict(call.reply), "cost": call.cost}


def grade_again(folder: Path, reference: Reference, changes: Json) -> int:
    run = RunFolder(folder)
    facts = run.facts()
    run.change_grading(changes)
    return run.grade(task_named(facts["task"])(reference, facts["options"]))
