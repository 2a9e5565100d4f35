"""Laboratory values that a note calls high or low, without saying that they are in blood: "potassium was raised"."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from bioground.phenotypes.notes import phrase_keys
from bioground.phenotypes.notes.matching import Match
from bioground.phenotypes.notes.shapes import Fit
from bioground.phenotypes.notes.tokens import Tokens
from bioground.phenotypes.retrieval import lexicon
from bioground.reference import Reference
from bioground.reference.index import Part

_DIRECTIONS = {"H": "high increased", "L": "low decreased"}
_OF_A_TEST = "circulating serum plasma level concentration count"
_SPARE = f"{_OF_A_TEST} blood activity"
_ABBREVIATIONS = {"ck": "creatine kinase", "cpk": "creatine kinase", "alp": "alkaline phosphatase"}
# Over the kinds of words, with H and L for directions and S for spare words. The analyte is a whole item, which
# rules out "low sodium diet" and "glucose was low in the CSF".
_ENDS = r"(?=f*(?:$|[.,&|uwl()]|op))"
_STATED = re.compile(
    rf"(?P<before>[HL])S*(?P<first>[xjas]{{1,3}})S*{_ENDS}"
    rf"|(?:^|(?<=[.,&|uwl(:fSb]))(?P<second>[xjas]{{1,3}})S*(?:v+|:)[fn]*(?P<after>[HL]){_ENDS}"
)
_OTHER_FLUID = re.compile(r"\b(?:urin|csf\b|cerebrospinal|sweat|stool|diet|intake|formula)", re.IGNORECASE)


def load_analytes(reference: Reference) -> Part:
    """The term for each direction and analyte, from names such as "Increased circulating lactate concentration"."""

    def build() -> Part:
        names, letters, terms = lexicon.load_lexicon(reference), _letters(), dict[str, int]()
        of_a_test = set(phrase_keys(_OF_A_TEST))
        for name, term in zip(names.names, names.name_term.tolist(), strict=True):
            keys = phrase_keys(name)
            directions = [letters[key] for key in keys if letters.get(key, "S") != "S"]
            if len(directions) == 1 and of_a_test.intersection(keys) and reference.ontology.is_phenotype[term]:
                terms.setdefault(_entry(directions[0], [key for key in keys if key not in letters]), term)
        return {"terms": terms}

    recipe = [Path(__file__), *lexicon.RECIPE]
    return reference.compiled("analytes", build, "Listing laboratory tests", ["ontology"], recipe)


def find_laboratory_values(tokens: Tokens, terms: dict[str, int]) -> Iterator[Match]:
    letters = _letters()
    kinds = "".join(map(letters.get, tokens.keys, tokens.kinds))
    for stated in _STATED.finditer(kinds):
        analyte, direction = ("first", "before") if stated["first"] else ("second", "after")
        places = range(*stated.span(analyte))
        keys = phrase_keys(" ".join(_ABBREVIATIONS.get(tokens.plain[p], tokens.plain[p]) for p in places))
        term = terms.get(_entry(stated[direction], keys))
        sentence = kinds.rfind(".", max(0, stated.start() - 30), stated.start()) + 1 or max(0, stated.start() - 30)
        if term is not None and not _OTHER_FLUID.search(tokens.written(sentence, stated.end() - 1)):
            yield Match(tuple(sorted((*places, stated.start(direction)))), term, Fit.TIGHT)


def _entry(direction: str, keys: list[str]) -> str:
    return " ".join([direction, *sorted(keys)])


@cache
def _letters() -> dict[str, str]:
    return {key: letter for letter, words in (_DIRECTIONS | {"S": _SPARE}).items() for key in phrase_keys(words)}
