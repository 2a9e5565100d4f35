"""HPO's names, words and definitions as vectors, computed once for each release and embedding model."""

import hashlib
import os
import re
import zlib
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np

from bioground import progress
from bioground.errors import DataError
from bioground.models import embedding
from bioground.models.embedder_files import DEFAULT_EMBEDDER, find_embedder
from bioground.models.embedding import Embedder, Vectors, unit
from bioground.phenotypes.retrieval.lexicon import Floats, load_lexicon
from bioground.reference import Reference, index
from bioground.reference.ragged import Ints

_RECIPE = [Path(__file__), Path(embedding.__file__)]
_DIMENSIONS = 256
_SHRINKAGE = 0.3
_DEFINITION_WORDS = 28


class Space:
    def __init__(self, reference: Reference, embedder: str) -> None:
        self.name = Path(embedder).name if Path(embedder).is_dir() else embedder
        self._reference, self._files = reference, find_embedder(embedder)
        self._embedder = Embedder(self._files)
        self.lexicon = load_lexicon(reference)
        self._key = hashlib.blake2b(digest_size=10)
        for path in (*filter(None, self._files), *_RECIPE):
            self._key.update(str(zlib.crc32(path.read_bytes())).encode())
        self._key.update("\n".join(self.lexicon.names).encode() + self.lexicon.name_term.tobytes())
        part = self._compiled("names", [], self._compile_names)
        self._centre: Vectors = part["centre"]
        self._projection: Vectors = part["projection"]
        self.names: Vectors = part["names"]
        words = self._compiled("words", self.lexicon.key_words, self._compile_words)
        self.words: Vectors = words["words"]  # for each of the lexicon's keys
        self.vector = lru_cache(maxsize=20_000)(self._vector)
        self.similarity = lru_cache(maxsize=128)(self._similarity)
        self.to_definitions = lru_cache(maxsize=32)(self._to_definitions)

    def vectors(self, phrases: Sequence[str]) -> Vectors:
        return np.array([self.vector(phrase) for phrase in phrases], np.float32).reshape(-1, self.names.shape[1])

    def _similarity(self, phrase: str) -> Floats:
        """For each term, the cosine of the phrase with its nearest name."""
        return self.lexicon.best_by_term(self.names @ self.vector(phrase))

    def _to_definitions(self, phrase: str) -> Floats:
        return self.definitions @ self.vector(phrase)

    @cached_property
    def definitions(self) -> Vectors:
        """A vector for each term. One with no definition has that of its label."""
        part = self._compiled("definitions", self._reference.wording.definitions, self._compile_definitions)
        return part["definitions"]  # type: ignore[no-any-return]

    def _compiled(self, name: str, texts: Sequence[str], build: Callable[[], index.Part]) -> index.Part:
        """These are slow to make, so they are named after their very texts, and outlive other changes."""
        key = self._key.copy()
        key.update("\n".join(texts).encode())
        return index.load_or_build(f"embedded_{name}", key.hexdigest(), build, f"Embedding HPO's {name}, once")

    def _vector(self, phrase: str) -> Vectors:
        return self._project(self._embedder.embed(phrase.lower()))

    def _project(self, vectors: Vectors) -> Vectors:
        return unit((vectors - self._centre) @ self._projection)

    def _embed_all(self, texts: Sequence[str], what: str) -> Vectors:
        embedder = Embedder(self._files, threads=min(os.cpu_count() or 1, 8))
        with progress.step(f"{len(texts):,} {what}", len(texts)) as advance:
            return embedder.embed_many(texts, advance)

    def _compile_names(self) -> index.Part:
        vectors = self._embed_all(self.lexicon.names, "names")
        self._centre = vectors.mean(axis=0)
        self._projection = _synonym_projection(vectors - self._centre, self.lexicon.name_term)
        return {"centre": self._centre, "projection": self._projection, "names": self._project(vectors)}

    def _compile_words(self) -> index.Part:
        return {"words": self._project(self._embed_all(self.lexicon.key_words, "words"))}

    def _compile_definitions(self) -> index.Part:
        texts, terms = self._reference.wording.definitions, self.lexicon.terms
        vectors = np.zeros((len(texts), self.names.shape[1]), np.float32)
        vectors[terms] = self.names[self.lexicon.first_name[terms]]
        defined = [term for term in terms.tolist() if texts[term]]
        vectors[defined] = self._project(self._embed_all([_opening(texts[term]) for term in defined], "definitions"))
        return {"definitions": vectors}


def _opening(definition: str) -> str:
    return " ".join(re.split(r"(?<=[a-z)])\. ", definition.lower())[0].split()[:_DEFINITION_WORDS])


def _synonym_projection(vectors: Vectors, terms: Ints) -> Vectors:
    """Shrinks the directions in which names of one term differ, since those are style and not meaning."""
    _, first, owner, sizes = np.unique(terms, return_index=True, return_inverse=True, return_counts=True)
    offsets = vectors - (np.add.reduceat(vectors, first) / sizes[:, None].astype(np.float32))[owner]
    within = (offsets.T @ offsets).astype(float)
    spreads, directions = np.linalg.eigh(within / (np.trace(within) / len(within) + 1e-9))
    whitening = directions / np.sqrt(spreads + _SHRINKAGE)
    axes = np.linalg.eigh(whitening.T @ (vectors.T @ vectors) @ whitening).eigenvectors
    return np.asarray(whitening @ axes[:, ::-1][:, :_DIMENSIONS], np.float32)


@lru_cache(maxsize=2)
def open_space(reference: Reference, embedder: str | None = None) -> tuple[Space | None, tuple[str, ...]]:
    """The space, or else None and a message for each result that says why the dictionary is used alone."""
    try:
        return Space(reference, embedder or DEFAULT_EMBEDDER), ()
    except DataError as error:
        progress.log.warning(f"The embedding model cannot be had, so the dictionary is used alone. {error}")
        return None, ("The embedding model could not be had, so the dictionary was used alone.",)
