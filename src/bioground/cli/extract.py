"""`bioground extract`."""

from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any, BinaryIO

import typer

from bioground import api
from bioground.cli import options, terminal
from bioground.cli.cohort import Cohort, Jobs, Scheduler
from bioground.cli.model_options import with_model
from bioground.cli.running import given_cases, warn, with_progress
from bioground.decoding import printable
from bioground.files import layouts, phenopackets
from bioground.files.case import Case
from bioground.files.case_report import write_case_report
from bioground.files.cases import note_schema
from bioground.files.output import Output, Writer
from bioground.files.parquet import write_parquet
from bioground.files.writers import common_writers
from bioground.phenotypes import findings
from bioground.reference import Reference, load_reference
from bioground.results import Extraction

if TYPE_CHECKING:
    from bioground.models.model import Model


@with_model
def extract(
    inputs: options.Inputs = None,
    text: Annotated[str | None, typer.Option(metavar="NOTE", help="A note, given here instead of in a file.")] = None,
    nested: Annotated[bool, typer.Option("--nested", help="Also report mentions that lie inside others.")] = False,
    fast: options.Fast = False,
    min_confidence: Annotated[
        float | None, typer.Option(metavar="P", help="Keep mentions this sure, from 0 to 1. Lower finds more.")
    ] = None,
    jobs: Jobs = 1,
    scheduler: Scheduler = None,
    offline: options.Offline = False,
    format: Annotated[str | None, options.format_option(", parquet, phenopacket")] = None,
    output: options.Target = None,
    id_column: options.IdColumn = None,
    text_column: options.TextColumn = None,
    sheet: options.Sheet = None,
    hpo: options.Hpo = None,
    hgnc: options.Hgnc = None,
    model: "Model | None" = None,
) -> None:
    """Find the phenotypes in clinical notes.

    Example: bioground extract --text "Her ears were low set. No seizures."
    """
    reference = load_reference(hpo, hgnc)
    typed = None if text is None else Case(text=printable(text))
    with given_cases(inputs, typed, note_schema({"id": id_column, "text": text_column}, sheet)) as cases:
        writers: dict[str, Writer[Extraction]] = {
            "table": terminal.show_extractions,
            **common_writers(layouts.MENTIONS),
            "parquet": partial(write_parquet, layouts.MENTIONS),
            "html": partial(write_case_report, (case.text for case in cases)),
            "phenopacket": partial(_write_phenopackets, reference),
        }
        destination = Output(writers, format, output, inputs)
        chosen: dict[str, Any] = {"nested": nested, "fast": fast, "min_confidence": min_confidence}
        cohort = Cohort(len(cases), destination, jobs, scheduler, hpo, hgnc)
        if cohort.runs_in_chunks(bool(model)):
            cohort.run("extract", cases, chosen)
            return
        results = api.extract_many(cases, model=model, reference=reference, **chosen)
        destination.write(
            with_progress(results, "Reading notes", len(cases), destination.on_terminal, 2 if model else 1000)
        )


def _write_phenopackets(reference: Reference, results: Iterable[Extraction], file: BinaryIO) -> None:
    def packet(result: Extraction) -> dict[str, Any]:
        ontology, problems = reference.ontology, list(result.problems)
        found = findings.consistent(ontology, findings.from_mentions(ontology, result.mentions, problems), problems)
        left_out = [m.label for m in result.mentions if m.subject == "family"]
        left_out += [ontology.labels[term] for term, status in found.items() if status == "uncertain"]
        if left_out:
            problems.append(
                f"Uncertain findings and those of relatives are not in the phenopacket: {'; '.join(left_out)}."
            )
        warn(result.id, problems)
        return phenopackets.phenopacket(result.id, findings.as_terms(ontology, found), ontology.version)

    phenopackets.write(map(packet, results), file)
