"""Renders the self-contained pages in `templates`."""

from pathlib import Path
from typing import Any, BinaryIO

from bioground.files.output import as_text


def render(template: str, file: BinaryIO, *folders: Path, **values: Any) -> None:
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader([*folders, Path(__file__).with_name("templates")]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    with as_text(file) as text:
        text.writelines(environment.get_template(template).generate(**values))
