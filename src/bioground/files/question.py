"""A survey item: a question, or one option of a checkbox question."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any


@dataclass(frozen=True, slots=True, kw_only=True)
class Question:
    """`id` is the item's column in an export, such as `symptoms___2`."""

    id: str = "1"
    text: str = ""  # of an option: "stem - option"
    section: str = ""
    type: str = ""  # as in REDCap (yesno, radio, checkbox, text, ...), or a text's format: date, number, identifier
    options: str = ""  # "1, Mild | 2, Severe", or "Mild | Severe"
    option: str = ""
    shown_if: str = ""  # REDCap's branching logic
    form: str = ""
    follows: tuple[str, ...] = ()  # the questions whose answers decide whether this one is shown
    cells: Mapping[str, Any] = field(default_factory=dict, compare=False)  # the user's own row
    problems: tuple[str, ...] = ()


def choices_in(options: str) -> list[tuple[str, str]]:
    """The code and the label of each option. Options have codes only if all of them do, and no two the same."""
    items = [item.strip() for item in options.split("|" if "|" in options else "\n" if "\n" in options else ";")]
    items = [item for item in items if item]
    if len(items) == 1 and not re.fullmatch(r"-?\w+, *[^,]+", items[0]):
        items = [item.strip() for item in items[0].split("," if "," in items[0] else "/") if item.strip()]
    for sign in ",=":
        pairs = [(code.strip(), label.strip()) for code, _, label in (item.partition(sign) for item in items)]
        coded = all(label and " " not in code for code, label in pairs) and len(dict(pairs)) == len(pairs)
        if coded and [code.lower() for code, _ in pairs] != ["yes"]:  # "Yes, No" is two options
            return pairs
    return [(item, item) for item in (items if len(items) > 1 else map(str.strip, "".join(items).split(","))) if item]


def with_options_apart(question: Question) -> Iterator[Question]:
    """An item for each option of a checkbox question, named as in a REDCap export. Any other stays whole."""
    choices = choices_in(question.options) if question.type == "checkbox" else []
    for code, label in choices:
        column = f"{question.id}___{re.sub('[^a-z0-9]', '_', code.lower())}"
        yield replace(question, id=column, text=f"{question.text} - {label}", option=label, options="")
    if not choices:
        yield question
