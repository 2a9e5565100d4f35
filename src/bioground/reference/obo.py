"""Reads hp.obo."""

import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from bioground.decoding import open_text
from bioground.errors import InputError

Stanza = dict[str, list[str]]

_QUOTED = re.compile(r'"((?:[^"\\]|\\.)*)"\s*(.*)')
_ESCAPE = re.compile(r"\\(.)")
_DATE = re.compile(r"\d{4}-\d{2}-\d{2}")


@dataclass(frozen=True)
class Obo:
    version: str
    terms: list[Stanza]

    def values(self, tag: str) -> list[list[str]]:
        """For each term, the ids under `tag`, without their trailing comments."""
        return [[value.split()[0] for value in term.get(tag, ()) if value] for term in self.terms]


def read_obo(path: Path) -> Obo:
    """Keep the HPO terms; pass over other stanzas, unknown tags and terms imported from other ontologies."""
    header: Stanza = defaultdict(list)
    stanza = header
    terms: list[Stanza] = []
    with open_text(path) as file:
        for line in map(str.strip, file):
            if line.startswith("["):
                stanza = defaultdict(list)
                if line == "[Term]":
                    terms.append(stanza)
            else:
                tag, _, value = line.partition(":")
                stanza[tag].append(value.strip())
    terms = [dict(term) for term in terms if term["id"] and term["id"][0].startswith("HP:")]
    if not terms:
        raise InputError("holds no HP: terms; bioground reads the Human Phenotype Ontology only", path)
    version = "".join(header["data-version"][:1])
    date = _DATE.search(version)
    return Obo(date[0] if date else version or "unknown", terms)


def unescape(text: str) -> str:
    return _ESCAPE.sub(lambda match: " " if match[1] in "nWt" else match[1], text)


def split_quoted(value: str) -> tuple[str, list[str]]:
    """Split `"Small head" BROAD layperson [source]` into its text and the words that qualify it."""
    match = _QUOTED.match(value)
    return (unescape(match[1]), match[2].partition("[")[0].split()) if match else ("", [])
