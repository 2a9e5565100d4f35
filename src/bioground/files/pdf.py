"""A PDF's lines of text, with their place and their type."""

import ctypes
import math
import threading
from bisect import bisect_left
from dataclasses import dataclass
from statistics import median
from typing import Any

from bioground.decoding import printable
from bioground.errors import InputError
from bioground.files.inputs import InputFile

SOFT_HYPHEN = "\ufffe"  # pdfium's mark for a hyphen at the end of a line, which it joins to the next

_PDFIUM = threading.Lock()  # it is not thread-safe
_FEWEST_LETTERS = 20
_GUTTER = 9  # points


@dataclass(slots=True)
class Line:
    text: str
    page: int
    height: float  # of its baseline, from 0 at the top of the page to 1 at its foot
    left: float
    style: tuple[str, float]  # the font and size of its middle
    is_uniform: bool  # whether its first letter has that style too


def read_pages(file: InputFile) -> tuple[list[list[Line]], list[str]]:
    """The lines of each page, and what could not be read."""
    import pypdfium2

    with _PDFIUM:
        try:
            document = pypdfium2.PdfDocument(file.path)
        except pypdfium2.PdfiumError as error:
            cause = (
                "is encrypted; save a copy without a password"
                if "password" in str(error).lower()
                else "is damaged, or is no PDF"
            )
            raise InputError(f"the file {cause}", file.name) from None
        pages, unread = [], []
        for number in range(len(document)):
            try:
                page = document[number]
                lines = _lines(page, number + 1)
                is_picture = sum(len(line.text) for line in lines) < _FEWEST_LETTERS and any(
                    page.get_objects(max_depth=1)
                )
                page.close()
            except pypdfium2.PdfiumError:
                lines, is_picture = [], True
            pages.append(lines)
            unread += [number + 1] * is_picture
        document.close()
    if len(unread) == len(pages) or not any(pages):
        raise InputError("the PDF holds no text; if it is a scan, run OCR on it first", file.name)
    listed = ", ".join(map(str, unread))
    return pages, [f"No text could be read on page {listed}: it is a picture, or damaged."] if unread else []


def _lines(page: Any, number: int) -> list[Line]:
    letters = _Letters(page)
    spans, start = [], 0
    for text in letters.text.split("\r\n"):
        if text.strip():
            spans.append((start + len(text) - len(text.lstrip()), start + len(text.rstrip())))
        start += len(text) + 2
    lines = []
    for start, end in _by_column(spans, letters, page.get_width() / 2):
        text = letters.text[start:end]
        alphabetic = [place for place, character in enumerate(text, start) if character.isalpha()] or [start]
        style = letters.style(alphabetic[len(alphabetic) // 2])
        left, baseline = letters.origin(alphabetic[0])
        uniform = letters.style(alphabetic[0])[0] == style[0]
        lines.append(Line(printable(text), number, 1 - baseline / (page.get_height() or 1), left, style, uniform))
    letters.close()
    return lines


def _by_column(spans: list[tuple[int, int]], letters: "_Letters", middle: float) -> list[tuple[int, int]]:
    """Most files store one column after the other. Where lines run across both, part them and sort them."""
    cuts = {}
    for start, end in spans:
        if end - start > 50 and letters.origin(start)[0] < middle < letters.origin(end - 1)[0]:
            cut = bisect_left(range(end), middle, start, key=lambda place: letters.origin(place)[0])
            cut += letters.text[cut] == " "
            before = len(letters.text[:cut].rstrip()) - 1
            halves = letters.text[start:cut], letters.text[cut:end]
            is_prose = all(len(half) > 24 and sum(map(str.isdigit, half)) < 5 for half in halves)
            if is_prose and letters.origin(cut)[0] - letters.origin(before)[0] > 2 * _GUTTER:
                cuts[start] = cut
    if len(cuts) < max(6, len(spans) / 2):
        return spans
    edge = median(letters.origin(cut)[0] for cut in cuts.values()) - 2
    first, second = [], []
    for start, end in spans:
        cut = bisect_left(range(end), edge, start, key=lambda place: letters.origin(place)[0])
        cut = cut if cut in (start, end) or letters.text[cut - 1] == " " or letters.text[cut] == " " else end
        first += [(start, cut)] * (cut > start)
        second += [(cut, end)] * (cut < end)
    return first + second


class _Letters:
    """A page's text, with a character for each of pdfium's, so that places agree."""

    def __init__(self, page: Any) -> None:
        from pypdfium2 import raw

        self._raw, self._page = raw, page.get_textpage()
        self._handle, self.close = self._page.raw, self._page.close
        self.text: str = self._page.get_text_range()
        if len(self.text) != (count := self._page.count_chars()):
            codes = (raw.FPDFText_GetUnicode(self._handle, place) for place in range(count))
            self.text = "".join(
                SOFT_HYPHEN if code == 2 else chr(code) if 0 < code < 0xD800 or 0xE000 <= code < 0x110000 else " "
                for code in codes
            )
        self._x, self._y = ctypes.c_double(), ctypes.c_double()
        self._name, self._matrix = ctypes.create_string_buffer(200), raw.FS_MATRIX()

    def origin(self, place: int) -> tuple[float, float]:
        self._raw.FPDFText_GetCharOrigin(self._handle, place, self._x, self._y)
        return self._x.value, self._y.value

    def style(self, place: int) -> tuple[str, float]:
        self._raw.FPDFText_GetFontInfo(self._handle, place, self._name, 200, None)
        self._raw.FPDFText_GetMatrix(self._handle, place, self._matrix)
        # The stated size is often 1, and the matrix holds the true one.
        size = self._raw.FPDFText_GetFontSize(self._handle, place) * math.hypot(self._matrix.c, self._matrix.d)
        return self._name.value.decode(errors="replace").rpartition("+")[2], round(size, 1)
