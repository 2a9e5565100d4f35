"""Looks HPO terms up by id or by a few words."""

import difflib
from collections.abc import Iterator
from functools import cached_property

from bioground.errors import InputError
from bioground.phenotypes.notes import Extractor
from bioground.reference import Reference
from bioground.reference.ids import follow_id, parse_id
from bioground.reference.names import plain
from bioground.results import TermInfo


class TermSearch:
    def __init__(self, reference: Reference) -> None:
        self._reference, self._ontology = reference, reference.ontology

    def search(self, query: str, top: int) -> list[TermInfo]:
        """The best terms first. An id that leads to no live term is an error that says why."""
        if hpo_id := parse_id(query):
            term, message = follow_id(self._ontology, hpo_id)
            if term is None:
                raise InputError(str(message))
            return [self._describe(term, hpo_id, message)]
        if not plain(query):
            raise InputError("give an HPO id, or some words to search for")
        found: dict[int, str] = {}
        for term, matched in self._matches(query):
            found.setdefault(term, matched)
            if len(found) == top:
                break
        return [self._describe(term, matched) for term, matched in found.items()]

    def _matches(self, query: str) -> Iterator[tuple[int, str]]:
        names = self._reference.names
        yield from ((term, plain(query)) for term in names.terms(query))
        mentions = sorted(self._extractor.find(query), key=lambda mention: -len(mention.text))
        read = [(self._ontology.numbers[mention.hpo_id], mention.text) for mention in mentions]
        yield from (match for match in read if plain(match[1]) == plain(query))
        starts = [f" {self._known_start(word)}" for word in plain(query).split()]
        holding = [name for name in self._spaced_names if starts[0] in name and all(s in name for s in starts)]
        for name in sorted(holding, key=lambda name: (name.count(" "), len(name))):
            yield from ((term, name[1:]) for term in names.terms_by_name[name[1:]])
        yield from read

    def _known_start(self, word: str) -> str:
        """The word as a prefix of HPO's words: without a plural's ending, and with a typing slip mended."""
        stem = word.removesuffix("s") if len(word) > 4 else word
        if any(known.startswith(stem) for known in self._vocabulary):
            return stem
        return next(iter(difflib.get_close_matches(word, self._vocabulary, 1, 0.8)), word)

    @cached_property
    def _extractor(self) -> Extractor:
        return Extractor(self._reference)

    @cached_property
    def _spaced_names(self) -> list[str]:
        return [f" {name}" for name in self._reference.names.terms_by_name]

    @cached_property
    def _vocabulary(self) -> list[str]:
        return sorted(set("".join(self._spaced_names).split()))

    def _describe(self, term: int, matched: str, problem: str | None = None) -> TermInfo:
        ontology, wording = self._ontology, self._reference.wording
        label = ontology.labels[term]
        synonyms = [s.text for s in wording.synonyms(term) if s.text != label and s.kind != "obsolete_synonym"]
        return TermInfo(
            hpo_id=ontology.ids[term],
            label=label,
            matched=next((name for name in (label, *synonyms) if plain(name) == plain(matched)), matched),
            definition=wording.definitions[term],
            synonyms=tuple(synonyms),
            parents=tuple(ontology.ids[parent] for parent in ontology.parents[term]),
            children=tuple(ontology.ids[child] for child in ontology.children[term]),
            umls=tuple(wording.umls[term]),
            problems=(problem,) if problem else (),
        )
