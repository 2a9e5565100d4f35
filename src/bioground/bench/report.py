"""The report as one self-contained page."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import BinaryIO

from bioground.atomic import replacing
from bioground.bench.plots import plots_of
from bioground.bench.statistics import Estimate
from bioground.bench.task import Json, Table
from bioground.bench.verdicts import Verdicts
from bioground.files.html import render

_TEMPLATES = Path(__file__).with_name("templates")


def write_report(verdicts: Verdicts, tables: Sequence[Table], file: BinaryIO) -> None:
    trials, gold = defaultdict(list), dict[str, Json]()
    for run in verdicts.runs:
        gold |= run.cases()
        for record in run.trials().values():
            trials[record["case"]].append(record | {"run": run.path.name if len(verdicts.runs) > 1 else ""})
    scores = {
        case: (sum(map(verdicts.task.is_right, group.rows)), len(group.rows))
        for (case,), group in verdicts.groups(["case"]).items()
    }
    render(
        "report.html",
        file,
        _TEMPLATES,
        title=f"Study report: {verdicts.task.name}",
        verdicts=verdicts,
        tables=tables,
        plots={table.title: svg for table, svg in plots_of(tables)},
        runs=[(run.path.name, run.facts()) for run in verdicts.runs],
        trials=trials,
        expected={case: facts.get("expected") for case, facts in gold.items()},
        scores=scores,
        is_estimate=lambda cell: isinstance(cell, Estimate),
    )


def save_plots(tables: Sequence[Table], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for table, svg in plots_of(tables):
        with replacing(folder / f"{re.sub(r'[^a-z0-9]+', '-', table.title.lower())}.svg") as file:
            file.write(svg.encode())
