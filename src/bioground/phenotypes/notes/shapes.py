"""Decide whether words that spell a name belong together, from the kinds of word around and between them."""

import re
from enum import IntEnum
from functools import lru_cache
from itertools import pairwise


class Fit(IntEnum):
    """How closely the words are bound, best first."""

    TIGHT = 0  # "low-set ears", "ears were low set"
    LOOSE = 1  # "long smooth philtrum"
    SHARED = 2  # "short fingers and toes"
    IMPLIED = 3  # "Ears: low set"


# Each rule reads `left<gap>right;after` in the letters of `words`, with fillers taken out of the gap. `left` and
# `right` are all of the name's words on either side of the gap, and `after` is what follows its last word.
_SITE = r"\w*[as]\w*"
_ENDS = r";(?!j*[asp]|x)"  # the quality describes nothing that follows it
_RULES = [
    (None, r"\w*a<l?>j+;j*[as]"),  # long FINGERS SHORT toes
    (None, r".*j<o>.*;x"),  # HIGH in BLOOD samples
    (Fit.TIGHT, r".*<l?>|.*[^asp]<o>|.*<o>[asp]"),
    (Fit.TIGHT, rf".*[^j]<(?:v+n?(?:o?v)*|n|:n?)>(?:[jp]+{_ENDS}|.*x;(?![as]))"),  # EARS were not LOW SET
    (Fit.LOOSE, rf"{_SITE}<[w(]>[jx]+;(?![aspox])"),  # FINGERS with CLINODACTYLY
    (Fit.LOOSE, r".*[jpf]<[jp]{1,3}>[asp]|.*j<[jp]>x|.*[asp]<p{1,2}>|.*[jp]<[as]>a"),  # LONG smooth PHILTRUM
    (Fit.LOOSE, r".*[xj]<[jv]?o[jp]{0,3}(?:[as]o?)?>[asp]"),  # HYPOPLASIA of the distal PHALANGES
    (Fit.LOOSE, r".*s<j>x|.*j<[as]>x"),  # RENAL cystic DYSPLASIA
    (Fit.SHARED, r"[jpf]*j<j*(?:[,&|u]+j+)*[,&|u]+j*p*>(?:[jp]*[asp])|[jpf]*j<[&|]j>x"),  # LONG and smooth PHILTRUM
    (Fit.SHARED, r".*x<[&|]j?xop*>[asp]"),  # HYPOPLASIA and dysplasia of the NAILS
    (Fit.SHARED, r".*[^as]<j?o?p*[as]{1,2}(?:,p*[as]{1,2})*,?[&|]o?p*>[asp]+;(?![xjv])"),  # SHORT fingers and TOES
    (Fit.SHARED, r".*[^as]<o?p*[as]{1,2}(?:,p*[as]{1,2})*,>[asp]+;(?:,[&|]|[&|]|,p*a[,&|])"),
    (Fit.SHARED, r".*[xj]<s[&|]>s[ax];|.*[xjp]<o?p(?:[,&|]+p)*[,&|]+>p|.*p<(?:[,&|]+p)+>"),  # UPPER and lower LIMB
    (Fit.SHARED, r"[ps]*s<(?:[,&|]+s)+>[ax]|p*a<[&|]p*a>x;(?![as])"),  # PALMAR and plantar PITS
    (Fit.SHARED, rf"[asp]+<(?:,p*a)*,?&p*[as]?av+n?>j+{_ENDS}"),  # FINGERS and toes are LONG
    (Fit.SHARED, rf"[aspx]*[ax]<(?:v+|:)n?(?:j+[,&|u]*n?)+>[jp]+{_ENDS}"),  # EARS were small and LOW SET
    (Fit.SHARED, rf"[asp]*a<n?(?:j+[,&|u]+n?)+>[jp]+{_ENDS}"),
]
_COMPILED = [(fit, re.compile(rule)) for fit, rule in _RULES]
_OPENS_ITEM = re.compile(r"[.:,&|uwnl][fj]*$")
_CLOSES_ITEM = re.compile(r"f*(?:$|[.,&|uwl(])")
_LONGEST_GAP = 7


@lru_cache(maxsize=50_000)
def fit_of(kinds: str, places: tuple[int, ...]) -> Fit | None:
    """How well the words at `places` fit together. `kinds` runs from the first of them to a little past the last."""
    own = "".join(kinds[place] for place in places)
    after = kinds[places[-1] + 1 :].replace("f", "")
    if own[-1] == "s" and after.startswith(("a", "x", "s")) and own[0] == "j":
        return None  # PROMINENT NASAL root is not a prominent nose
    worst = Fit.TIGHT
    for count, (left, right) in enumerate(pairwise(places), 1):
        gap = kinds[left + 1 : right].replace("f", "")
        fit = _gap_fit(f"{own[:count]}<{gap}>{own[count:]};{after}") if len(gap) <= _LONGEST_GAP else None
        if fit is None:
            return None
        worst = max(worst, fit)
    return worst


def is_whole_item(kinds: str, first: int, last: int) -> bool:
    """Whether these words make up an item of a list, and so may describe the site in the heading above them."""
    return bool(_OPENS_ITEM.search(kinds, max(0, first - 4), first) and _CLOSES_ITEM.match(kinds, last + 1, last + 5))


@lru_cache(maxsize=50_000)
def _gap_fit(shape: str) -> Fit | None:
    return next((fit for fit, rule in _COMPILED if rule.match(shape)), None)
