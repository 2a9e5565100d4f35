"""`bioground rank`."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, BinaryIO, Literal

import typer

from bioground import api
from bioground.cli import options, terminal
from bioground.cli.cohort import Cohort, Jobs, Scheduler
from bioground.cli.model_options import with_model
from bioground.cli.running import given_cases, warn, with_progress
from bioground.decoding import printable
from bioground.errors import InputError
from bioground.files import layouts
from bioground.files.case import Case, read_sex
from bioground.files.case_report import write_case_report
from bioground.files.cases import case_schema
from bioground.files.gene_lists import read_gene_names
from bioground.files.output import Output, Writer
from bioground.files.parquet import write_parquet
from bioground.files.writers import common_writers, write_delimited
from bioground.reference import load_reference
from bioground.results import Ranking

if TYPE_CHECKING:
    from bioground.models.model import Model


@with_model
def rank(
    inputs: options.Inputs = None,
    text: Annotated[str | None, typer.Option(metavar="NOTE", help="A note, given here instead of in a file.")] = None,
    hpo_ids: Annotated[
        list[str] | None,
        typer.Option("--hpo-ids", metavar="TERMS", help="The patient's HPO ids or term names."),
    ] = None,
    excluded: Annotated[
        list[str] | None,
        typer.Option("--excluded", metavar="TERMS", help="Findings that the patient lacks."),
    ] = None,
    sex: Annotated[str | None, typer.Option(metavar="F|M", help="The sex of cases that do not say.")] = None,
    top: Annotated[int, typer.Option(metavar="N", help="How many to list; 0 lists all.")] = 10,
    by: Annotated[Literal["gene", "disease"], typer.Option(metavar="WHAT", help="gene or disease.")] = "gene",
    inheritance: Annotated[
        list[str] | None,
        typer.Option(metavar="MODE", help="Keep diseases with this mode: AD, AR, XL, XLD, XLR, YL or MT."),
    ] = None,
    candidates: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Rank only the genes in this list, panel, table or annotated VCF."),
    ] = None,
    solved: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="Learn from solved cases: a table, or phenopackets.")
    ] = None,
    fast: options.Fast = False,
    jobs: Jobs = 1,
    scheduler: Scheduler = None,
    offline: options.Offline = False,
    format: Annotated[str | None, options.format_option(", parquet, phen2gene")] = None,
    output: options.Target = None,
    verbose: options.Verbose = False,
    id_column: options.IdColumn = None,
    text_column: options.TextColumn = None,
    hpo_ids_column: Annotated[str | None, options.column_option("the present terms")] = None,
    excluded_column: Annotated[str | None, options.column_option("the excluded terms")] = None,
    sex_column: Annotated[str | None, options.column_option("the sex")] = None,
    sheet: options.Sheet = None,
    hpo: options.Hpo = None,
    hgnc: options.Hgnc = None,
    model: "Model | None" = None,
) -> None:
    """Rank candidate genes from notes, HPO terms, phenopackets or a table of cases.

    Example: bioground rank --hpo-ids "HP:0001166, Ectopia lentis, Aortic root aneurysm"
    """
    reference = load_reference(hpo, hgnc)
    typed = None
    if text is not None or hpo_ids is not None:
        typed = Case(text=printable(text or ""), hpo_ids=[printable(terms) for terms in hpo_ids or ()])
    columns = {
        "hpo_ids": hpo_ids_column,
        "text": text_column,
        "id": id_column,
        "excluded": excluded_column,
        "sex": sex_column,
    }
    with given_cases(inputs, typed, case_schema(columns, sheet)) as cases:
        if excluded and len(cases) > 1:
            raise InputError("--excluded describes one patient; for several, add an `excluded_hpo_ids` column")
        layout = layouts.DISEASES if by == "disease" else layouts.GENES
        writers: dict[str, Writer[Ranking]] = {
            "table": terminal.show_rankings,
            **common_writers(layout),
            "parquet": partial(write_parquet, layout),
            "html": partial(write_case_report, (case.text for case in cases)),
            "phen2gene": _write_phen2gene,
        }
        destination = Output(writers, format, output, [*(inputs or ()), candidates, *(solved or ())])
        completed = _completed(cases, sex, [printable(terms) for terms in excluded or ()])
        chosen: dict[str, Any] = {
            "top": top,
            "by": by,
            "inheritance": tuple(inheritance or ()),
            "candidates": tuple(read_gene_names(candidates)) if candidates else None,
            "solved": tuple(_read_solved(solved)) if solved else None,
            "fast": fast,
        }
        cohort = Cohort(len(cases), destination, jobs, scheduler, hpo, hgnc)
        if cohort.runs_in_chunks(bool(model)):
            cohort.run("rank", completed, chosen)
            return
        results = api.rank_many(completed, model=model, reference=reference, **chosen)
        destination.write(
            with_progress(results, "Ranking cases", len(cases), destination.on_terminal, 2 if model else 1000)
        )


def _completed(cases: Iterable[Case], sex: str | None, excluded: list[str]) -> Iterable[Case]:
    if not sex and not excluded:
        return cases
    if read_sex(sex or "")[1]:
        raise InputError(f"--sex is female or male, not {sex!r}")
    return (replace(c, sex=c.sex or sex or "", excluded_hpo_ids=[*c.excluded_hpo_ids, *excluded]) for c in cases)


def _read_solved(paths: list[Path]) -> Iterator[Case]:
    for path in paths:
        cases = api.read_cases(path)
        if not any(case.causal_genes for case in cases):
            raise InputError("no case names its gene; solved cases need a `gene` column, or a diagnosis", path)
        yield from cases


def _write_phen2gene(results: Iterable[Ranking], file: BinaryIO) -> None:
    def warned(result: Ranking) -> Ranking:
        warn(result.id, result.problems)
        return result

    rest = map(warned, results)
    first = list(islice(rest, 2))
    write_delimited(layouts.PHEN2GENE if len(first) == 1 else layouts.PHEN2GENE_COHORT, "\t", chain(first, rest), file)
