"""A private SQLite file with a format version."""

import os
import sqlite3
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from bioground.errors import DataError


class Database:
    """Its format version is the number of `migrations` that have run. Each is one or more statements."""

    def __init__(self, path: Path, migrations: Sequence[str]) -> None:
        self._path, self._lock = path, threading.RLock()
        path.parent.mkdir(parents=True, exist_ok=True)
        os.close(os.open(path, os.O_CREAT | os.O_RDWR, 0o600))  # SQLite gives its journal the same mode
        self._connection = sqlite3.connect(path, timeout=60, isolation_level=None, check_same_thread=False)
        self._use_journal()
        for setting in ("synchronous = NORMAL", "secure_delete = ON", "foreign_keys = ON"):
            self.run(f"PRAGMA {setting}")
        with self.transaction():
            ((version,),) = self.run("PRAGMA user_version")
            if version > len(migrations):
                raise DataError(f"{path} has format {version}, from a newer bioground; upgrade to read it.")
            for statement in (s for migration in migrations[version:] for s in migration.split(";") if s.strip()):
                self.run(statement)
            self.run(f"PRAGMA user_version = {len(migrations)}")

    def run(self, statement: str, *values: Any) -> list[Any]:
        try:
            with self._lock:
                return self._connection.execute(statement, values).fetchall()
        except sqlite3.DatabaseError as error:
            raise DataError(f"{self._path} cannot be used: {error}.") from None

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self._lock:
            self.run("BEGIN IMMEDIATE")
            try:
                yield
            except BaseException:
                self._connection.rollback()
                raise
            self.run("COMMIT")

    def wipe_deleted(self) -> None:
        """Leave no copy of deleted text in the file or its journal."""
        self.run("VACUUM")
        self.run("PRAGMA wal_checkpoint(TRUNCATE)")

    def _use_journal(self) -> None:
        # SQLite does not wait for this one, when two processes make the file at once.
        for pause in (0.05, 0.2, 1, None):
            try:
                self.run("PRAGMA journal_mode = WAL")
                return
            except DataError as error:
                if pause is None or "locked" not in str(error):
                    raise
                time.sleep(pause)
