"""REDCap data dictionaries, as survey items."""

import re
from collections.abc import Collection, Iterator, Sequence
from html.parser import HTMLParser

from bioground.files.columns import squeeze
from bioground.files.question import Question, with_options_apart
from bioground.files.tables import Row

# The download's headers and the API's, where they differ in more than spacing.
COLUMNS = {
    "form": ("form name", "form", "instrument"),
    "validation": ("text validation type or show slider number", "validation"),
    "identifier": ("identifier",),
    "shown_if": ("shown if", "branching logic show field only if", "branching logic"),
    "matrix": ("matrix group name",),
}

_PIPING = re.compile(r"(?:(?:\[[a-z0-9_-]+(?:\([^()\]]*\))?(?::[^\]]*)?\])+|\{[a-z0-9_]+(?::\w+)?\})(?:['’]s\b)?")
_FIELD = re.compile(r"[\[{]([a-z0-9_-]+)")
_FORMATS = {"date": "date|time", "number": "number|integer|float|int", "contact": "email|phone|zip|postal|ssn|mrn"}
_INLINE = {"b", "i", "u", "em", "strong", "span", "font", "sup", "sub", "a", "mark", "small"}


def is_dictionary(row: Row) -> bool:
    return squeeze(row.headers.get("question", "")) == "fieldlabel" and "id" in row.headers


def questions(rows: Sequence[Row]) -> Iterator[Question]:
    fields = {row.text("id") for row in rows}
    labels = {row.text("id"): plain_text(row.text("question"), fields) for row in rows}
    form = section = matrix = heading = lead_in = ""
    for row in rows:
        if not row.text("id"):
            raise row.error("the field has no name")
        label, header = labels[row.text("id")], plain_text(row.text("section"), fields)
        if squeeze(row.text("form")) != form:
            form, section, matrix, lead_in = squeeze(row.text("form")), "", "", ""
        # The header of a matrix is its question, and ends with it. Any other lasts until the next.
        if row.text("matrix") != matrix:
            matrix, heading = row.text("matrix"), header
        if header and not matrix:
            section = header
        kind = _type_of(row)
        lead_in = label if kind == "descriptive" else lead_in
        own_heading = heading if matrix else lead_in if label.startswith(("...", "…")) else ""
        options = row.text("options") if kind in ("radio", "dropdown", "checkbox") else ""
        question = Question(
            id=row.text("id"),
            text=label,
            section=own_heading or section,
            type=kind,
            options=" | ".join(filter(None, (plain_text(item, fields) for item in options.split("|")))),
            shown_if=row.text("shown_if"),
            form=row.text("form").replace("_", " "),
            follows=tuple(
                labels[name] for name in dict.fromkeys(_FIELD.findall(row.text("shown_if"))) if name in labels
            ),
            cells=row.cells,
        )
        yield from with_options_apart(question)


def plain_text(markup: str, fields: Collection[str]) -> str:
    """Without HTML, piped values and embedded fields. Other words in square brackets stay."""

    def unless_words(found: re.Match[str]) -> str:
        # REDCap's own variables have a hyphen, as in [record-name].
        is_piping = any(name in fields or "-" in name or "_" in name for name in _FIELD.findall(found[0]))
        return " " if is_piping else found[0]

    reader = _TextOnly()
    reader.feed(re.sub(r"<(?![a-zA-Z/!][^<>]*>)", "&lt;", markup))
    reader.close()
    return re.sub(r" (?=[?,.:;](?: |$))", "", " ".join(_PIPING.sub(unless_words, "".join(reader.pieces)).split()))


class _TextOnly(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []

    def handle_data(self, data: str) -> None:
        if not self.cdata_elem:  # a script or a style
            self.pieces.append(data)

    def handle_starttag(self, tag: str, attrs: object = None) -> None:
        self.pieces.append("" if tag in _INLINE else " ")

    def handle_endtag(self, tag: str) -> None:
        self.handle_starttag(tag)


def _type_of(row: Row) -> str:
    kind = row.text("type").lower()
    if kind not in ("text", "notes"):
        return kind
    validation = row.text("validation").lower()
    # Free-text boxes are often marked as identifiers too, only because they might hold one.
    fallback = "identifier" if kind == "text" and row.text("identifier").lower() in ("y", "yes", "1") else kind
    return next((name for name, words in _FORMATS.items() if re.match(words, validation)), fallback)
