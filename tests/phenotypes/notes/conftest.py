import pytest

from bioground.phenotypes.notes import Extractor


@pytest.fixture(scope="session")
def extractor(reference):
    return Extractor(reference)
