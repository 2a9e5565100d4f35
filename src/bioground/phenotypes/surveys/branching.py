"""Evaluates REDCap's branching logic, as far as is needed to tell that a question was hidden."""

import operator
import re
from collections.abc import Callable

Truth = bool | None  # None: cannot be told
Lookup = Callable[[str], str | None]  # a field's code, or None where the row does not say

_TOKEN = re.compile(
    r"""\s*(?:\[(?P<field>\w+)(?:\((?P<code>[^()]+)\))?\]\s*(?P<sign><>|!=|>=|<=|=|<|>)\s*
          (?:'(?P<single>[^']*)'|"(?P<double>[^"]*)"|(?P<bare>-?[\d.]+))
        |(?P<word>and\b|or\b|[()]))""",
    re.VERBOSE | re.IGNORECASE,
)
_SIGNS = {"=": operator.eq, "<>": operator.ne, "!=": operator.ne}
_ORDERS = {"<": operator.lt, ">": operator.gt, "<=": operator.le, ">=": operator.ge}


def is_hidden(logic: str, lookup: Lookup) -> bool:
    """False for logic with functions, arithmetic or other events, which is not evaluated."""
    tokens = list(_TOKEN.finditer(logic))
    if not tokens or "".join(token[0] for token in tokens) != logic.rstrip():
        return False
    # For each open bracket: its alternatives, each a list of conditions that must all hold.
    groups: list[list[list[Truth]]] = [[[]]]
    for token in tokens:
        word = (token["word"] or "").lower()
        if word == "(":
            groups.append([[]])
        elif word == ")":
            if len(groups) == 1:
                return False
            inner = _truth(groups.pop())
            groups[-1][-1].append(inner)
        elif word == "or":
            groups[-1].append([])
        elif not word:
            groups[-1][-1].append(_compare(token, lookup))
    return len(groups) == 1 and _truth(groups[0]) is False


def _truth(alternatives: list[list[Truth]]) -> Truth:
    each = [False if False in conditions else None if None in conditions else True for conditions in alternatives]
    return True if True in each else None if None in each else False


def _compare(token: re.Match[str], lookup: Lookup) -> Truth:
    option = f"___{re.sub('[^a-z0-9]', '_', token['code'].lower())}" if token["code"] else ""
    value, wanted = lookup(token["field"] + option), token["single"] or token["double"] or token["bare"] or ""
    if value is None:
        return None
    try:
        return bool((_SIGNS | _ORDERS)[token["sign"]](float(value), float(wanted)))
    except ValueError:
        return bool(_SIGNS[token["sign"]](value, wanted)) if token["sign"] in _SIGNS else None
