"""Growth measurements whose stated SD or centile makes them a finding: "head circumference 42 cm (-3.1 SD)"."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from bioground.phenotypes.notes.matching import Match
from bioground.phenotypes.notes.shapes import Fit
from bioground.phenotypes.notes.tokens import Tokens
from bioground.reference.ontology import Ontology

# What each measure gives when it is low, and when it is high.
_TERMS = {
    "head": ("HP:0000252", "HP:0000256"),
    "birth_weight": ("HP:0001518", "HP:0001520"),
    "birth_length": ("HP:0003561", "HP:0003517"),
    "height": ("HP:0004322", "HP:0000098"),
    "weight": ("HP:0004325", "HP:0004324"),
}
_MEASURE = re.compile(
    r"""\b(?: (?P<head>(?:head|occipito-?frontal)\ circumference|OFC|HC) | (?P<birth_weight>birth\ ?weight)
    | (?P<birth_length>birth\ (?:length|height)) | (?P<height>height|length|stature) | (?P<weight>weight)
    | BMI | body\ mass\ index | span | circumference | distance | width | IQ | bone\ (?:age|density) )\b""",
    re.VERBOSE | re.IGNORECASE,
)
_NUMBER = r"\d{1,3}(?:[.,]\d{1,2})?"
# Only a value, its unit and a few small words may stand between a measure and its score.
_SCORE = re.compile(
    rf"""(?:[\s:=,(\[~]|\b(?:was|is|of|at|on|in|the|now|about)\b|\d[\d.,]*+\ ?(?:cm|mm|m|kg|g|lbs?|oz)\b){{0,16}}?
    (?: (?:[<>≤≥]\ ?)?(?P<sign>[-−–+])\ ?(?P<sd>{_NUMBER})\ ?SDS?\b
      | (?:z(?:[- ]?score)?|SDS?)\ ?(?:[=:]|of)?\ ?(?P<z_sign>[-−–+]?)(?P<z>{_NUMBER})\b
      | (?P<far>{_NUMBER})\ ?(?:SDS?|standard\ deviations)\ (?P<side>below|above)\b
      | (?:(?:well\ |far\ )?(?:(?P<under><|≤|below|under|less\ than)|(?P<over>>|≥|above|over|(?:greater|more)\ than))
        \ ?(?:the\ )?)? (?P<centile>{_NUMBER})\ ?(?:st|nd|rd|th)?[ -]?(?:(?:per)?centile|%ile)\b )""",
    re.VERBOSE | re.IGNORECASE,
)
_FAR_SD, _FAR_CENTILE = 2, 3


def find_measurements(tokens: Tokens, ontology: Ontology) -> Iterator[Match]:
    for measure in _MEASURE.finditer(tokens.text):
        score = _SCORE.match(tokens.text, measure.end()) if measure.lastgroup else None
        if not score or not (side := _side(score)):
            continue
        first, last = ((bisect_right(tokens.edges, at) - 1) // 2 for at in (measure.start(), score.end() - 1))
        # The length of a hand, or the weight for a height, says nothing of the whole body's.
        before = tokens.plain[first - 1] if first else ""
        if before == "for" or (before not in ("", "body") and tokens.kinds[first - 1] in "asx"):
            continue
        term = ontology.current(_TERMS[str(measure.lastgroup)][side > 0])
        if term is not None:
            yield Match((first, last), term, Fit.TIGHT)


def _side(score: re.Match[str]) -> int:
    """-1 for low, 1 for high, and 0 within the usual range."""
    value = float((score["sd"] or score["z"] or score["far"] or score["centile"]).replace(",", "."))
    if not score["centile"]:
        is_low = (score["sign"] or score["z_sign"] or "+") != "+" or (score["side"] or "").lower() == "below"
        return 0 if value <= _FAR_SD else -1 if is_low else 1
    if not score["over"] and (value < _FAR_CENTILE or (value == _FAR_CENTILE and score["under"])):
        return -1
    high = 100 - _FAR_CENTILE
    return int(not score["under"] and value <= 100 and (value > high or (value == high and bool(score["over"]))))
