"""Optional parts, which need packages that the base install lacks."""

from collections.abc import Iterator
from contextlib import contextmanager

from bioground.errors import BiogroundError


@contextmanager
def needs(extra: str) -> Iterator[None]:
    """Wrap the imports of an extra's packages."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise BiogroundError(f"This needs {error.name}. In bioground's folder, run: pip install '.[{extra}]'") from None
