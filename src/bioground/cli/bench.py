"""`bioground bench`."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any, BinaryIO

import typer

from bioground.cli import bench_grade, options, stderr, terminal
from bioground.cli.model_options import model_parameters, model_settings, report_use, with_options
from bioground.errors import InputError
from bioground.files.output import Output, Writer
from bioground.files.writers import Layout, common_writers
from bioground.reference import load_reference

app = typer.Typer(help="Run studies, grade replies, and report on them.", no_args_is_help=True)
app.add_typer(bench_grade.app, name="grade")


@app.command()
def init(
    task: Annotated[str, typer.Argument(help="genes, mapping, extract, papers or quiz.")],
    folder: Annotated[Path, typer.Argument(help="Where to put it.")] = Path(),
) -> None:
    """Write a commented study that runs as it is, with example cases.

    Example: bioground bench init genes my-study
    """
    from bioground.bench.starters import write_starter

    print(f"Wrote {(study := write_starter(task, folder))}. Run it with: bioground bench run {study}")


def _run(
    study: Annotated[Path, typer.Argument(metavar="STUDY.toml")],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FOLDER", help="The run folder. Default: STUDY.run")
    ] = None,
    offline: options.Offline = False,
    verbose: options.Verbose = False,
    hpo: options.Hpo = None,
    hgnc: options.Hgnc = None,
    **given: Any,
) -> None:
    """Run a study, or go on with it. --model adds a model to those in the file.

    Example: bioground bench run study.toml --dry-run
    """
    from bioground.bench.engine import Run
    from bioground.bench.study import read_study

    plan, settings = read_study(study), model_settings(given)
    entry = {name: settings.pop(name) for name in ("base_url", "temperature", "price") if name in settings}
    if name := given["model"]:
        entry |= {"price": list(entry["price"])} if "price" in entry else {}
        factors = plan.factors | {"model": list(dict.fromkeys([*plan.factors.get("model", ()), name]))}
        plan = replace(plan, factors=factors, models=plan.models | {name: plan.models.get(name, {}) | entry})
    elif entry:
        raise InputError(
            f"--{next(iter(entry)).replace('_', '-')} goes with --model; in a study, set it under [models]"
        )
    run = Run(plan, output or study.with_suffix(".run"), load_reference(hpo, hgnc), settings)
    try:
        failed = run.execute()
    finally:
        report_use(run.root)
    print(f"The run is in {run.folder.path}. See it with: bioground bench report {run.folder.path} -o report.html")
    if failed:
        stderr.say(f"{failed:,} trials failed; replies.jsonl has the causes. The same command tries them again.")
        raise typer.Exit(1)


app.command("run")(with_options(_run, lambda **arguments: _run(**arguments), "given", model_parameters()))


@app.command()
def regrade(
    run: Annotated[Path, typer.Argument(help="A run folder.")],
    strict: Annotated[bool | None, typer.Option(help="For papers and quizzes; see `bench grade`.")] = None,
    synonyms: bench_grade.Synonyms = None,
    verdicts: bench_grade.Overrides = None,
    hpo: options.Hpo = None,
    hgnc: options.Hgnc = None,
) -> None:
    """Grade a run's raw replies again, with no model.

    Example: bioground bench regrade study.run --hgnc older_hgnc.tsv
    """
    from bioground.bench.engine import grade_again
    from bioground.bench.grading.papers import read_overrides, read_synonyms

    changes = {
        "strict": strict,
        "synonym_groups": synonyms and read_synonyms(synonyms),
        "overrides": verdicts and read_overrides(verdicts),
    }
    grade_again(run, load_reference(hpo, hgnc), {name: value for name, value in changes.items() if value is not None})
    print(f"Wrote {run / 'verdicts.csv'}.")


@app.command()
def report(
    inputs: Annotated[list[Path], typer.Argument(metavar="RUN_OR_TABLE", help="Run folders or verdict tables.")],
    by: Annotated[str | None, typer.Option(metavar="COLUMN,...", help="Group by these. Default: every factor.")] = None,
    compare: Annotated[str | None, typer.Option(metavar="A,B", help="Test two systems, or two levels.")] = None,
    publications: Annotated[Path | None, typer.Option(metavar="FILE", help="Publications for each gene.")] = None,
    labels: Annotated[Path | None, typer.Option(metavar="FILE", help="Your own labels of a quiz's errors.")] = None,
    plots: Annotated[Path | None, typer.Option(metavar="FOLDER", help="Also save the plots here, as SVG.")] = None,
    format: Annotated[str | None, options.format_option()] = None,
    output: options.Target = None,
) -> None:
    """Print a study's figures, or write its report.

    Example: bioground bench report study.run -o report.html
    """
    from bioground.bench import summary
    from bioground.bench.verdicts import read_verdicts

    verdicts = read_verdicts(inputs)
    columns = [name.strip().lower() for name in by.split(",")] if by else [] if compare else verdicts.factors
    verdicts.groups(columns)
    extras = {name: path for name, path in (("publications", publications), ("labels", labels)) if path}
    fields = ["b", "c", "difference", "p", "n", "test"] if compare else ["metric", "value", "low", "high", "n"]
    layout = Layout[dict[str, Any]]("Figures", [*columns, *fields], lambda row: [list(row.values())])

    def write_page(_: object, file: BinaryIO) -> None:
        from bioground.bench.report import write_report

        write_report(verdicts, summary.all_tables(verdicts, columns, extras), file)

    def show(_: object, file: BinaryIO) -> None:
        terminal.show_tables(summary.all_tables(verdicts, columns, extras), file)

    writers: dict[str, Writer[dict[str, Any]]] = {
        **common_writers(layout),
        "table": partial(terminal.show_layout, layout),
    }
    writers |= {} if compare else {"table": show, "html": write_page}
    destination = Output(writers, format, output, [*inputs, publications, labels])
    destination.write(
        summary.comparison_rows(verdicts, columns, compare) if compare else summary.metric_rows(verdicts, columns)
    )
    if plots:
        from bioground.bench.report import save_plots

        save_plots(summary.all_tables(verdicts, columns, extras), plots)
