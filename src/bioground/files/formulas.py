"""Keeps a spreadsheet from running users' text in a CSV or TSV file as a formula."""

import re

_RISKY = re.compile(r"'*(?:[=@\t\r]|[+-](?!\d*\.?\d*$)|\s+[=@])")


def guard(text: str) -> str:
    return f"'{text}" if _RISKY.match(text) else text


def unguard(text: str) -> str:
    """Undo `guard`, so that our own files read back as they were."""
    return text[1:] if text.startswith("'") and _RISKY.match(text) else text
