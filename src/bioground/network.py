"""Whether downloads are allowed."""

import os

from bioground.errors import DataError

_VARIABLE = "BIOGROUND_OFFLINE"


def go_offline() -> None:
    """Forbid downloads, in this process and those that it starts."""
    os.environ[_VARIABLE] = "1"


def require_online(what: str) -> None:
    if os.environ.get(_VARIABLE, "") not in ("", "0"):
        raise DataError(f"{what} would have to be downloaded, which --offline ({_VARIABLE}) forbids.")
