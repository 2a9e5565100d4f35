"""Curators' work: what was uploaded, what came of it, and each decision, saved as it is made."""

import secrets
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import orjson
from fastapi import HTTPException

from bioground.database import Database

Json = dict[str, Any]

# A later format adds a step here, and leaves the earlier ones as they are.
_MIGRATIONS = [
    """CREATE TABLE works (
        id TEXT PRIMARY KEY, kind TEXT, name TEXT, created REAL, status TEXT, error TEXT, content BLOB
    );
    CREATE TABLE items (
        work TEXT REFERENCES works ON DELETE CASCADE, position INTEGER, content BLOB, PRIMARY KEY (work, position)
    );
    CREATE TABLE decisions (
        id INTEGER PRIMARY KEY AUTOINCREMENT, work TEXT REFERENCES works ON DELETE CASCADE,
        position INTEGER, made REAL, content BLOB
    );
    CREATE INDEX decisions_of_work ON decisions (work)""",
]
_FIELDS = ("id", "kind", "name", "created", "status", "error")


class Saved:
    def __init__(self, path: Path) -> None:
        self._database = Database(path, _MIGRATIONS)
        self._run, self.transaction = self._database.run, self._database.transaction

    def create(self, kind: str, name: str, status: str, content: object) -> str:
        work = secrets.token_hex(8)
        self._run(
            "INSERT INTO works VALUES (?,?,?,?,?,'',?)", work, kind, name, time.time(), status, orjson.dumps(content)
        )
        return work

    def finish(self, work: str, content: object, items: Iterable[object] = (), error: str = "") -> None:
        with self._database.transaction():
            change = "UPDATE works SET status = ?, error = ?, content = ? WHERE id = ? RETURNING 1"
            if self._run(
                change, "failed" if error else "done", error, orjson.dumps(content), work
            ):  # unless it was deleted
                for position, item in enumerate(items):
                    self._run("INSERT INTO items VALUES (?,?,?)", work, position, orjson.dumps(item))

    def replace(self, work: str, content: object) -> None:
        self._run("UPDATE works SET content = ? WHERE id = ?", orjson.dumps(content), work)

    def listing(self) -> list[Json]:
        decided = "(SELECT count(DISTINCT position) FROM decisions WHERE work = works.id)"
        rows = self._run(f"SELECT {', '.join(_FIELDS)}, {decided} FROM works ORDER BY created DESC")
        return [dict(zip((*_FIELDS, "decisions"), row, strict=True)) for row in rows]

    def get(self, work: str, kind: str | None = None) -> Json:
        rows = self._run(
            f"SELECT {', '.join(_FIELDS)}, content FROM works WHERE id = ? AND kind = coalesce(?, kind)", work, kind
        )
        if not rows:
            raise HTTPException(404, "There is no such saved work; it may have been deleted.")
        return dict(zip(_FIELDS, rows[0], strict=False)) | {"content": orjson.loads(rows[0][-1])}

    def items(self, work: str) -> list[Json]:
        return [
            orjson.loads(row[0])
            for row in self._run("SELECT content FROM items WHERE work = ? ORDER BY position", work)
        ]

    def item(self, work: str, position: int) -> Json:
        if not (
            rows := self._run(
                "SELECT content FROM items WHERE work = ? AND position = ?", work, min(max(position, -1), 2**31)
            )
        ):
            raise HTTPException(404, "There is no such row.")
        return dict(orjson.loads(rows[0][0]))

    def decide(self, work: str, position: int, content: object) -> int:
        values = work, position, time.time(), orjson.dumps(content)
        return int(self._run("INSERT INTO decisions VALUES (NULL,?,?,?,?) RETURNING id", *values)[0][0])

    def decisions(self, work: str) -> dict[int, Json]:
        """The latest for each row, with its id, in the order in which they were made."""
        rows = self._run("SELECT id, position, content FROM decisions WHERE work = ? ORDER BY id", work)
        return {
            position: {"id": number, "position": position, "value": orjson.loads(content)}
            for number, position, content in rows
        }

    def undo(self, work: str, decision: int) -> None:
        self._run("DELETE FROM decisions WHERE work = ? AND id = ?", work, min(max(decision, -1), 2**62))

    def delete(self, work: str) -> None:
        self._run("DELETE FROM works WHERE id = ?", work)
        self._database.wipe_deleted()
