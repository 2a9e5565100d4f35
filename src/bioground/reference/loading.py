"""One handle on the reference data. Each part is loaded, or compiled, when it is first needed."""

import zlib
from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache
from os import PathLike
from pathlib import Path
from typing import Literal

from bioground.reference import index, sources
from bioground.reference.annotations import Annotations, compile_annotations
from bioground.reference.hgnc import Hgnc, compile_hgnc
from bioground.reference.names import Names, compile_names
from bioground.reference.ontology import Ontology, compile_ontology
from bioground.reference.wording import Wording, compile_wording
from bioground.results import Releases

Data = Literal["ontology", "annotations", "hgnc"]

_READERS = [
    Path(__file__).with_name(f"{module}.py")
    for module in ("annotations", "hgnc", "index", "obo", "ontology", "ragged", "wording")
]


class Reference:
    def __init__(self, hpo: sources.Source, hgnc: sources.Source) -> None:
        self.hpo_source, self.hgnc_source = hpo, hgnc

    @cached_property
    def ontology(self) -> Ontology:
        (path,) = self._files("ontology")
        return Ontology(self.compiled("ontology", lambda: compile_ontology(path), "Reading HPO", ["ontology"]))

    @cached_property
    def wording(self) -> Wording:
        (path,) = self._files("ontology")
        return Wording(self.compiled("wording", lambda: compile_wording(path), "Reading HPO's synonyms", ["ontology"]))

    @cached_property
    def names(self) -> Names:
        def build() -> index.Part:
            return compile_names(self.ontology, self.wording)

        recipe = [Path(__file__).with_name("names.py")]
        return Names(self.compiled("names", build, "Indexing HPO's names", ["ontology"], recipe))

    @cached_property
    def annotations(self) -> Annotations:
        def build() -> index.Part:
            diseases, genes = self._files("annotations")
            return compile_annotations(diseases, genes, self.ontology)

        return Annotations(
            self.compiled("annotations", build, "Reading HPO's annotations", ["ontology", "annotations"])
        )

    @cached_property
    def hgnc(self) -> Hgnc:
        return Hgnc(self.compiled("hgnc", lambda: compile_hgnc(self.hgnc_source.path), "Reading HGNC", ["hgnc"]))

    @cached_property
    def releases(self) -> Releases:
        return Releases(self.ontology.version, sources.hgnc_version(self.hgnc_source.path))

    @cached_property
    def checksum(self) -> str:
        """Of the data's content, so that it is the same on every machine."""
        total = 0
        for path in (*self._files("ontology"), *self._files("annotations"), *self._files("hgnc")):
            with path.open("rb") as file:
                while block := file.read(1 << 20):
                    total = zlib.crc32(block, total)
        return f"{total:08x}"

    def compiled(
        self,
        name: str,
        build: Callable[[], index.Part],
        description: str,
        data: Iterable[Data],
        recipe: Iterable[Path] = (),
    ) -> index.Part:
        """Run `build` once and keep its result, until the `data` or the `recipe` (its code and word lists) changes."""
        files = [path for kind in data for path in self._files(kind)]
        return index.load_or_build(name, index.fingerprint(files, [*_READERS, *recipe]), build, description)

    def _files(self, kind: Data) -> list[Path]:
        folder = self.hpo_source.path
        if kind == "ontology":
            return [sources.hpo_file(folder, sources.ONTOLOGY_FILE)]
        if kind == "annotations":
            return [sources.hpo_file(folder, sources.DISEASES_FILE), sources.hpo_file(folder, *sources.GENES_FILES)]
        return [self.hgnc_source.path]


def load_reference(hpo: str | PathLike[str] | None = None, hgnc: str | PathLike[str] | None = None) -> Reference:
    """The current reference data, or your own: `hpo` is a folder with a release's files, `hgnc` a table."""
    own_hpo, own_hgnc = (None if path is None else Path(path).absolute() for path in (hpo, hgnc))
    return _shared(sources.find_hpo(own_hpo), sources.find_hgnc(own_hgnc))


_shared = lru_cache(maxsize=4)(Reference)
