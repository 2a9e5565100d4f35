"""Parquet, in and out, a batch of rows at a time."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING, Any, BinaryIO, TypeVar

from bioground.errors import InputError
from bioground.extras import needs
from bioground.files.inputs import InputFile

if TYPE_CHECKING:
    from bioground.files.writers import Layout

T = TypeVar("T")

_BATCH = 5000
_TYPES = {"start": "int64", "end": "int64", "rank": "int64", "score": "float64", "confidence": "float64"}


def parquet_records(file: InputFile) -> Iterator[tuple[int, dict[str, Any]]]:
    with needs("parquet"):
        import pyarrow
        from pyarrow.parquet import ParquetFile

    try:
        with ParquetFile(file.path) as table:
            records = (record for batch in table.iter_batches(_BATCH) for record in batch.to_pylist())
            for number, record in enumerate(records, 1):
                yield number, {name: _as_typed(value) for name, value in record.items()}
    except (pyarrow.ArrowException, OSError, UnicodeDecodeError) as error:
        raise InputError(f"this is not a readable Parquet file ({error})", file.name) from None


def _as_typed(value: Any) -> Any:
    if isinstance(value, float) and value.is_integer():  # pandas makes floats of ids when one is missing
        return int(value)
    return value.decode() if isinstance(value, bytes) else value


def write_parquet(layout: "Layout[T]", results: Iterable[T], file: BinaryIO) -> None:
    with needs("parquet"):
        import pyarrow
        from pyarrow.parquet import ParquetWriter

    schema = pyarrow.schema([(name, _TYPES.get(name, "string")) for name in layout.columns])
    rows = layout.rows(results)
    with ParquetWriter(file, schema) as table:
        while batch := list(islice(rows, _BATCH)):
            columns = [[None if cell == "" else cell for cell in column] for column in zip(*batch, strict=True)]
            table.write_table(pyarrow.table(columns, schema=schema))
