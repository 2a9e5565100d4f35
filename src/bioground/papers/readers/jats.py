"""JATS XML, also inside an OAI or E-utilities envelope."""

from collections.abc import Iterator
from typing import Any

from bioground.errors import InputError
from bioground.papers.paper import Block
from bioground.papers.readers.tables import table_markdown

_FLOATS = {
    "fig",
    "table-wrap",
    "fig-group",
    "table-wrap-group",
    "supplementary-material",
    "boxed-text",
    "list",
    "def-list",
}
_SPACED = {
    "p",
    "title",
    "label",
    "break",
    "list-item",
    "td",
    "th",
    "surname",
    "given-names",
    "article-title",
    "source",
    "year",
    "fn",
}
_UNSEEN = {"tex-math", "object-id", "alt-text", "long-desc", "graphic", "permissions"}
_SECTIONS = {"sec", "app", "ack", "notes", "fn-group", "glossary", "ref-list", "abstract"}


def read_jats(article: Any, name: str) -> tuple[str, list[Block]]:
    if (body := article.find("body")) is None:
        raise InputError("it holds no full text, as is usual for a paper that is not open access", name)
    blocks = []
    for abstract in article.iterfind("front/article-meta/abstract"):
        blocks += [Block("heading", "Abstract", 1, role="abstract"), *_blocks(abstract, 2, "abstract")]
    blocks += _blocks(body, 1)
    for statement in article.iterfind("front//custom-meta"):
        if "availability" in (statement.findtext("meta-name") or "").lower():
            blocks += [
                Block("heading", "Data availability", 1),
                Block("paragraph", text_of(statement.find("meta-value"))),
            ]
    for part in (*article.iterfind("front/notes"), *article.iterfind("back/*"), *article.iterfind("floats-group")):
        if part.tag == "ref-list":
            blocks += [Block("heading", "References", 1, role="references"), *_blocks(part, 2, "references")]
        else:
            blocks += _section(part, 1, "Acknowledgements" if part.tag == "ack" else "Footnotes")
    return text_of(article.find("front//article-title")), [block for block in blocks if block.text]


def _section(section: Any, level: int, untitled: str = "", role: str = "") -> Iterator[Block]:
    title = text_of(section.find("title"))
    if (
        "availability" in (section.get("sec-type") or section.get("notes-type") or "")
        and "availab" not in title.lower()
    ):
        title = "Data availability"
    if title or untitled:
        yield Block("heading", title or untitled, level, role=role)
    yield from _blocks(section, level + bool(title), role)


def _blocks(parent: Any, level: int, role: str = "") -> Iterator[Block]:
    for node in parent:
        if node.tag in ("title", "label", *_UNSEEN):
            continue
        if node.tag == "ref-list":
            yield from _blocks(node, level, "references")
        elif node.tag in _SECTIONS:
            yield from _section(node, level, role=role)
        elif node.tag in ("fig", "table-wrap", "supplementary-material"):
            yield from _float(node, role)
        elif node.tag in ("p", "ref", "disp-formula", "preformat") or not len(node):
            yield Block("paragraph", text_of(node, skip=_FLOATS), role=role)
            yield from _blocks((child for child in node if child.tag in _FLOATS), level, role)
        else:
            yield from _blocks(node, level, role)


def _float(node: Any, role: str) -> Iterator[Block]:
    label = text_of(node.find("label"))
    caption = f"{label} {text_of(node.find('.//caption'))}".strip()
    kind = "table" if node.tag == "table-wrap" else "legend"
    section = label or kind.title()
    yield Block(kind, caption, role=role, section=section)  # type: ignore[arg-type]
    if node.tag == "table-wrap":
        tables = [table_markdown(table, text_of) for table in node.iter("table")] or ["(This table is only a picture.)"]
        for text in (*tables, text_of(node.find("table-wrap-foot"))):
            yield Block("table", text, role=role, section=section)


def text_of(node: Any, skip: frozenset[str] | set[str] = frozenset()) -> str:
    def pieces(element: Any) -> Iterator[str]:
        yield element.text or ""
        for child in element:
            is_only_formula = child.tag == "tex-math" and element.find("math") is None
            if child.tag not in skip and (child.tag not in _UNSEEN or is_only_formula):
                inner = "".join(pieces(child))
                # 10<sup>3</sup> must not become 103.
                yield (
                    f"^{inner}"
                    if child.tag == "sup" and inner.strip()
                    else f" {inner} "
                    if child.tag in _SPACED
                    else inner
                )
            yield child.tail or ""

    return "" if node is None else " ".join("".join(pieces(node)).split())
