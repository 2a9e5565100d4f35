import os
from pathlib import Path

import pytest
from hypothesis import settings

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
