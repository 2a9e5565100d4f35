"""Reads a number, a choice, a truth value or a word from a few characters of text. Nothing is ever evaluated."""

import math
import re
import unicodedata
from collections.abc import Sequence

from bioground.quiz.item import LETTERS

_RAISED = re.compile("[⁻⁺]?[⁰¹²³⁴⁵⁶⁷⁸⁹]+")
_DECIMAL = r"(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?|\.\d+"
_QUANTITY = rf"(?:(?:{_DECIMAL})(?:[eE][-+]?\d+|\s?[x*]\s?10\s?(?:\^|\*\*)\s?\(?[-+]?\d+\)?)?)"
_NUMBER = re.compile(
    rf"""(?:about|approximately|approx\.?|roughly|around)?\s*[~≈]?\s*(?P<sign>[-+]?)\ ?
    (?:10\ ?(?:\^|\*\*)\ ?\(?(?P<power>[-+]?\d+)\)?
      | (?P<top>{_QUANTITY})(?:\ ?(?:/|in\ |out\ of\ )\ ?(?P<bottom>{_QUANTITY}))?)
    \ ?(?P<percent>%|percent\b|per\ cent\b)?(?P<scale>thousand\b|million\b|billion\b)?(?P<rest>.*)""",
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)
_SCALES = {"thousand": 1e3, "million": 1e6, "billion": 1e9}
_TRUTHS = {"true": True, "yes": True, "t": True, "false": False, "no": False, "f": False, "na": False}


def undecorated(text: str) -> str:
    """Without Markdown and LaTeX."""
    text = _RAISED.sub(lambda raised: "^" + raised[0], text)
    text = re.sub(r"(?<=10) ?\*\* ?(?=\(?[-+]?\d)", "^", text)  # a power, not bold type
    text = (
        unicodedata.normalize("NFKC", text)
        .replace("−", "-")
        .replace("–", "-")
        .replace("×", "x")
        .replace("·", "x")
        .replace("⁄", "/")
    )
    text = re.sub(
        r"\\[dt]?frac\s*(?:\{([^{}]*)\}|(\d))\s*(?:\{([^{}]*)\}|(\d))", lambda f: f"{f[1] or f[2]}/{f[3] or f[4]}", text
    )
    text = re.sub(
        r"\\(?:times|cdot)",
        "x",
        text.replace("{,}", ",").replace("\\%", "%").replace("\\approx", "≈").replace("\\$", "\0"),
    )
    text = re.sub(r"(?<=\d)(?:\\,| )(?=\d{3}\b)", "", text)
    text = re.sub(
        r"\\(?:text\w*|math\w+|boxed|box|left|right|displaystyle|[,;! ()\[\]])|[{}`]|(?<!\d)\*+(?! ?10)|\*+(?![ "
        r"*]?[-\d(])|(?<!\w)_+|_+(?!\w)",
        "",
        text,
    )
    # A lone dollar sign is part of the answer, as in a Burrows-Wheeler transform.
    text = (
        re.sub(r"^\$+(.*?\$?)\$+(?=\W*$)|\$([^$]*)\$", lambda f: f[1] or f[2] or "", text.strip())
        if text.count("$") > 1
        else text
    )
    return " ".join(text.replace("\0", "$").split()).strip(" \"'“”")


def read_number(text: str, unit: str = "") -> tuple[float, bool] | None:
    """The value, and whether it is a percentage. None for a sum, a range or anything else but one number."""
    found = _NUMBER.fullmatch(re.split("[=≈]", text)[-1].strip())
    if not found or re.match(r"\s*(?:[-+*^/,:x]\s*[\d(.]|[\d!]|(?:or|to|and)\b|\\|\(\s*\d.*[-+*^])", found["rest"]):
        return None
    try:
        value = (
            float(f"1e{found['power']}")
            if found["power"]
            else _quantity(found["top"]) / _quantity(found["bottom"] or "1")
        )
    except (ZeroDivisionError, ValueError):
        return None
    if found["scale"] and found["scale"].lower() not in unit.lower():
        value *= _SCALES[found["scale"].lower()]
    return (-value if found["sign"] == "-" else value, bool(found["percent"])) if math.isfinite(value) else None


def _quantity(text: str) -> float:
    return float(re.sub(r" ?[xX*] ?10 ?(?:\^|\*\*) ?\(?([-+]?\d+)\)?", r"e\1", text.replace(",", "")))


def read_choice(text: str, choices: Sequence[str]) -> str | None:
    """A letter, or the words of one choice. Several letters are no answer."""
    letters = LETTERS[: len(choices) or 10]
    text = re.sub(r"^(?:option|choice|letter)\s+", "", text, flags=re.IGNORECASE)
    if re.match(r"\(?[A-Za-z]\)?\s*(?:,|/|&|and\b|or\b)\s*(?:and |or )?\(?[A-Z]\b(?![-'])", text):
        return None
    marked = re.match(r"[(\[]([A-Za-z])[)\]]|([A-Za-z])(?:\)|[.:](?!\w)|\s*$)", text)
    same = [
        letter
        for letter, choice in zip(letters, choices, strict=False)
        if word_key(undecorated(choice)) == word_key(text)
    ]
    if not marked and len(same) == 1:
        return same[0]
    # A bare "A" or "I" may begin a sentence.
    found = marked or re.match(r"([B-HJ-Z])\b(?![-'])|([AI])(?=,| [-(]| because\b| since\b)", text)
    letter = (found[1] or found[2]).upper() if found else ""
    return letter if letter and letter in letters else None


def read_truth(text: str) -> bool | None:
    found = re.match(r"\W*([a-z]+)\b(?! or\b|/)", text.lower())
    return (
        _TRUTHS.get(found[1]) if found and (len(found[1]) > 2 or found[1] == "no" or found[0] == text.lower()) else None
    )


def word_key(text: str) -> str:
    return " ".join(text.casefold().split()).strip(" .\"'")


def word_set(text: str) -> frozenset[str]:
    words = (re.sub(r"^chromosome ", "chr", word_key(word)) for word in re.split(r"[,;]|\band\b", text.strip("[]()")))
    return frozenset(filter(None, words))
