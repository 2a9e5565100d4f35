"""Reads JSON and JSON Lines files as numbered records."""

import json
from collections.abc import Callable, Iterator
from typing import Any

from bioground.errors import InputError
from bioground.files.inputs import InputFile
from bioground.limits import check_length

Record = dict[str, Any]

# Numbers stay as typed: an id of 1.10 is not 1.1.
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None, strict=False)


def json_records(file: InputFile, is_record: Callable[[Record], bool]) -> Iterator[tuple[int, Record]]:
    """Accepts a line for each record, a list of records, one record, or an object that wraps a list."""
    if _is_json_lines(file):
        with file.open() as lines:
            for number, line in enumerate(lines, 1):
                check_length(len(line), file.name, number)
                if line.strip():
                    yield number, _record(_decode(line, file, number), file, number)
        return
    content = _decode(file.read(), file, 1)
    if isinstance(content, dict) and not is_record(content):
        lists = [value for value in content.values() if isinstance(value, list) and _holds_records(value, is_record)]
        if len(lists) > 1:
            raise InputError("holds several lists of records; give one list to a file", file.name)
        content = lists[0] if lists else content
    for number, item in enumerate(content if isinstance(content, list) else [content], 1):
        yield number, _record(item, file, number)


def _holds_records(items: list[Any], is_record: Callable[[Record], bool]) -> bool:
    return any(isinstance(item, dict) and is_record(item) for item in items)


def _is_json_lines(file: InputFile) -> bool:
    with file.open() as text:
        lines = (line.strip() for line in text if line.strip())
        first, second = next(lines, ""), next(lines, "")
    return first.startswith("{") and first.endswith("}") and bool(second)


def _decode(text: str, file: InputFile, first_line: int) -> Any:
    try:
        return _DECODER.decode(text.rstrip())
    except json.JSONDecodeError as error:
        cause = f"this is not valid JSON ({error.msg.lower().removesuffix(' at')} at column {error.colno})"
        raise InputError(cause, file.name, first_line + error.lineno - 1) from None
    except RecursionError:
        raise InputError("the JSON is nested too deeply", file.name, first_line) from None


def _record(item: Any, file: InputFile, number: int) -> Record:
    if not isinstance(item, dict):
        raise InputError('each record must be an object with named fields, as in {"id": ...}', file.name, number)
    return item
