"""Parses XML that may be hostile: no entity is fetched or expanded."""

from html.entities import html5
from typing import Any

from bioground.errors import InputError


def parse_xml(content: bytes, name: str) -> Any:
    """The root, with tags bare of their namespace. Entities that name a character, such as &alpha;, are read."""
    from lxml import etree

    parser = etree.XMLParser(
        resolve_entities=False, no_network=True, load_dtd=False, remove_comments=True, remove_pis=True
    )
    try:
        root = etree.fromstring(content.lstrip(b" \t\r\n"), parser)
    except etree.XMLSyntaxError as error:
        raise InputError(f"this is not well-formed XML ({error.msg})", name) from None
    for node in list(root.iter()):
        if isinstance(node.tag, str):
            node.tag = node.tag.rpartition("}")[2]
        else:
            character = etree.Element("entity")
            character.text, character.tail = html5.get(f"{node.name};", f"&{node.name};"), node.tail
            node.getparent().replace(node, character)
    return root
