"""A PDF's lines, gathered into headings, paragraphs, legends and tables."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

from bioground.files.inputs import InputFile
from bioground.files.pdf import SOFT_HYPHEN, Line, read_pages
from bioground.papers.paper import Block, Kind
from bioground.papers.readers.pdf_cleaning import without_furniture
from bioground.papers.sections import role_of

CAPTION = re.compile(
    r"\s*(?P<label>(?:Supplementary |Extended Data )?"
    r"(?:(?P<table>T ?(?:able|A ?B ?L ?E))|F ?(?:ig(?:ure|\.)?|I ?G(?: ?U ?R ?E|\.)?)|Scheme)"
    r"[\s-]?S?(?:\d+|[IVX]+\b))"
    r"(?:\s*[.:|–—]\s*(?![a-z\d)])|\s+[A-Z(]|\s*$)"
)
_MAIN = ("introduction", "methods", "results", "discussion")
_RUN_IN = re.compile(
    r"(data (?:and \w+ )?availability(?: statement)?|availability of data and materials?)[:.]\s+(?=\S)", re.IGNORECASE
)
_LIKE_A_HEADING = re.compile(r"[\d.|\s]*[A-Z].*[a-zA-Z]{3}.*(?<![.,])")
_SAME_SIZE = 0.35


def read_pdf(file: InputFile) -> tuple[str, list[Block], list[str]]:
    pages, problems = read_pages(file)
    lines = without_furniture(pages)
    if not lines:
        return "", [], problems
    body = _body_style(lines)
    levels = _heading_levels(lines, body)
    kinds = _kinds(lines, body, levels)
    words = Counter(re.findall(r"[\w-]+", " ".join(line.text for line in lines).lower()))
    blocks = [block for block in _gathered(lines, kinds, levels, words) if block.text]
    first = [line for line in lines if line.page == 1 and len(line.text) > 12]
    largest = max((line.style[1] for line in first), default=0)
    title = _joined([line.text for line in first if line.style[1] == largest > body[1] + 1], words)
    return title[:300], blocks, problems


def _body_style(lines: Sequence[Line]) -> tuple[str, float]:
    """The commonest in running text. References and tables are often smaller, and longer."""
    sizes = Counter[tuple[str, float]]()
    for line in lines:
        sizes[line.style] += 1 + 100 * len(re.findall(r" (?:the|was|were|that|with|to|we) ", line.text))
    return sizes.most_common(1)[0][0]


def _heading_levels(lines: Sequence[Line], body: tuple[str, float]) -> dict[int, int]:
    """Main headings share one style: that in which most of the usual names stand, over most pages."""
    named = {
        n: role for n, line in enumerate(lines) if not line.text.lstrip()[:1].islower() and (role := role_of(line.text))
    }
    by_style = defaultdict(list)
    for number, role in named.items():
        if role in _MAIN:
            by_style[lines[number].style].append(number)

    def merit(style: tuple[str, float]) -> tuple[int, float]:
        own = by_style[style]
        return len({named[n] for n in own}) + len({lines[n].page for n in own}), style[1]

    main = max(by_style, key=merit, default=None)
    levels = {}
    for number, line in enumerate(lines):
        is_short = len(line.text) < 90 and line.is_uniform and not CAPTION.match(line.text)
        is_main_style = main is not None and line.style[0] == main[0] and abs(line.style[1] - main[1]) < _SAME_SIZE
        stands_out = line.style != body
        role = named.get(number)
        after_a_stop = not number or lines[number - 1].text.rstrip()[-1:] in ".)]" or number - 1 in levels
        if role in _MAIN:
            is_like_main = (
                main is not None and stands_out and line.style[1] >= main[1] and line.page > 1 and main != body
            )
            if (is_main_style and (stands_out or not line.text.endswith("."))) or is_like_main:
                levels[number] = 1
            elif stands_out and line.style[1] >= body[1] and line.page > 1:
                levels[number] = 2
        elif role and (stands_out or (after_a_stop and not line.text.endswith("."))):
            levels[number] = 1 if is_main_style or role == "references" else 2
        elif is_short and after_a_stop and line.style[0] != body[0] and line.style[1] > body[1] - _SAME_SIZE:
            levels |= {number: 1 if is_main_style else 2} if _LIKE_A_HEADING.fullmatch(line.text) else {}
    return levels


def _kinds(lines: Sequence[Line], body: tuple[str, float], levels: dict[int, int]) -> list[tuple[Kind, str]]:
    """The kind of each line, and the label of its figure or table."""
    kinds: list[tuple[Kind, str]] = []
    current: tuple[Kind, str] = ("paragraph", "")
    at_the_end = False  # past the references, where manuscripts put their tables and legends
    size = 0.0
    for number, line in enumerate(lines):
        before = lines[number - 1]
        caption, role = CAPTION.match(line.text), role_of(line.text) if number in levels else None
        is_body = line.style[0] == body[0] and abs(line.style[1] - body[1]) < _SAME_SIZE
        gap = abs(line.height - before.height) * 800 / max(line.style[1], 1) if line.page == before.page else 99
        if caption and (not is_body or not line.is_uniform or gap > 2.2 or at_the_end):
            current, size = ("table" if caption["table"] else "legend", caption["label"]), line.style[1]
        elif role:
            current, at_the_end = ("paragraph", ""), role == "references" or (at_the_end and role not in _MAIN)
        elif current[0] != "paragraph":
            is_small = size < body[1] - _SAME_SIZE
            is_prose = is_body and len(line.text) > 35 and sum(map(str.isdigit, line.text)) < 8
            is_reference = (
                at_the_end
                and is_small
                and (line.page != before.page or bool(re.match(r"\[?\d+[.\]] [A-Z]", line.text)))
            )
            ends = is_body or number in levels if is_small else is_prose and gap > 2.2 and not at_the_end
            if (
                is_reference
                or (ends and not at_the_end)
                or (line.page != before.page and current[0] == "legend" and not at_the_end)
            ):
                current = ("paragraph", "")
        kinds.append(("heading", "") if number in levels and current[0] == "paragraph" else current)
    return kinds


def _gathered(
    lines: Sequence[Line], kinds: list[tuple[Kind, str]], levels: dict[int, int], words: Counter[str]
) -> Iterator[Block]:
    """Figures and tables wait until the paragraph that they interrupt has ended."""
    waiting: list[Block] = []
    is_open = False
    for (kind, label, page), group in groupby(range(len(lines)), lambda n: (*kinds[n], lines[n].page)):
        numbers = list(group)
        if kind in ("table", "legend"):
            texts = [lines[n].text for n in numbers]
            text = "\n".join(_joined([row], words) for row in texts) if kind == "table" else _joined(texts, words)
            waiting.append(Block(kind, text, page=page, section=label))
            continue
        for own in ([n] for n in numbers) if kind == "heading" else _paragraphs(lines, numbers):
            is_open = is_open and kind != "heading"
            if not is_open:
                yield from waiting
                waiting = []
            text = _joined([lines[n].text for n in own], words)
            if run_in := _RUN_IN.match(text):
                yield Block(kind, text, page=page, role="availability", section=run_in[1])
            else:
                yield Block(kind, text, levels[own[0]] if kind == "heading" else 0, page, continues=is_open)
            is_open = kind != "heading" and not text.endswith((".", ":"))
    yield from waiting


def _paragraphs(lines: Sequence[Line], numbers: list[int]) -> Iterator[list[int]]:
    usual = sorted(len(lines[n].text) for n in numbers)[len(numbers) // 2]
    paragraph: list[int] = []
    for number in numbers:
        if paragraph:
            last, line = lines[paragraph[-1]], lines[number]
            ended = last.text.endswith(".") and (len(last.text) < 0.8 * usual or 5 < line.left - last.left < 30)
            if ended or _RUN_IN.match(line.text):
                yield paragraph
                paragraph = []
        paragraph.append(number)
    yield paragraph


def _joined(texts: Sequence[str], words: Counter[str]) -> str:
    """A hyphen at a line's end stays if the word has one elsewhere, or if a digit or a capital follows."""

    def mended(found: re.Match[str]) -> str:
        is_own = (
            not found[2][0].islower() or words[f"{found[1]}-{found[2]}".lower()] > words[(found[1] + found[2]).lower()]
        )
        return found[1] + "-" * is_own + found[2]

    text = " ".join(" ".join(texts).split())
    return re.sub(rf"\b(\w+){SOFT_HYPHEN} ?(\w+)", mended, text).replace(SOFT_HYPHEN, "-")
