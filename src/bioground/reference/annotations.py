"""HPO's annotations: which findings each disease has, and which genes cause it."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bioground.decoding import open_text
from bioground.errors import InputError
from bioground.reference.index import Part
from bioground.reference.ontology import Ontology
from bioground.reference.ragged import Ints, Ragged

ANY_SEX, FEMALE, MALE = 0, 1, 2

# The middle of the range that defines each of HPO's frequency terms, from Obligate down to Excluded.
_FREQUENCY_TERMS = {
    "HP:0040280": 1.0,
    "HP:0040281": 0.895,
    "HP:0040282": 0.545,
    "HP:0040283": 0.17,
    "HP:0040284": 0.025,
    "HP:0040285": 0.0,
}
_DISEASE_COLUMNS = ("database_id", "disease_name", "qualifier", "hpo_id", "frequency", "sex")
_GENE_COLUMNS = ("ncbi_gene_id", "gene_symbol", "disease_id")
# A sound release has well under 1% of either.
_MOST_UNKNOWN_TERMS = 0.05
_MOST_NAMELESS_GENES = 0.05


class Annotations:
    """One row per line of phenotype.hpoa, of every aspect: `Ontology.is_phenotype` tells the phenotypes."""

    def __init__(self, part: Part) -> None:
        self.version: str = part["version"]
        self.disease_ids: list[str] = part["disease_ids"]
        self.disease_names: list[str] = part["disease_names"]
        self.gene_ncbi_ids: list[str] = part["gene_ncbi_ids"]
        self.gene_symbols: list[str] = part["gene_symbols"]  # as HPO spells them; "" where it gives none
        self.gene_diseases = Ragged.from_part(part, "gene_diseases")
        self.disease: Ints = part["disease"]
        self.term: Ints = part["term"]
        self.frequency: NDArray[np.float32] = part["frequency"]  # NaN if unknown; 0 for both NOT and 0/n
        self.cohort: Ints = part["cohort"]  # the n of a frequency given as k/n, else 0
        self.sex: NDArray[np.int8] = part["sex"]
        self.skipped: int = part["skipped"]  # rows whose term the ontology lacks


def compile_annotations(diseases_file: Path, genes_file: Path, ontology: Ontology) -> Part:
    numbers: dict[str, int] = {}
    names: list[str] = []
    rows, skipped = [], 0
    for line, (disease, name, qualifier, hpo_id, frequency, sex) in _rows(diseases_file, _DISEASE_COLUMNS):
        if (term := ontology.current(hpo_id)) is None:
            skipped += 1
            continue
        if disease not in numbers:
            numbers[disease] = len(names)
            names.append(name)
        try:
            share, cohort = (0.0, 0) if qualifier.upper() == "NOT" else _frequency(frequency)
        except ValueError:
            raise InputError(f"{frequency!r} is not a frequency", diseases_file, line) from None
        rows.append((numbers[disease], term, share, cohort, {"FEMALE": FEMALE, "MALE": MALE}.get(sex.upper(), ANY_SEX)))
    if skipped > _MOST_UNKNOWN_TERMS * (len(rows) + skipped):
        raise InputError(f"{skipped:,} rows name terms that hp.obo lacks; are both of one release?", diseases_file)

    columns = zip(*rows, strict=True)
    types = {"disease": np.int32, "term": np.int32, "frequency": np.float32, "cohort": np.int32, "sex": np.int8}
    return {
        "version": _version(diseases_file),
        "disease_ids": list(numbers),
        "disease_names": names,
        "skipped": skipped,
        **{name: np.array(column, dtype) for (name, dtype), column in zip(types.items(), columns, strict=True)},
        **_genes(genes_file, numbers),
    }


def _genes(path: Path, disease_numbers: dict[str, int]) -> Part:
    symbols: dict[str, str] = {}
    diseases: dict[str, set[int]] = defaultdict(set)
    for _, (gene, symbol, disease) in _rows(path, _GENE_COLUMNS):
        if disease in disease_numbers:
            gene = gene.removeprefix("NCBIGene:")
            symbols[gene] = "" if symbol == "-" else symbol
            diseases[gene].add(disease_numbers[disease])
    if not symbols:
        raise InputError("none of its diseases is in phenotype.hpoa", path)
    if (nameless := list(symbols.values()).count("")) > _MOST_NAMELESS_GENES * len(symbols):
        raise InputError(f"{nameless:,} of {len(symbols):,} genes have no symbol; choose another release", path)
    return {
        "gene_ncbi_ids": list(symbols),
        "gene_symbols": list(symbols.values()),
        **Ragged.of([diseases[gene] for gene in symbols]).to_part("gene_diseases"),
    }


def _frequency(text: str) -> tuple[float, int]:
    if text in _FREQUENCY_TERMS:
        return _FREQUENCY_TERMS[text], 0
    if text in ("", "-"):
        return math.nan, 0
    if text.endswith("%"):
        return min(float(text[:-1]) / 100, 1.0), 0
    affected, cohort = map(int, text.split("/"))
    return (min(affected / cohort, 1.0), cohort) if cohort else (math.nan, 0)


def _version(path: Path) -> str:
    with open_text(path) as file:
        match = re.search(r"^#(?:version|date):\s*(\S+)", file.read(2000), re.MULTILINE)
    return match[1] if match else "unknown"


def _rows(path: Path, columns: tuple[str, ...]) -> Iterator[tuple[int, list[str]]]:
    """The wanted columns of each row, with its line number."""
    header: list[str] = []
    positions: list[int] = []
    found = False
    with open_text(path) as file:
        for number, line in enumerate(file, 1):
            if line.startswith("#") or not line.strip():
                continue
            cells = line.rstrip("\r\n").split("\t")
            if not header:
                header = cells
                if missing := [column for column in columns if column not in header]:
                    raise InputError(f"the header lacks {', '.join(missing)}", path, number)
                positions = [header.index(column) for column in columns]
            elif len(cells) < len(header):
                raise InputError(f"has {len(cells)} of {len(header)} columns; the file may be cut short", path, number)
            else:
                found = True
                yield number, [cells[position] for position in positions]
    if not found:
        raise InputError("holds no annotations", path)
