"""Reads the gene names in a list, a panel, a table or an annotated VCF."""

import os
import re
from collections.abc import Iterator

from bioground.errors import InputError
from bioground.files.cases import GENE_NAMES
from bioground.files.columns import Schema
from bioground.files.grids import find_header, grid_rows
from bioground.files.inputs import InputFile, input_file
from bioground.files.tables import read_table

# VEP's own table has the Ensembl id under "Gene", which resolves as well as a symbol does.
_SCHEMA = Schema({"gene": (*GENE_NAMES, "candidate genes", "candidates")}, ["gene"])
_ANNOTATION_HEADER = re.compile(r"##INFO=<ID=(\w+),.*?(?:Format: |Functional annotations: )'?([^\"']+)")
# SnpEff's ANN has fixed fields, so it can be read even where the header was lost.
_ANN_FIELDS = ["allele", "annotation", "annotation_impact", "gene_name", "gene_id"]
_GENE_FIELDS = ("symbol", "gene_name", "gene", "gene_id")


def read_gene_names(name: str | os.PathLike[str]) -> list[str]:
    """The distinct names in a file, unchecked. One may still hold several genes, as in `A;B`."""
    with input_file(name) as file:
        names = list(dict.fromkeys(filter(None, _names(file))))
        if not names:
            raise InputError("names no genes", file.name)
        return names


def _names(file: InputFile) -> Iterator[str]:
    if file.kind == "json":
        yield from _from_json(file)
    elif file.kind == "xlsx":
        yield from _from_grid(file, has_header=any(_SCHEMA.fit(cells) for _, cells in grid_rows(file, _SCHEMA.fit)))
    elif file.suffix == ".vcf" or file.head(20).startswith("##fileformat=VCF"):
        yield from _from_vcf(file)
    elif file.suffix == ".bed":
        rows = (line.split("\t") for line in file.read().splitlines() if not line.startswith("#"))
        yield from (cells[3].strip() for cells in rows if len(cells) > 3)
    else:
        yield from _from_grid(file, has_header=_SCHEMA.fit(find_header(file, _SCHEMA.fit)[1]) > 0)


def _from_json(file: InputFile) -> Iterator[str]:
    if re.match(r'\s*\[\s*"', file.head(100)):  # a plain list of names
        yield file.read()
        return
    for row in read_table(file, _SCHEMA):
        genes = row.cells.get("genes")
        if isinstance(genes, list) and all(isinstance(gene, dict) for gene in genes):  # a PanelApp panel
            yield from (str(gene.get("entity_name") or gene.get("symbol") or "") for gene in genes)
        else:
            yield from row.items("gene")


def _from_grid(file: InputFile, has_header: bool) -> Iterator[str]:
    if has_header:
        for row in read_table(file, _SCHEMA):
            yield from row.items("gene")
        return
    rows = [cells for _, cells in grid_rows(file, _SCHEMA.fit) if not cells[0].lstrip().startswith("#")]
    if sum(sum(bool(cell.strip()) for cell in cells) > 1 for cells in rows) > 1 and file.kind != "document":
        _SCHEMA.require(rows[0], file.name)  # a table, so other columns' words must not be taken for genes
    for cells in rows:
        yield " ".join(cells).partition("#")[0].strip()


def _from_vcf(file: InputFile) -> Iterator[str]:
    layouts = {"ANN": _ANN_FIELDS}
    annotated = False
    with file.open() as lines:
        for number, line in enumerate(lines, 1):
            if header := _ANNOTATION_HEADER.match(line):
                layouts[header[1]] = [name.strip().lower() for name in header[2].split("|")]
            elif line.strip() and not line.startswith("#"):
                cells = line.rstrip("\r\n").split("\t")
                if len(cells) < 8:
                    raise InputError(f"has {len(cells)} tab-separated columns; a VCF has at least 8", file.name, number)
                for key, _, value in (item.partition("=") for item in cells[7].split(";")):
                    if key in layouts:
                        annotated = True
                        yield from _annotated_genes(value, layouts[key])
    if not annotated:
        raise InputError("no variant has a CSQ or ANN annotation; run VEP or SnpEff on the file first", file.name)


def _annotated_genes(annotations: str, layout: list[str]) -> Iterator[str]:
    for annotation in annotations.split(","):
        fields = dict(zip(layout, annotation.split("|"), strict=False))
        if fields.get("annotation") != "intergenic_region":  # SnpEff names the two neighbours there
            yield from next((fields[name] for name in _GENE_FIELDS if fields.get(name)), "").split("&")
