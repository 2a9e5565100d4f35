"""Routes for jobs, saved work and finished studies."""

import hashlib
import io
import threading
from contextlib import suppress

from fastapi import APIRouter, HTTPException, Response

from bioground.bench.run_folder import RunFolder
from bioground.errors import InputError
from bioground.web.context import Shared, as_json
from bioground.web.guard import MOST_BYTES
from bioground.web.saved import Json

router = APIRouter(tags=["Jobs, saved work and studies"])

_PLOTTING = threading.Lock()  # matplotlib's settings are global
_REPORT_POLICY = "sandbox allow-same-origin; default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'self'"


@router.get("/about")
def about(context: Shared) -> Response:
    """The data releases, the model and the upload limit."""
    model = context.model
    return as_json({"releases": context.reference.releases, "model": model and model.name, "most_bytes": MOST_BYTES})


@router.get("/jobs/{work}")
def job(work: str, context: Shared) -> Json:
    """A job's `status` (running, done or failed), and how many of its `total` items are `done`."""
    return context.job(work)


@router.get("/work")
def list_work(context: Shared) -> list[Json]:
    """All saved work, the newest first."""
    running = set(context.running)
    return [context.as_it_stands(facts, facts["id"] in running) for facts in context.saved.listing()]


@router.delete("/work/{work}", status_code=204)
def delete_work(work: str, context: Shared) -> None:
    """Delete saved work with its decisions, or stop a job."""
    context.running.pop(work, None)
    context.saved.delete(work)


@router.get("/work/{work}/decisions")
def list_decisions(work: str, context: Shared) -> Response:
    """The latest decision on each row."""
    return as_json(list(context.saved.decisions(work).values()))


@router.delete("/work/{work}/decisions/{decision}", status_code=204)
def undo(work: str, decision: int, context: Shared) -> None:
    """Take a decision back; the one before it then holds."""
    context.saved.undo(work, decision)


def _runs(context: Shared) -> dict[str, RunFolder]:
    """By a hash, so that no request names a path."""
    files = sorted(path for depth in ("", "*/", "*/*/") for path in context.studies.glob(f"{depth}run.json"))
    runs = (RunFolder(path.parent) for path in files)
    return {hashlib.sha256(bytes(run.path)).hexdigest()[:16]: run for run in runs if run.verdicts_file.exists()}


@router.get("/studies")
def list_studies(context: Shared) -> list[Json]:
    """The finished runs in the folder that was named at start."""
    found = []
    for key, run in _runs(context).items():
        with suppress(InputError, KeyError):  # another program's run.json
            facts = run.facts()
            name = str(run.path.relative_to(context.studies))
            found.append(
                {
                    "id": key,
                    "name": name,
                    "task": facts["task"],
                    "started": facts["started"],
                    "models": facts["factors"].get("model", []),
                }
            )
    return found


@router.get("/studies/{study}/report")
def study_report(study: str, context: Shared) -> Response:
    """A run's report, as HTML."""
    from bioground.bench import report, summary, verdicts

    if not (run := _runs(context).get(study)):
        raise HTTPException(404, "There is no such study.")
    table = verdicts.read_verdicts([run.path])
    with _PLOTTING:
        report.write_report(table, summary.all_tables(table, table.factors, {}), page := io.BytesIO())
    return Response(page.getvalue(), media_type="text/html", headers={"content-security-policy": _REPORT_POLICY})
