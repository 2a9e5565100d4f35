"""From names of files, folders and papers' ids to papers."""

import json
import os
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path

from bioground.errors import InputError
from bioground.files.inputs import InputFile, input_files
from bioground.files.letters import read_letter
from bioground.files.markup import parse_xml
from bioground.limits import LARGEST_PAPER
from bioground.papers import europe_pmc, sections
from bioground.papers.paper import Block, Paper
from bioground.papers.readers import bioc, html, jats, markdown, pdf

SUFFIXES = (".xml", ".nxml", ".pdf", ".html", ".htm", ".xhtml", ".json", ".md", ".txt", ".docx", ".ris")


def read_papers(names: Sequence[str | os.PathLike[str]], wanted: Collection[str] = ()) -> Iterator[Paper]:
    """One for each, in order. Among several, one that cannot be read says why; a lone one raises `InputError`."""
    chosen = sections.read_choice(wanted)
    with ExitStack() as stack:
        sources: list[InputFile | str] = []
        for name in (os.fspath(given) for given in names):
            if not os.path.exists(name) and (known := europe_pmc.paper_id(name)):  # noqa: PTH110
                sources.append(known)
            else:
                files = stack.enter_context(input_files([name], SUFFIXES))
                for file in files:
                    sources += _listed_ids(file) or [file]
        stems = Counter(source.stem for source in sources if isinstance(source, InputFile))
        for source in sources:
            name = source if isinstance(source, str) else source.stem if stems[source.stem] == 1 else source.name
            try:
                yield _paper(
                    InputFile(europe_pmc.fetch(source), source) if isinstance(source, str) else source, name, chosen
                )
            except InputError as error:
                if len(sources) == 1:
                    raise
                yield Paper(name, "", (), (str(error),), unreadable=True)


def _listed_ids(file: InputFile) -> list[str]:
    if file.suffix not in (".ris", ".txt", ".csv", ".tsv", "") or file.kind == "pdf":
        return []
    try:
        text = file.read()
    except InputError:
        return []
    if re.match(r"\s*TY  - ", text):
        return europe_pmc.ids_in_ris(text)
    lines = [line.strip(' ,;"') for line in text.splitlines() if line.strip(' ,;"') and not line.startswith("#")]
    lines = [line for line in lines if line.lower() not in ("pmid", "pmcid", "doi", "id")]
    ids = [europe_pmc.paper_id(line) for line in lines]
    return [known or line for known, line in zip(ids, lines, strict=True)] if 2 * ids.count(None) <= len(ids) else []


def _paper(file: InputFile, name: str, chosen: set[str]) -> Paper:
    if Path(file.path).stat().st_size > LARGEST_PAPER:
        raise InputError(f"the file is larger than {LARGEST_PAPER // 1_000_000} MB", file.name)
    problems: list[str] = []
    if file.kind == "pdf":
        title, blocks, problems = pdf.read_pdf(file)
    else:
        title, blocks = _read_text(file)
    if not blocks:
        raise InputError("it holds no text", file.name)
    kept, notes = sections.select(sections.with_roles(blocks, levels_are_sure=file.kind != "pdf"), chosen)
    return Paper(name, title, tuple(kept), (*problems, *notes))


def _read_text(file: InputFile) -> tuple[str, list[Block]]:
    text = read_letter(file)[0]
    start = text[:3000].lstrip().lower()
    if file.suffix in (".html", ".htm", ".xhtml") or (start.startswith("<") and re.search(r"<(!doctype )?html", start)):
        return html.read_html(text, file.name)
    if file.kind == "json":
        try:
            return bioc.read_bioc(json.loads(text), file.name)
        except (json.JSONDecodeError, RecursionError):
            raise InputError("this is not valid JSON", file.name) from None
    if file.suffix not in (".xml", ".nxml") and not re.match(r"<(\?xml|!doctype|article|collection|document)", start):
        return markdown.read_markdown(text)
    root = parse_xml(re.sub(r"^\s*<\?xml[^>]*>", "", text).encode(), file.name)
    if root.tag in ("collection", "document"):
        return bioc.read_bioc(root, file.name)
    if len(articles := list(root.iter("article"))) != 1:
        raise InputError(f"it holds {len(articles)} articles in JATS or BioC; give a file for each paper", file.name)
    return jats.read_jats(articles[0], file.name)
