"""`bioground data`."""

from typing import Annotated

import typer

from bioground import api
from bioground.cli import options
from bioground.home import data_folder, index_folder
from bioground.models.embedder_files import DEFAULT_EMBEDDER, is_downloaded
from bioground.reference import load_reference
from bioground.reference import update as updates

app = typer.Typer(help="Show or change the reference data.", no_args_is_help=True)


@app.command()
def status(hpo: options.Hpo = None, hgnc: options.Hgnc = None) -> None:
    """Show the releases in use, and where they are.

    Example: bioground data status
    """
    reference = load_reference(hpo, hgnc)
    ontology, annotations = reference.ontology, reference.annotations
    hpo_source, hgnc_source = reference.hpo_source, reference.hgnc_source
    skipped = f"; {annotations.skipped:,} rows skipped for unknown terms" if annotations.skipped else ""
    print(f"HPO          {ontology.version}  {len(ontology) - len(ontology.obsolete):,} terms")
    print(f"Annotations  {annotations.version}  {len(annotations.disease_ids):,} diseases, ", end="")
    print(f"{len(annotations.gene_symbols):,} genes{skipped}")
    print(f"             {hpo_source.origin}: {hpo_source.path}")
    print(f"HGNC         {reference.releases.hgnc}  {len(reference.hgnc.symbols):,} symbols")
    print(f"             {hgnc_source.origin}: {hgnc_source.path}")
    print(f"Embedder     {DEFAULT_EMBEDDER}: {'' if is_downloaded(DEFAULT_EMBEDDER) else 'not '}downloaded")
    print(f"Index        {index_folder()}")


@app.command()
def fetch(embedder: options.Embedder = None, hpo: options.Hpo = None, hgnc: options.Hgnc = None) -> None:
    """Download and compile all that first use would, so that later runs need no network.

    Example: bioground data fetch
    """
    api.prepare(embedder=embedder, reference=load_reference(hpo, hgnc))
    print(f"All is in place; the downloads are in {data_folder()}.")


@app.command()
def update(
    release: Annotated[str | None, typer.Argument(help="The date of an HPO release. Default: the newest.")] = None,
    mirror: Annotated[str | None, typer.Option(metavar="URL", help="A mirror of HPO's releases page.")] = None,
) -> None:
    """Download an HPO release, check it, and switch to it. On any failure the old one stays.

    Example: bioground data update 2025-05-06
    """
    print(f"HPO {updates.update_hpo(release, mirror or updates.HPO_RELEASES)} is now in use.")


@app.command()
def update_hgnc(
    mirror: Annotated[str | None, typer.Option(metavar="URL", help="A copy of HGNC's complete set.")] = None,
) -> None:
    """Download today's HGNC table, check it, and switch to it.

    Example: bioground data update-hgnc
    """
    print(f"HGNC's table of {updates.update_hgnc(mirror or updates.HGNC_TABLE)} is now in use.")


@app.command()
def reset() -> None:
    """Go back to the releases that were installed with bioground.

    Example: bioground data reset
    """
    updates.reset()
    print("The installed releases are now in use.")
