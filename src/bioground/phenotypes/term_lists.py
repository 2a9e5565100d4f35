"""Reads the terms that a user lists, by id or by name, and says what became of each."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

from bioground.reference import Reference
from bioground.reference.ids import HPO_ID, follow_id, parse_id, standard_id
from bioground.reference.names import plain
from bioground.results import Mention

_SEPARATOR = re.compile(r"[;|\r\n]")
_DISEASE_ID = re.compile(r"(OMIM|MIM|ORPHA|ORPHANET|MONDO|DECIPHER)[:_ ]?#?\d+", re.IGNORECASE)
_DENIAL = re.compile(r"\b(no|not|non|without|absent|excluded|negated|negative|denie[sd]|ruled out)\b")
_MOST_COMMAS_IN_A_NAME = 4


class TermListReader:
    def __init__(self, reference: Reference, find: Callable[[str], list[Mention]]) -> None:
        self._reference, self._ontology, self._find = reference, reference.ontology, find

    def read(self, cells: Iterable[str], problems: list[str]) -> list[int]:
        """The distinct phenotype terms in `cells`. Whatever is replaced or set aside adds to `problems`."""
        terms = (term for cell in cells for term in self._live_ids(cell) or self._any_terms(cell, problems))
        return [term for term in dict.fromkeys(terms) if self._is_phenotype(term, problems)]

    def disease_advice(self, words: str) -> str | None:
        """What to tell a user who named a disease where findings are needed."""
        name = plain(words)
        if (
            _DISEASE_ID.fullmatch(words.strip())
            or name in self._disease_names
            or re.fullmatch(r"(\w+ ){1,3}syndrome", name)
        ):
            return f"{words.strip()!r} names a disease, not a finding; give the patient's own findings."
        return None

    @cached_property
    def _disease_names(self) -> set[str]:
        names = map(plain, self._reference.annotations.disease_names)
        return {form for name in names for form in (name, re.sub(r"( type)? \d+\w?$", "", name))}

    def _live_ids(self, cell: str) -> list[int]:
        """The quick way for the usual cell, which holds only well-formed ids in use. Empty for any other."""
        terms = [self._ontology.numbers.get(item, -1) for item in cell.split(",")]
        return [] if -1 in terms or not self._ontology.obsolete.isdisjoint(terms) else terms

    def _any_terms(self, cell: str, problems: list[str]) -> Iterator[int]:
        return (term for item in self._items(cell) for term in self._terms(item, problems))

    def _items(self, cell: str) -> Iterator[str]:
        """Split at commas too, except within a name such as "Intellectual disability, severe"."""
        for stretch in _SEPARATOR.split(cell):
            pieces = [piece for piece in stretch.split(",") if any(map(str.isalnum, piece))]
            start = 0
            while start < len(pieces):
                size = 1
                if not parse_id(pieces[start]):
                    sizes = range(min(_MOST_COMMAS_IN_A_NAME + 1, len(pieces) - start), 1, -1)
                    size = next((n for n in sizes if self._is_one_name(pieces[start : start + n])), 1)
                yield ",".join(pieces[start : start + size]).strip(" \t\xa0'\"[]")
                start += size

    def _is_one_name(self, pieces: list[str]) -> bool:
        name, ids = HPO_ID.subn(" ", ",".join(pieces))
        return ids <= 1 and not any(map(parse_id, pieces)) and bool(self._reference.names.terms(name))

    def _terms(self, item: str, problems: list[str]) -> list[int]:
        if hpo_id := parse_id(item):
            return self._by_id(hpo_id, problems)
        if not (ids := HPO_ID.findall(item)):
            return self._by_name(item, problems)
        terms = [term for digits in ids for term in self._by_id(standard_id(digits), problems)]
        words = plain(HPO_ID.sub(" ", item))
        if not words or not terms or words == " ".join(plain(self._ontology.labels[term]) for term in terms):
            return terms
        if set(self._reference.names.terms(words)) & set(terms):
            return terms
        if _DENIAL.search(words) and not any(_DENIAL.search(plain(self._ontology.labels[term])) for term in terms):
            problems.append(f"{item!r} seems to deny a finding, and was set aside; list such terms as excluded.")
            return []
        used = ", ".join(map(self._ontology.describe, terms))
        problems.append(f"In {item!r} the words are not the id's name; the id was used: {used}.")
        return terms

    def _by_id(self, hpo_id: str, problems: list[str]) -> list[int]:
        term, message = follow_id(self._ontology, hpo_id)
        if message:
            problems.append(message if term is not None else f"{message} It was set aside.")
        return [] if term is None else [term]

    def _by_name(self, name: str, problems: list[str]) -> list[int]:
        terms = self._reference.names.terms(name)
        if len(terms) > 1:
            meanings = " or ".join(map(self._ontology.describe, terms))
            problems.append(f"{name!r} may mean {meanings}, and was set aside; give the id.")
            return []
        if not terms:
            if advice := self.disease_advice(name):
                problems.append(advice)
                return []
            mentions = self._find(name)
            if not mentions:
                problems.append(f"{name!r} is not an HPO id or name, and was set aside; try `bioground term`.")
            elif any(m.status != "present" or m.subject != "patient" for m in mentions):
                problems.append(f"{name!r} denies or qualifies a finding, and was set aside; list plain terms only.")
            else:
                terms = list(dict.fromkeys(self._ontology.numbers[mention.hpo_id] for mention in mentions))
        if terms and plain(name) != plain(self._ontology.labels[terms[0]]):
            problems.append(f"{name!r} was read as {' and '.join(map(self._ontology.describe, terms))}.")
        return terms

    def _is_phenotype(self, term: int, problems: list[str]) -> bool:
        ontology = self._ontology
        if ontology.is_phenotype[term]:
            return True
        branches = [ontology.labels[above] for above in ontology.ancestors[term] if len(ontology.ancestors[above]) == 2]
        if not branches or any(ontology.is_phenotype[child] for child in ontology.children[term]):
            problems.append(f"{ontology.describe(term)} is too general to tell anything, and was set aside.")
        else:
            problems.append(
                f"{ontology.describe(term)} is not a phenotype (it is under {branches[0]!r}), and was set aside."
            )
        return False
