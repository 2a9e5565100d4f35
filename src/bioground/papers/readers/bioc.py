"""BioC, as XML or JSON."""

from collections.abc import Iterable, Iterator
from typing import Any

from bioground.errors import InputError
from bioground.files.markup import parse_xml
from bioground.papers.paper import Block
from bioground.papers.readers.jats import text_of
from bioground.papers.readers.tables import table_markdown
from bioground.papers.sections import role_of

Passage = tuple[dict[str, str], str]

_ROLES = {"ABSTRACT": "abstract", "REF": "references"} | dict.fromkeys(
    ("ACK_FUND", "AUTH_CONT", "COMP_INT", "ABBR"), "back"
)
_UNTITLED = {
    "INTRO": "Introduction",
    "METHODS": "Methods",
    "RESULTS": "Results",
    "CASE": "Case report",
    "DISCUSS": "Discussion",
    "CONCL": "Conclusions",
}


def read_bioc(content: Any, name: str) -> tuple[str, list[Block]]:
    """`content` is parsed XML or JSON."""
    try:
        documents = _json_documents(content) if isinstance(content, list | dict) else _xml_documents(content)
    except (AttributeError, KeyError, TypeError):
        raise InputError("this JSON is not BioC", name) from None
    if len(documents) != 1:
        raise InputError(f"it holds {len(documents)} papers; give a file for each", name)
    title = next((text for facts, text in documents[0] if facts.get("type") in ("front", "title")), "")
    return title, [block for block in _blocks(documents[0]) if block.text]


def _xml_documents(root: Any) -> list[list[Passage]]:
    return [
        [
            (
                {infon.get("key"): infon.text or "" for infon in passage.iterfind("infon")},
                " ".join(t.text or "" for t in passage.iter("text")),
            )
            for passage in document.iter("passage")
        ]
        for document in root.iter("document")
    ]


def _json_documents(content: Any) -> list[list[Passage]]:
    collections = content if isinstance(content, list) else [content]
    documents = [document for collection in collections for document in collection.get("documents", [collection])]
    return [
        [(dict(passage.get("infons", {})), str(passage.get("text", ""))) for passage in d["passages"]]
        for d in documents
    ]


def _blocks(passages: Iterable[Passage]) -> Iterator[Block]:
    titled = False
    for facts, text in passages:
        kind, section = facts.get("type", ""), facts.get("section_type", "")
        if kind in ("front", "title") and section in ("TITLE", ""):
            continue
        if section == "TABLE" or kind.startswith("table"):
            yield Block("table", _table(facts.get("xml", "")) or text, section="Table")
        elif section == "FIG" or kind.startswith("fig"):
            yield Block("legend", text, section="Figure")
        elif kind.startswith("title") and section != "ABSTRACT":
            titled = True
            yield Block("heading", text, int(kind[-1]) if kind[-1].isdigit() else 1)
        else:
            if not titled and section in _UNTITLED.keys() - {"INTRO"}:
                yield Block("paragraph", text, role=role_of(_UNTITLED[section]) or "", section=_UNTITLED[section])
            else:
                yield Block("paragraph", text, role=_ROLES.get(section, "abstract" if kind == "abstract" else ""))


def _table(markup: str) -> str:
    """Empty if there is none that can be read; the passage's own text has the cells too."""
    try:
        return table_markdown(parse_xml(markup[markup.index("<table") : markup.rindex(">") + 1].encode(), ""), text_of)
    except ValueError:
        return ""
