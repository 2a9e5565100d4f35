"""Downloads a release, checks it, and only then makes it the current one."""

import datetime
import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from bioground import progress
from bioground.atomic import replacing
from bioground.errors import DataError, InputError
from bioground.reference import sources
from bioground.reference.annotations import Annotations, compile_annotations
from bioground.reference.download import download
from bioground.reference.hgnc import Hgnc, compile_hgnc
from bioground.reference.ontology import Ontology, compile_ontology

HPO_RELEASES = "https://github.com/obophenotype/human-phenotype-ontology/releases"
HGNC_TABLE = "https://storage.googleapis.com/public-download-files/hgnc/tsv/tsv/hgnc_complete_set.txt"

# Under half of what releases of 2025 hold. Less than this means that a file lost its end.
_FEWEST = {"terms": 9_000, "diseases": 6_000, "genes": 2_500, "gene symbols": 20_000}


def update_hpo(release: str | None = None, address: str = HPO_RELEASES) -> str:
    """Switch to the HPO release of that date, or to the newest, and return its version."""
    if release is not None:
        release = None if release == "latest" else release.removeprefix("v")
    if release is not None and not re.fullmatch(r"\d{4}-\d{2}-\d{2}", release):
        raise InputError(f"{release!r} is not a release; give its date, such as 2025-01-16")
    folder_address = address.rstrip("/") + (f"/download/v{release}" if release else "/latest/download")
    names = sources.ONTOLOGY_FILE, sources.DISEASES_FILE, sources.GENES_FILES[0]
    with _staging("hpo") as staging:
        folder = staging / "release"
        folder.mkdir()
        for name in names:
            download(f"{folder_address}/{name}", folder / name)
        with progress.step("Checking the release"):
            ontology = Ontology(compile_ontology(folder / names[0]))
            annotations = Annotations(compile_annotations(folder / names[1], folder / names[2], ontology))
        _check_hpo(ontology, annotations, release)
        _make_current("hpo", folder, ontology.version)
    return ontology.version


def update_hgnc(address: str = HGNC_TABLE) -> str:
    """Switch to today's HGNC table, and return today's date, which stands in for its version."""
    today = datetime.date.today().isoformat()
    with _staging("hgnc") as staging:
        table = staging / "hgnc_complete_set.txt"
        download(address, table)
        _check_size("gene symbols", len(Hgnc(compile_hgnc(table)).symbols))
        _make_current("hgnc", table, today)
    return today


def reset() -> None:
    """Go back to the data that was installed. Downloaded releases stay on disk."""
    for kind in ("hpo", "hgnc"):
        (sources.downloads_folder(kind) / "current").unlink(missing_ok=True)


def _check_hpo(ontology: Ontology, annotations: Annotations, wanted: str | None) -> None:
    try:
        dates = [datetime.date.fromisoformat(v) for v in (ontology.version, annotations.version, wanted) if v]
    except ValueError:
        raise DataError("Its files do not state the date of their release.") from None
    # The files of one release are sometimes built a few days apart.
    if (max(dates) - min(dates)).days > 14:
        raise DataError(
            f"hp.obo is of {dates[0]} and phenotype.hpoa of {dates[1]}, which is not the release asked for."
        )
    _check_size("terms", len(ontology))
    _check_size("diseases", len(annotations.disease_ids))
    _check_size("genes", len(annotations.gene_symbols))


def _check_size(what: str, count: int) -> None:
    if count < _FEWEST[what]:
        raise DataError(f"It holds only {count:,} {what}, so it is incomplete.")


@contextmanager
def _staging(kind: Literal["hpo", "hgnc"]) -> Iterator[Path]:
    home = sources.downloads_folder(kind)
    home.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=home, prefix=".download-") as folder:
        try:
            yield Path(folder)
        except (DataError, InputError) as error:
            cause = re.sub(re.escape(folder + os.sep) + r"(release.)?", "", str(error)).rstrip(".")
            raise DataError(f"The update failed, and the data in use is unchanged. {cause}.") from None


def _make_current(kind: Literal["hpo", "hgnc"], checked: Path, version: str) -> None:
    # A new name each time, so that the release in use stays whole until the pointer has moved.
    home = sources.downloads_folder(kind)
    same_version = list(home.glob(f"{version}_*"))
    name = f"{version}_{os.urandom(3).hex()}"
    checked.rename(home / name)
    with replacing(home / "current") as pointer:
        pointer.write(name.encode())
    for old in same_version:
        if old.is_dir():
            shutil.rmtree(old, ignore_errors=True)
        else:
            old.unlink(missing_ok=True)
