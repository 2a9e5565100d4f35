"""Fetches open-access full text from Europe PMC, once."""

import json
import os
import re
import tempfile
import time
from pathlib import Path
from urllib.parse import quote, unquote, urlencode

from bioground.errors import DataError, InputError
from bioground.home import data_folder
from bioground.reference.download import download

_SERVICE = "https://www.ebi.ac.uk/europepmc/webservices/rest"
_IDS = {
    "pmcid": r"(?:pmcid:?\s*|https?://\S+/)?(PMC\d+)/?",
    "pmid": r"(?:pmid:?\s*|https?://pubmed\.ncbi\.nlm\.nih\.gov/)?(\d{1,9})/?",
    "doi": r"(?:doi:?\s*|https?://(?:dx\.)?doi\.org/)?(10\.\d{4,9}/\S+)",
}
_CLOSED = "its full text is not open access in Europe PMC; give its PDF instead"


def paper_id(text: str) -> str | None:
    """A PMCID, PMID or DOI in its bare form."""
    for kind, pattern in _IDS.items():
        if found := re.fullmatch(pattern, unquote(text.strip()), re.IGNORECASE):
            return found[1].upper() if kind == "pmcid" else found[1]
    return None


def ids_in_ris(text: str) -> list[str]:
    """The best id of each record, or else its title, so that it is reported and not lost."""
    ids = []
    for record in re.split(r"(?m)^ER  -", text):
        if fields := re.findall(r"(?m)^([A-Z][A-Z0-9])  - (.*)", record):
            # Other databases keep their own numbers in AN.
            is_pubmed = bool(re.search("pubmed|medline|NLM", record, re.IGNORECASE))
            found = [
                paper_id(value)
                for tag, value in fields
                if tag in ("C2", "DO", "UR", "L2", "M3") or (tag == "AN" and is_pubmed)
            ]
            best = min(filter(None, found), key=lambda name: (not name.startswith("PMC"), name.isdigit()), default=None)
            ids.append(
                best or next((value.strip() for tag, value in fields if tag in ("TI", "T1")), "a record with no title")
            )
    return ids


def fetch(name: str) -> Path:
    if not paper_id(name):
        raise InputError("it has no PMID, PMCID or DOI", name)
    path = data_folder() / "papers" / f"{quote(name.lower(), safe='')[:200]}.xml"
    if path.exists():
        return path
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".download-") as folder:
        try:
            pmcid = name if name.startswith("PMC") else _look_up(name, Path(folder, "search"))
            text = _get(f"{pmcid}/fullTextXML", Path(folder, pmcid))
        except DataError as error:
            raise InputError(_CLOSED if "HTTP 404" in str(error) else str(error).rstrip("."), name) from None
        if not re.search(rb"<body[\s>]", content := text.read_bytes()) or b"<article" not in content:
            raise InputError(_CLOSED, name)
        text.replace(path)
    return path


def _look_up(name: str, target: Path) -> str:
    query = f"EXT_ID:{name} SRC:MED" if name.isdigit() else f'DOI:"{name}"'
    try:
        results = json.loads(_get(f"search?{urlencode({'format': 'json', 'query': query})}", target).read_bytes())
        hits = [r for r in results["resultList"]["result"] if name.lower() in (r.get("pmid"), r.get("doi", "").lower())]
    except (ValueError, KeyError, TypeError, AttributeError):
        raise DataError("Europe PMC's answer could not be read") from None
    if not hits:
        raise InputError("Europe PMC does not know this id", name)
    if not (pmcid := next((hit["pmcid"] for hit in hits if re.fullmatch(r"PMC\d+", str(hit.get("pmcid")))), None)):
        raise InputError(_CLOSED, name)
    return str(pmcid)


def _get(path: str, target: Path) -> Path:
    address = os.environ.get("EUROPE_PMC_URL", _SERVICE).rstrip("/")
    for pause in (1, 3, None):
        time.sleep(0.1)  # it allows ten requests a second
        try:
            download(f"{address}/{path}", target)
            break
        except DataError as error:
            if pause is None or not re.search("HTTP (429|50[234])", str(error)):
                raise
            time.sleep(pause)
    return target
