"""GA4GH Phenopackets: reads v1 and v2, writes v2."""

import datetime
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain, islice
from typing import Any, BinaryIO

import orjson

from bioground.decoding import printable
from bioground.files.case import Case
from bioground.files.tables import Row
from bioground.results import Sex, Term

Message = Mapping[str, Any]

_SEX_NUMBERS = {"0": "", "1": "female", "2": "male", "3": ""}  # protobuf may write an enum as its number


def recognises(record: Message) -> bool:
    """Whether this is a Phenopacket, a Family or a Cohort."""
    return (
        any(key in record for key in ("phenotypicFeatures", "phenotypic_features"))
        or isinstance(record.get("proband"), dict)
        or isinstance(record.get("members"), list)
        or (isinstance(record.get("subject"), dict) and any(key in record for key in ("metaData", "meta_data")))
    )


def read_cases(row: Row, default_id: str) -> list[Case]:
    try:
        return list(_cases(row.cells, default_id))
    except (AttributeError, TypeError, KeyError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else "a field holds the wrong kind of value"
        raise row.error(f"this is not a valid phenopacket: {cause}") from None


def _cases(message: Message, default_id: str) -> Iterator[Case]:
    if "members" in message:
        for number, member in enumerate(message["members"], 1):
            yield _case(member, f"{default_id}:{number}")
    elif "proband" in message:
        case = _case(message["proband"], default_id)
        relatives = len(message.get("relatives", ()))
        yield replace(
            case, problems=(f"Only the proband is used, not the {relatives} relatives.",) if relatives else ()
        )
    else:
        yield _case(message, default_id)


def _field(message: Message, name: str, default: Any = None) -> Any:
    """Protobuf's JSON may spell a field in either style."""
    first, *rest = name.split("_")
    return message.get(first + "".join(map(str.title, rest))) or message.get(name) or default


def _case(packet: Message, default_id: str) -> Case:
    terms: dict[bool, list[str]] = {False: [], True: []}
    for feature in _field(packet, "phenotypic_features", ()):
        flag = str(feature.get("excluded") or feature.get("negated") or False).lower()
        terms[{"true": True, "1": True, "false": False, "0": False}[flag]].append(printable(feature["type"]["id"]))
    subject = _field(packet, "subject", {})
    sex = str(subject.get("sex") or "")
    return Case(
        id=printable(packet.get("id") or subject.get("id") or default_id),
        hpo_ids=tuple(terms[False]),
        excluded_hpo_ids=tuple(terms[True]),
        sex=_SEX_NUMBERS.get(sex, sex),
        causal_genes=tuple(dict.fromkeys(_causal_genes(packet))),
    )


def _causal_genes(packet: Message) -> Iterator[str]:
    genes = list(_field(packet, "genes", ()))  # v1
    for interpretation in _field(packet, "interpretations", ()):
        if _field(interpretation, "progress_status") in ("UNSOLVED", "IN_PROGRESS"):
            continue
        for call in _field(_field(interpretation, "diagnosis", {}), "genomic_interpretations", ()):
            if _field(call, "interpretation_status") not in ("REJECTED", "CANDIDATE"):
                variant = _field(_field(call, "variant_interpretation", {}), "variation_descriptor", {})
                genes.append(_field(call, "gene") or _field(variant, "gene_context", {}))
    names = (gene.get("symbol") or _field(gene, "value_id") or gene.get("id") for gene in genes)
    return (printable(name) for name in names if name)


def phenopacket(case_id: str, terms: Iterable[Term], hpo_version: str, sex: Sex | None = None) -> dict[str, Any]:
    """A v2 Phenopacket. The standard cannot say that a finding is uncertain, so those are left out."""
    return {
        "id": case_id,
        "subject": {"id": case_id, **({"sex": sex.upper()} if sex else {})},
        "phenotypicFeatures": [
            {
                "type": {"id": term.hpo_id, "label": term.label},
                **({"excluded": True} if term.status == "excluded" else {}),
            }
            for term in terms
            if term.status != "uncertain"
        ],
        "metaData": {
            "created": datetime.datetime.now(datetime.UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
            "createdBy": "bioground",
            "phenopacketSchemaVersion": "2.0",
            "resources": [
                {
                    "id": "hp",
                    "name": "Human Phenotype Ontology",
                    "url": "http://purl.obolibrary.org/obo/hp.owl",
                    "version": hpo_version,
                    "namespacePrefix": "HP",
                    "iriPrefix": "http://purl.obolibrary.org/obo/HP_",
                }
            ],
        },
    }


def write(packets: Iterable[dict[str, Any]], file: BinaryIO) -> None:
    """One phenopacket as it is; several as a Cohort."""
    rest = iter(packets)
    first = list(islice(rest, 2))
    if len(first) == 1:
        file.write(orjson.dumps(first[0], option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE))
        return
    file.write(b'{"id": "cohort", "metaData": %b, "members": [' % orjson.dumps(first[0]["metaData"]))
    for number, packet in enumerate(chain(first, rest)):
        file.write((b",\n" if number else b"\n") + orjson.dumps(packet, option=orjson.OPT_INDENT_2))
    file.write(b"\n]}\n")
