"""Writes mappings as SSSOM/TSV."""

import csv
import json
import re
import uuid
from collections.abc import Iterable
from typing import BinaryIO
from urllib.parse import quote

from bioground.files.formulas import guard
from bioground.files.output import as_text
from bioground.results import Mapping
from bioground.version import __version__

_PREDICATES = {
    "exact": "exactMatch",
    "close": "closeMatch",
    "broader": "broadMatch",
    "narrower": "narrowMatch",
    "related": "relatedMatch",
}
_COLUMNS = (
    *("subject_id", "subject_label", "predicate_id", "object_id", "object_label", "mapping_justification"),
    *("object_source", "confidence", "comment"),
)


def write_sssom(mappings: Iterable[Mapping], file: BinaryIO) -> None:
    mappings = list(mappings)
    # Named after its questions, so that the same survey gets the same ids.
    survey = uuid.uuid5(uuid.NAMESPACE_URL, json.dumps([(m.id, m.question) for m in mappings]))
    address = f"https://w3id.org/sssom/mappings/{survey}"
    header = [
        "curie_map:",
        "  HP: http://purl.obolibrary.org/obo/HP_",
        "  obo: http://purl.obolibrary.org/obo/",
        f"  survey: {address}/",
        f"mapping_set_id: {address}",
        "license: https://w3id.org/sssom/license/unspecified",
        "mapping_tool: bioground",
        f"mapping_tool_version: {json.dumps(__version__)}",
        *(f"object_source_version: {json.dumps(mapping.releases.hpo)}" for mapping in mappings[:1]),
    ]
    with as_text(file) as text:
        text.writelines(f"#{line}\n" for line in header)
        table = csv.writer(text, delimiter="\t", lineterminator="\n")
        table.writerow(_COLUMNS)
        table.writerows([guard(" ".join(cell.split())) for cell in _row(mapping)] for mapping in mappings)


def _row(mapping: Mapping) -> list[str]:
    # That a relative has a finding is not that finding.
    predicate = "relatedMatch" if mapping.subject == "family" else _PREDICATES[mapping.relation or "exact"]
    notes = [f"{mapping.status}:", mapping.reason, *mapping.problems]
    return [
        "survey:" + re.sub("~", "%7E", quote(mapping.id, safe="")),
        mapping.question,
        f"skos:{predicate if mapping.hpo_id else 'exactMatch'}",
        mapping.hpo_id or "sssom:NoTermFound",
        mapping.label or "",
        "semapv:ManualMappingCuration" if mapping.source == "curator" else "semapv:CompositeMatching",
        "obo:hp.owl",
        str(mapping.confidence if mapping.status != "no_match" else round(1 - mapping.confidence, 3)),
        " ".join(notes),
    ]
