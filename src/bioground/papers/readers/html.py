"""A publisher's or PMC's web page."""

import re
from collections.abc import Iterator
from typing import Any

from bioground.errors import InputError
from bioground.papers.paper import Block, Kind
from bioground.papers.readers.tables import table_markdown

_UNSEEN = (
    "script",
    "style",
    "nav",
    "footer",
    "form",
    "button",
    "noscript",
    "svg",
    "select",
    "template",
    "iframe",
    "head",
    "annotation",
)
_BLOCKS = {
    "p",
    "div",
    "section",
    "article",
    "main",
    "ul",
    "ol",
    "li",
    "table",
    "figure",
    "figcaption",
    "dl",
    "dd",
    "dt",
    "blockquote",
    "header",
    "aside",
    "body",
    *(f"h{n}" for n in range(1, 7)),
}
_FIGURE = re.compile(r"(?:^|\s)(?:fig|figure|fig-caption|figcaption)(?:\s|$)")
_TABLE = re.compile(r"(?:^|\s)(?:tw|table-wrap|table-caption|table-expansion|article-table)(?:\s|$)")
_FURNITURE = re.compile(
    r"(?:open in a new (?:tab|window)|view (?:popup|inline|larger.*)|download.{0,30}|"
    r"full size \w+|go to:?|back to top)\W*",
    re.I,
)


def read_html(text: str, name: str) -> tuple[str, list[Block]]:
    from lxml import etree, html

    try:
        root = html.document_fromstring(
            re.sub(r"^\s*<\?xml[^>]*>", "", text),
            html.HTMLParser(remove_comments=True, remove_pis=True, no_network=True),
        )
    except etree.ParserError:
        raise InputError("the page holds no text", name) from None
    titles = root.xpath('//meta[@name="citation_title"]/@content') or [
        node.text_content() for node in root.iter("h1", "title")
    ]
    for node in list(root.iter(*_UNSEEN)):
        if node.tag != "form" or node.find(".//h2") is None:  # some sites wrap the whole page in a form
            node.drop_tree()
    parts = [*root.iter("article"), *root.iter("main")]
    whole = len(root.text_content())
    body = next((part for part in parts if len(part.text_content()) > whole / 2), root)
    blocks = [block for block in _blocks(body, "paragraph") if block.text and not _FURNITURE.fullmatch(block.text)]
    return " ".join("".join(titles[:1]).split()), blocks


def _blocks(node: Any, kind: Kind) -> Iterator[Block]:
    marks = node.get("class", "")
    if _TABLE.search(marks) or (node.tag == "figure" and node.find(".//table") is not None):
        kind = "table"
    elif kind == "paragraph" and (node.tag in ("figure", "figcaption") or _FIGURE.search(marks)):
        kind = "legend"
    section = "" if kind == "paragraph" else "Table" if kind == "table" else "Figure"
    if node.tag == "table" and node.find(".//h2") is None:
        for text in (_text_of(node.find("caption")), table_markdown(node, _text_of)):
            yield Block("table", text, section="Table")
    elif re.fullmatch("h[1-6]", node.tag) and kind == "paragraph":
        yield Block("heading", _text_of(node), int(node.tag[1]))
    else:
        run = [node.text or ""]
        for child in node:
            if child.tag in _BLOCKS or next(child.iter(*_BLOCKS), None) is not None:
                yield Block(kind, " ".join("".join(run).split()), section=section)
                yield from _blocks(child, kind)
                run = []
            else:
                run += _pieces(child)
            run.append(child.tail or "")
        yield Block(kind, " ".join("".join(run).split()), section=section)


def _pieces(node: Any) -> Iterator[str]:
    yield "^" if node.tag == "sup" else " " if node.tag == "br" or node.tag in _BLOCKS else ""
    yield node.text or ""
    for child in node:
        yield from _pieces(child)
        yield child.tail or ""


def _text_of(node: Any) -> str:
    return "" if node is None else " ".join("".join(_pieces(node)).split())
