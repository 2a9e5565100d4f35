"""Reads notes and cases from documents, tables and phenopackets."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import groupby

from bioground import progress
from bioground.errors import InputError
from bioground.files import phenopackets
from bioground.files.case import Case
from bioground.files.columns import ID_NAMES, Schema, squeeze
from bioground.files.grids import find_header
from bioground.files.inputs import InputFile, input_files
from bioground.files.json_records import Record
from bioground.files.letters import read_letter
from bioground.files.seen import repeats
from bioground.files.tables import Row, read_table
from bioground.reference.ids import HPO_ID

GENE_NAMES = (
    *("gene", "gene symbol", "symbol", "hgnc symbol", "approved symbol", "hugo symbol", "gene name", "genes"),
    *("gene symbols", "gene.refGene", "gene.refGeneWithVer", "entity name", "hgnc id", "ensembl gene id", "gene id"),
)
SEX_NAMES = ("sex", "gender", "sex at birth", "sex assigned at birth", "biological sex", "patient sex")
_TEXT_NAMES = (
    *("text", "note text", "clinical note", "clinical notes", "clinical text", "note", "notes", "narrative"),
    *("free text", "clinical description", "case description", "description", "clinical summary", "summary"),
    *("report", "letter", "abstract", "content", "body"),
)
_TERM_NAMES = (
    *("hpo_ids", "hpo id", "hpo terms", "hpo term", "hpo codes", "hpo code", "hpo", "hpos", "present hpo ids"),
    *("observed hpo ids", "hpo names", "phenotypes", "phenotype", "terms", "features"),
)
_ABSENT_WORDS = ("excluded", "negated", "absent", "negative")
_CASE_COLUMNS = {
    "id": ID_NAMES,
    "text": _TEXT_NAMES,
    "hpo_ids": _TERM_NAMES,
    "excluded": [
        *(name for word in _ABSENT_WORDS for noun in _TERM_NAMES for name in (f"{word} {noun}", f"{noun} {word}")),
        *_ABSENT_WORDS,
    ],
    "uncertain": ("uncertain hpo ids",),
    "sex": SEX_NAMES,
    "candidates": ("candidate genes", "candidates", "candidate gene"),
    "suggested": ("suggested genes", "suggested gene"),
    "gene": ("causal gene", "causative gene", "diagnosed gene", *GENE_NAMES),
    "status": ("status",),
    "subject": ("subject",),
}
_STATUSES = {
    **dict.fromkeys(("present", "observed", "yes", ""), "hpo_ids"),
    **dict.fromkeys((*_ABSENT_WORDS, "no"), "excluded_hpo_ids"),
    "uncertain": "uncertain_hpo_ids",
}
_FLAGS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def note_schema(chosen: Mapping[str, str | None], sheet: str | None = None) -> Schema:
    return Schema({"id": ID_NAMES, "text": _TEXT_NAMES}, ["text"], chosen, sheet)


def case_schema(chosen: Mapping[str, str | None], sheet: str | None = None) -> Schema:
    return Schema(_CASE_COLUMNS, ["hpo_ids", "text"], chosen, sheet)


class Cases:
    """The cases in some files, read afresh on each pass.

    All are read once at the start, so that a faulty file is refused before any result is written. Among several
    files, a faulty one becomes a case that says so, unless `strict`.
    """

    def __init__(self, files: Sequence[InputFile], schema: Schema, strict: bool = False) -> None:
        self._files, self._schema = files, schema
        self._faults: dict[InputFile, InputError] = {}
        self._count = 0
        for file in files:
            try:
                self._count += sum(1 for _ in self._read(file))
            except InputError as error:
                if strict or len(files) == 1:
                    raise
                self._faults[file] = error
                self._count += 1
        if len(self._faults) == len(files):
            raise self._faults[files[0]]
        for fault in self._faults.values():
            progress.log.warning(str(fault))
        self.unreadable_files = len(self._faults)

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Case]:
        with repeats() as is_repeat:
            for file in self._files:
                if file in self._faults:
                    yield Case(id=file.stem, problems=(str(self._faults[file]),), unreadable=True)
                    continue
                for case in self._read(file):
                    if is_repeat(case.id):
                        note = f"An earlier case also has the id {case.id!r}; this one, in {file.name}, is kept apart."
                        case = replace(case, problems=(*case.problems, note))
                    yield case

    def _read(self, file: InputFile) -> Iterator[Case]:
        reads_terms = "hpo_ids" in self._schema.names
        if _is_document(file, self._schema):
            text, problems = read_letter(file)
            lines = [line for line in map(str.strip, text.splitlines()) if line and not line.startswith("#")]
            if reads_terms and lines and all(HPO_ID.match(line) for line in lines):
                yield Case(id=file.stem, hpo_ids=tuple(lines))
            else:
                yield Case(id=file.stem, text=text, problems=problems)
            return

        def accept(record: Record) -> bool:
            return reads_terms and (phenopackets.recognises(record) or "mentions" in record)

        prefix = f"{file.stem}:" if len(self._files) > 1 else ""
        for count, rows in enumerate(_by_case(read_table(file, self._schema, accept)), 1):
            row = rows[0]
            if file.kind == "json" and reads_terms and phenopackets.recognises(row.cells):
                yield from phenopackets.read_cases(row, f"{prefix}{count}")
                continue
            case_id = row.text("id") or f"{prefix}{count}"
            if file.kind == "json" and reads_terms and "mentions" in row.cells:
                yield _from_findings(Case(id=case_id), _mention_rows(row))
            elif _is_one_finding(row):
                yield _from_findings(_from_row(row, case_id), rows)
            else:
                yield _from_row(row, case_id)


@contextmanager
def open_cases(names: Sequence[str | os.PathLike[str]], schema: Schema, strict: bool = False) -> Iterator[Cases]:
    with input_files(names) as files:
        yield Cases(files, schema, strict)


def _is_document(file: InputFile, schema: Schema) -> bool:
    if file.kind not in ("document", "unknown"):
        return file.kind in ("pdf", "docx")
    if file.head(20).startswith("##fileformat=VCF"):
        raise InputError("this is a VCF, which holds no phenotypes; give it to `rank --candidates`", file.name)
    if file.kind == "unknown" and file.suffix in (".xml", ".html", ".htm", ".yaml", ".yml", ".obo"):
        raise InputError(f"{file.suffix} files are not read; save it as plain text, a table or JSON", file.name)
    # Excel saves tables as .txt too, and reading one as a single note would mix its patients.
    if schema.fit(find_header(file, schema.fit)[1]) > 1:
        return False
    first_line = next(iter(file.head(200).strip().splitlines()), "")
    return file.kind == "document" or ":" in first_line or not schema.fit([first_line])


def _from_row(row: Row, case_id: str) -> Case:
    if row.headers.keys() <= {"id", "text"}:
        return Case(id=case_id, text=row.raw("text"))
    return Case(
        id=case_id,
        text=row.raw("text"),
        hpo_ids=row.items("hpo_ids"),
        excluded_hpo_ids=row.items("excluded"),
        uncertain_hpo_ids=row.items("uncertain"),
        sex="".join(row.items("sex")),
        candidate_genes=row.items("candidates"),
        suggested_genes=row.items("suggested"),
        causal_genes=row.items("gene"),
    )


def _is_one_finding(row: Row) -> bool:
    """Whether the table has a row for each finding, as `extract` writes it, instead of one for each case."""
    return "hpo_ids" in row.headers and squeeze(row.headers["hpo_ids"]) in ("hpoid", "hpoterm", "hpocode")


def _by_case(rows: Iterable[Row]) -> Iterator[list[Row]]:
    def key(row: Row) -> str | int:
        return (row.text("id") if _is_one_finding(row) else "") or row.number

    return (list(group) for _, group in groupby(rows, key))


def _mention_rows(row: Row) -> list[Row]:
    mentions = row.cells["mentions"]
    if not isinstance(mentions, list) or not all(isinstance(m, dict) and "hpo_id" in m for m in mentions):
        raise row.error("`mentions` must be a list of objects with `hpo_id`, as `extract` writes it")
    headers = {"hpo_ids": "hpo_id", "status": "status", "subject": "subject"}
    return [Row(row.file, row.number, mention, headers) for mention in mentions]


def _from_findings(case: Case, rows: Sequence[Row]) -> Case:
    terms: dict[str, list[str]] = {field: [] for field in _STATUSES.values()}
    relatives: list[str] = []
    for row in rows:
        status = row.text("status").lower()
        if status not in _STATUSES:
            raise row.error(f"the status {status!r} is not present, excluded or uncertain")
        if (flag := _FLAGS.get(" ".join(row.items("excluded")).lower())) is None:
            terms["excluded_hpo_ids"] += row.items("excluded")
        if row.text("subject").lower() == "family":
            relatives += row.items("hpo_ids")
        else:
            terms["excluded_hpo_ids" if flag else _STATUSES[status]] += row.items("hpo_ids")
    return (
        replace(
            case,
            text="" if "status" in rows[0].headers else case.text,  # beside a status, `text` is only the matched words
            hpo_ids=tuple(terms["hpo_ids"]),
            excluded_hpo_ids=tuple(terms["excluded_hpo_ids"]),
            uncertain_hpo_ids=tuple(terms["uncertain_hpo_ids"]),
            problems=(f"Findings of relatives are not used: {', '.join(relatives)}.",) if relatives else (),
        )
        if rows
        else case
    )
