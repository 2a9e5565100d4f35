"""The studies that `bench init` writes."""

from pathlib import Path

from bioground.bench.task import task_named
from bioground.errors import InputError

_FOLDER = Path(__file__).parent


def write_starter(task: str, folder: Path) -> Path:
    source = _FOLDER / task_named(task).name
    files = {
        folder / path.relative_to(source): path.read_bytes() for path in sorted(source.rglob("*")) if path.is_file()
    }
    files[folder / "study.toml"] += (_FOLDER / "common.toml").read_bytes()
    if taken := [path for path in files if path.exists()]:
        raise InputError("exists already; name another folder", taken[0])
    for path, content in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    return folder / "study.toml"
