"""The text of a letter: plain, PDF or docx."""

import zipfile
import zlib

from bioground.errors import InputError
from bioground.files.inputs import InputFile
from bioground.files.markup import parse_xml
from bioground.limits import check_archive

_MARKS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}


def read_letter(file: InputFile) -> tuple[str, tuple[str, ...]]:
    """The text, and what could not be read."""
    if file.kind == "docx":
        return _docx_text(file), ()
    if file.kind != "pdf":
        return file.read(), ()
    from bioground.files.pdf import SOFT_HYPHEN, read_pages

    pages, problems = read_pages(file)
    return "\n".join(line.text.replace(SOFT_HYPHEN, "-\n") for page in pages for line in page), tuple(problems)


def _docx_text(file: InputFile) -> str:
    try:
        check_archive(file.path, file.name)
        with zipfile.ZipFile(file.path) as archive:
            root = parse_xml(archive.read("word/document.xml"), file.name)
    except (zipfile.BadZipFile, zlib.error, KeyError, RuntimeError):
        raise InputError("the file is damaged, has a password or is not a docx document", file.name) from None
    for unseen in list(root.iter("del", "moveFrom", "Fallback", "pPr")):  # struck out, a second copy, or only layout
        unseen.clear()
    paragraphs: dict[object, list[str]] = {paragraph: [] for paragraph in root.iter("p")}
    for node in root.iter("t", *_MARKS):
        if (paragraph := next(node.iterancestors("p"), None)) is not None:
            paragraphs[paragraph].append(_MARKS.get(node.tag) or node.text or "")
    lines = {paragraph: "".join(pieces) for paragraph, pieces in paragraphs.items()}
    for row in root.iter("tr"):  # "Seizures | No" must stay on one line, or it would read as present
        if cells := [paragraph for paragraph in row.iter("p") if lines.get(paragraph)]:
            lines[cells[0]] = ": ".join(
                [lines[cells[0]].rstrip(": "), *filter(None, [", ".join(map(lines.pop, cells[1:]))])]
            )
    if not (text := "\n\n".join(filter(None, lines.values()))).strip():
        raise InputError("the document holds no text", file.name)
    return text
