"""`bioground phenotype`."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Annotated, Any, BinaryIO

import typer

from bioground import api
from bioground.cli import options, terminal
from bioground.cli.running import warn
from bioground.files import layouts, phenopackets
from bioground.files.output import Output, Writer
from bioground.files.writers import common_writers
from bioground.reference import Reference, load_reference
from bioground.results import Participant, Term


def phenotype(
    records: Annotated[list[str], typer.Argument(metavar="RECORDS", help="A REDCap export, or a table of answers.")],
    mapping: Annotated[Path, typer.Option(metavar="FILE", help="What `map` wrote, with any corrections.")],
    include_review: Annotated[
        bool, typer.Option("--include-review", help="Also use the rows that are still marked review.")
    ] = False,
    fast: options.Fast = False,
    offline: options.Offline = False,
    format: Annotated[str | None, options.format_option(", phenopacket")] = None,
    output: options.Target = None,
    id_column: options.IdColumn = None,
    sheet: options.Sheet = None,
    hpo: options.Hpo = None,
    hgnc: options.Hgnc = None,
) -> None:
    """Turn participants' answers into present and excluded HPO terms.

    Example: bioground phenotype export.csv --mapping mapping.xlsx -o participants.tsv
    """
    reference = load_reference(hpo, hgnc)
    writers: dict[str, Writer[Participant]] = {
        "table": terminal.show_participants,
        **common_writers(layouts.PARTICIPANTS),
        "phenopacket": partial(_write_phenopackets, reference),
    }
    destination = Output(writers, format, output, [*records, mapping])
    destination.write(
        api.phenotype(
            *records,
            mapping=mapping,
            include_review=include_review,
            id_column=id_column,
            sheet=sheet,
            fast=fast,
            reference=reference,
        )
    )


def _write_phenopackets(reference: Reference, results: Iterable[Participant], file: BinaryIO) -> None:
    def packet(result: Participant) -> dict[str, Any]:
        labels = {answer.hpo_id: answer.label for answer in result.answers}
        terms = [Term(hpo_id, labels[hpo_id], "present") for hpo_id in result.hpo_ids]
        terms += [Term(hpo_id, labels[hpo_id], "excluded") for hpo_id in result.excluded_hpo_ids]
        left_out = "; ".join(labels[hpo_id] for hpo_id in result.uncertain_hpo_ids)
        warn(
            result.id,
            [*result.problems, *[f"Uncertain findings are not in the phenopacket: {left_out}."] * bool(left_out)],
        )
        return phenopackets.phenopacket(result.id, terms, reference.ontology.version, result.sex)

    phenopackets.write(map(packet, results), file)
