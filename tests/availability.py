import os

import pytest


def unavailable(reason):
    """CI has everything, so there a missing part is a failure."""
    if os.environ.get("BIOGROUND_TEST_EVERYTHING"):
        pytest.fail(reason)
    pytest.skip(reason)
