"""What the routes share: the data, the model, saved work, and jobs that are running."""

import io
import re
import shutil
import tempfile
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import orjson
from fastapi import Depends, HTTPException, Request, Response, UploadFile

from bioground import api, progress
from bioground.errors import BiogroundError, InputError
from bioground.files.output import Writer
from bioground.home import data_folder
from bioground.reference import Reference
from bioground.web.saved import Json, Saved

if TYPE_CHECKING:
    from bioground.models.model import Model

T = TypeVar("T")


@dataclass
class Context:
    reference: Reference
    fast: bool
    model: "Model | None"
    studies: Path
    saved: Saved
    running: dict[str, int] = field(default_factory=dict)  # how many items each job has done

    @classmethod
    def open(cls, reference: Reference, fast: bool, model: "Model | None", studies: Path) -> "Context":
        """All that is slow happens here, and not in a user's first request."""
        if model:
            model.check()
        api.rank(text="Ataxia.", fast=fast, reference=reference)
        api.term("ataxia", reference=reference)
        api.map_question("Unsteady", fast=fast, reference=reference)
        return cls(reference, fast, model, studies, Saved(data_folder() / "work.sqlite"))

    def start(self, kind: str, name: str, total: int, work: Callable[[Json], Iterable[object]]) -> Json:
        """Run a job. `work` yields its items, and may add to the content that it is given."""
        content: Json = {"total": total}
        job = self.saved.create(kind, name, "running", content)
        self.running[job] = 0

        def run() -> None:
            items = []
            try:
                for item in work(content):
                    if job not in self.running:  # it was deleted
                        return
                    items.append(item)
                    self.running[job] = len(items)
                self.saved.finish(job, content, items)
            except Exception as error:
                if not isinstance(error, BiogroundError):
                    progress.log.exception(f"A job failed: {error!r}")
                self.saved.finish(job, content, error=str(error) or type(error).__name__)
            finally:
                self.running.pop(job, None)

        threading.Thread(target=run, daemon=True).start()
        return self.job(job)

    def job(self, work: str) -> Json:
        done = self.running.get(work)
        facts = self.saved.get(work)
        total = facts.pop("content").get("total", 0)
        return self.as_it_stands(facts, done is not None) | {"total": total, "done": total if done is None else done}

    @staticmethod
    def as_it_stands(facts: Json, is_running: bool) -> Json:
        if facts["status"] == "running" and not is_running:
            return facts | {"status": "failed", "error": "The server stopped before this was done. Upload it again."}
        return facts

    def finished(self, work: str, kind: str) -> Json:
        if (facts := self.saved.get(work, kind))["status"] != "done":
            raise HTTPException(409, "This is not finished.")
        return facts


async def _context_of(request: Request) -> Context:
    return request.app.state.context  # type: ignore[no-any-return]


Shared = Annotated[Context, Depends(_context_of)]


def as_json(content: object, status: int = 200) -> Response:
    return Response(orjson.dumps(content), status, media_type="application/json")


def as_download(writer: Writer[T], results: Iterable[T], name: str) -> Response:
    writer(results, content := io.BytesIO())
    plain_name = re.sub("[^A-Za-z0-9._-]", "_", name)
    headers = {"content-disposition": f'attachment; filename="{plain_name}"'}
    return Response(content.getvalue(), media_type="application/octet-stream", headers=headers)


@contextmanager
def uploaded(files: Sequence[UploadFile]) -> Iterator[list[Path]]:
    """The files in a private folder, which errors do not name. Of a file's name only its last part is used."""
    with tempfile.TemporaryDirectory(prefix="bioground-") as folder:
        paths = []
        for file in files:
            name = (
                re.sub(r"[^\w .()-]", "_", re.split(r"[/\\]", file.filename or "")[-1])[-60:].lstrip(". ") or "upload"
            )
            paths.append(path := Path(folder, name))
            if path.exists():
                raise InputError("two files have this name", name)
            with path.open("wb") as target:
                shutil.copyfileobj(file.file, target)
        try:
            yield paths
        except InputError as error:
            raise InputError(without_folder(str(error), paths)) from None


def without_folder(message: str, paths: Sequence[Path]) -> str:
    return message.replace(str(paths[0]).removesuffix(paths[0].name), "") if paths else message
