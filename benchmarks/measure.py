"""Times whole processes, and prints each figure beside its target."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

BIOGROUND = Path(sys.executable).with_name("bioground")

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float


def run(command: Command, environment: Mapping[str, str] | None = None) -> Cost:
    started = time.perf_counter()
    process = subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, env={**os.environ, **(environment or {})}
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"This failed: {' '.join(map(str, command))}")
    bytes_per_unit = 1 if sys.platform == "darwin" else 1024
    return Cost(time.perf_counter() - started, usage.ru_maxrss * bytes_per_unit / 1e6)


def median_costs(commands: Sequence[Command], repeats: int) -> list[Cost]:
    """The commands take turns, so that a busy spell slows all of them alike."""
    rounds = [[run(command) for command in commands] for _ in range(repeats)]
    return [
        Cost(statistics.median(cost.seconds for cost in costs), max(cost.megabytes for cost in costs))
        for costs in zip(*rounds, strict=True)
    ]


def report(name: str, figures: str, target: str, holds: bool) -> bool:
    print(f"{'ok   ' if holds else 'SHORT'} {name}: {figures} (target: {target})", flush=True)
    return holds
