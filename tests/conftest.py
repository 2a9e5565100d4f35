import io
import json
import os
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from availability import unavailable
from hypothesis import settings

from bioground.cli import main
from bioground.reference import load_reference

ROOT = Path(__file__).parent.parent

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


def pytest_configure(config):
    # Never the user's own folders; kept between runs, so that the index is built once.
    os.environ["BIOGROUND_HOME"] = str(ROOT / ".pytest_cache" / "home")


@pytest.fixture(scope="session")
def reference():
    return load_reference()


@pytest.fixture(scope="session")
def shared():
    """The folder of public gold data, which is not part of the project."""
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("../shared/data is not beside this checkout")
    return folder


@pytest.fixture(scope="session")
def embeddings(reference):
    """The default embedding model, downloaded once."""
    from bioground.phenotypes.retrieval import open_space

    if open_space(reference, None)[0] is None:
        unavailable("the embedding model cannot be downloaded")


@pytest.fixture(autouse=True)
def own_reply_store(monkeypatch, tmp_path):
    monkeypatch.setenv("BIOGROUND_REPLIES", str(tmp_path / "replies.sqlite"))


@pytest.fixture
def llama():
    """The options for a real llama.cpp server, which .ci/run starts."""
    if not (address := os.environ.get("BIOGROUND_TEST_MODEL")):
        unavailable("BIOGROUND_TEST_MODEL does not name a llama.cpp server")
    return "--model", "smol", "--base-url", address


@dataclass
class Run:
    status: int
    out: str
    err: str

    @property
    def results(self):
        assert self.status in (0, 1), self.err
        return [json.loads(line) for line in self.out.split("\n") if line]

    @property
    def result(self):
        (only,) = self.results
        return only


@pytest.fixture
def cli(monkeypatch, capsys, tmp_path):
    """Run the command in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*words, stdin=b""):
        monkeypatch.setattr(sys, "argv", ["bioground", *map(str, words)])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        with pytest.raises(SystemExit) as stopped:
            main()
        return Run(stopped.value.code, *capsys.readouterr())

    return run


@pytest.fixture
def write(tmp_path):
    def write_file(name, content, encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return write_file


@pytest.fixture
def empty_home(monkeypatch, tmp_path):
    """For tests that change what is downloaded or compiled."""
    monkeypatch.setenv("BIOGROUND_HOME", str(tmp_path / "home"))
    return tmp_path / "home"
