import subprocess
import sys

import numpy as np
import pytest
from tiny_release import OBO, write_release

from bioground.reference import Reference, index, sources

pytestmark = pytest.mark.usefixtures("empty_home")


@pytest.fixture
def builds():
    return []


@pytest.fixture
def load(builds):
    def build():
        builds.append(1)
        return {"grid": np.arange(6, dtype=np.int16).reshape(2, 3), "none": np.array([]), "words": {"é": [1]}}

    return lambda: index.load_or_build("test", "key", build, "Testing")


def test_a_part_is_built_once_and_comes_back_the_same(load, builds):
    load()
    part = load()
    assert builds == [1]
    assert (part["grid"].tolist(), part["none"].size, part["words"]) == ([[0, 1, 2], [3, 4, 5]], 0, {"é": [1]})


@pytest.mark.parametrize("damage", [lambda b: b"", lambda b: b[:40], lambda b: b[:-60] + b"\x07" + b[-59:]])
def test_a_damaged_part_is_rebuilt(load, builds, empty_home, damage):
    load()
    (path,) = empty_home.glob("index/*.bin")
    path.write_bytes(damage(path.read_bytes()))
    assert load()["grid"].sum() == 15
    load()
    assert builds == [1, 1]


def test_it_works_where_nothing_can_be_saved(load, empty_home):
    empty_home.write_text("a file, where the folder should be")
    assert load()["grid"].sum() == 15


def test_changed_data_is_compiled_again(tmp_path):
    def labels():
        return Reference(sources.find_hpo(tmp_path), sources.find_hgnc(None)).ontology.labels

    write_release(tmp_path)
    assert "Ataxia" in labels()
    write_release(tmp_path, **{"hp.obo": OBO.replace("Ataxia", "Unsteadiness")})
    assert "Unsteadiness" in labels()


def test_two_processes_may_build_at_once():
    command = [sys.executable, "-m", "bioground", "data", "status"]
    runs = [subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) for _ in range(2)]
    (first, first_progress), (second, second_progress) = (run.communicate() for run in runs)
    assert first == second
    assert "2025-01-16" in first
    assert (first_progress + second_progress).count("Reading HPO ...") == 1
