"""A run folder: the study, its provenance, its cases, every raw reply, and the verdicts."""

import datetime
import hashlib
import platform
import shutil
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path

import orjson

from bioground.atomic import replacing
from bioground.bench.study import Study
from bioground.bench.task import Json, Task, Trial, Verdict
from bioground.errors import InputError
from bioground.files.writers import Layout, flat, write_delimited
from bioground.version import __version__

RUN_FORMAT = 1
_PLAN = ("task", "factors", "models", "repeats", "round", "seed", "options", "hashes", "releases")


def trial_key(case: str, levels: object, repeat: int) -> bytes:
    return orjson.dumps([case, levels, repeat], option=orjson.OPT_SORT_KEYS)


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.verdicts_file, self._trials_file = path / "verdicts.csv", path / "replies.jsonl"

    def facts(self) -> Json:
        try:
            facts: Json = orjson.loads((self.path / "run.json").read_bytes())
            is_newer = facts["format"] > RUN_FORMAT
        except (OSError, ValueError, KeyError, TypeError):
            raise InputError("is not a run folder: it has no readable run.json", self.path) from None
        if is_newer:
            raise InputError(f"has format {facts['format']}, from a newer bioground; upgrade to read it", self.path)
        return facts

    def check_or_describe(self, study: Study, task: Task, cases: list[Json]) -> Json:
        """The facts of this run. A folder that holds anything but the same study is refused."""
        facts: Json = {
            "format": RUN_FORMAT,
            **{name: getattr(study, name) for name in ("task", "factors", "models", "repeats", "round", "seed")},
            "options": task.options,
            "hashes": {
                "cases": _digest(orjson.dumps(cases)),
                **{name: _hash(path) for name, path in study.files.items()},
            },
            "releases": asdict(task.reference.releases),
            "started": datetime.datetime.now(datetime.UTC).isoformat(timespec="seconds"),
            "versions": {
                "bioground": __version__,
                "python": platform.python_version(),
                "pydantic-ai": version("pydantic-ai-slim"),
            },
        }
        if not self.path.exists() or (self.path.is_dir() and not any(self.path.iterdir())):
            return facts
        earlier = self.facts()
        if changed := [name for name in _PLAN if earlier.get(name) != orjson.loads(orjson.dumps(facts[name]))]:
            cause = (
                f"holds a run with other {changed[0]}; name a new folder with -o. Stored replies are used again there"
            )
            raise InputError(cause, self.path)
        return earlier

    def start(self, facts: Json, study: Study, cases: list[Json]) -> None:
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._write("run.json", [orjson.dumps(facts, option=orjson.OPT_INDENT_2)])
        self._write("study.toml", [study.text.encode()])
        self._write("cases.jsonl", (orjson.dumps(case) + b"\n" for case in cases))
        for name, path in study.files.items():
            if path.suffix == ".j2":
                shutil.copyfile(path, self.path / Path(name).name)
        self.keep(self.trials().values())  # drops a line that a kill cut short

    def cases(self) -> dict[str, Json]:
        return {case["case"]: case for case in self._lines(self.path / "cases.jsonl")}

    def trials(self) -> dict[bytes, Json]:
        lines = self._lines(self._trials_file) if self._trials_file.exists() else ()
        return {trial_key(record["case"], record["levels"], record["repeat"]): record for record in lines}

    def add(self, record: Json) -> None:
        with self._trials_file.open("ab") as file:
            file.write(orjson.dumps(record) + b"\n")

    def keep(self, records: Iterable[Json]) -> None:
        self._write(self._trials_file.name, (orjson.dumps(record) + b"\n" for record in records))

    def change_grading(self, changes: Json) -> None:
        """Options that hold for every later grading, such as a curator's verdicts. Those add to the earlier ones."""
        earlier = self._grading()
        if "overrides" in changes:
            changes = changes | {"overrides": earlier.get("overrides", []) + changes["overrides"]}
        if changes:
            self._write("grading.json", [orjson.dumps(earlier | changes) + b"\n"])

    def grading_options(self) -> Json:
        return dict(self.facts()["options"]) | self._grading()

    def _grading(self) -> Json:
        return next(self._lines(self.path / "grading.json"), {}) if (self.path / "grading.json").exists() else {}

    def grade(self, task: Task) -> int:
        """Write the verdicts, with no model, and return how many trials failed."""
        task.options = task.options | self._grading()
        cases, records = self.cases(), list(self.trials().values())
        verdicts = [verdict for record in records for verdict in _verdicts(task, cases[record["case"]], record)]
        columns = list(dict.fromkeys([*(name for verdict in verdicts for name in verdict), *task.numbers]))
        layout = Layout[Verdict]("Verdicts", columns, lambda verdict: [[flat(verdict.get(name)) for name in columns]])
        with replacing(self.verdicts_file) as file:
            write_delimited(layout, ",", verdicts, file)
        return sum(bool(record["error"]) for record in records)

    def _write(self, name: str, pieces: Iterable[bytes]) -> None:
        with replacing(self.path / name) as file:
            file.writelines(pieces)

    def _lines(self, path: Path) -> Iterator[Json]:
        with path.open("rb") as file:
            for number, line in enumerate(file, 1):
                try:
                    yield orjson.loads(line)
                except ValueError:
                    if line.endswith(b"\n"):
                        raise InputError("the line is damaged", path, number) from None


def _verdicts(task: Task, case: Json, record: Json) -> Iterator[Verdict]:
    trial = Trial(case, record["levels"], record["repeat"])
    failed = record["output"] is None
    graded = [{}] if failed else task.grade(trial, record["output"])
    costs = [call["cost"] for call in record["calls"]]
    spent = {
        "tokens": sum(call["input_tokens"] + call["output_tokens"] for call in record["calls"]),
        "cost": None if None in costs else sum(costs),
        "seconds": record["seconds"],
    }
    shares = {name: None if value is None else round(value / len(graded), 8) for name, value in spent.items()}
    for verdict in graded:
        yield {
            "case": case["case"],
            **trial.levels,
            "repeat": trial.repeat,
            **task.facts(case),
            "failed": failed,
            **verdict,
            **shares,
        }


def _hash(path: Path) -> str:
    files = sorted(file for file in path.rglob("*") if file.is_file()) if path.is_dir() else [path]
    digests = [_digest(file.read_bytes()) for file in files]
    return _digest("".join(digests).encode()) if path.is_dir() else digests[0]


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
