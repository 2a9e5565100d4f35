"""Tells whether an id has come before, in constant memory."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager


@contextmanager
def repeats() -> Iterator[Callable[[str], bool]]:
    # With no name, SQLite keeps a small cache, and the rest in a private file that it deletes.
    with closing(sqlite3.connect("", check_same_thread=False)) as seen:
        seen.execute("CREATE TABLE ids (id BLOB PRIMARY KEY) WITHOUT ROWID")

        def is_repeat(name: str) -> bool:
            key = name.encode(errors="surrogatepass")
            return not seen.execute("INSERT OR IGNORE INTO ids VALUES (?)", [key]).rowcount

        yield is_repeat
