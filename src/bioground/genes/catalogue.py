"""The names of the annotated genes and diseases."""

from pathlib import Path

from bioground.genes import inheritance
from bioground.reference import Reference
from bioground.reference.index import Part


def load_catalogue(reference: Reference) -> Part:
    """The `symbols` of the genes and the `modes` of the diseases."""
    recipe = [Path(__file__), Path(inheritance.__file__)]
    return reference.compiled(
        "genes", lambda: _compile(reference), "Naming the genes", ["ontology", "annotations", "hgnc"], recipe
    )


def _compile(reference: Reference) -> Part:
    return {"symbols": _symbols(reference), "modes": inheritance.mode_names(reference)}


def _symbols(reference: Reference) -> list[str]:
    """A distinct name for each annotated gene: HGNC's where it can be told, else HPO's, else the NCBI id."""
    annotations, hgnc = reference.annotations, reference.hgnc
    symbols = [hgnc.symbol_of_ncbi_id.get(ncbi_id, "") for ncbi_id in annotations.gene_ncbi_ids]
    taken = {"", "-", *symbols}
    unnamed = [gene for gene, symbol in enumerate(symbols) if not symbol]
    # A gene whose spelling is approved keeps it, even if it is also another gene's old name.
    unnamed.sort(key=lambda gene: hgnc.resolve(annotations.gene_symbols[gene]).kind != "approved")
    for gene in unnamed:
        spelling = annotations.gene_symbols[gene]
        names = (hgnc.resolve(spelling).symbol or "", spelling)
        symbols[gene] = next(
            (name for name in names if name not in taken), f"NCBIGene:{annotations.gene_ncbi_ids[gene]}"
        )
        taken.add(symbols[gene])
    return symbols
