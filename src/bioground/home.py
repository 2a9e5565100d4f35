"""Where bioground keeps what it downloads and compiles."""

import os
from pathlib import Path


def data_folder() -> Path:
    """For what cannot be made again offline, such as downloaded releases."""
    if home := os.environ.get("BIOGROUND_HOME"):
        return Path(home).expanduser()
    import platformdirs

    return platformdirs.user_data_path("bioground", appauthor=False)


def index_folder() -> Path:
    """For compiled data. It is always safe to delete."""
    if os.environ.get("BIOGROUND_HOME"):
        return data_folder() / "index"
    import platformdirs

    return platformdirs.user_cache_path("bioground", appauthor=False) / "index"
