"""Tables whose columns have types: Parquet files, Arrow tables and data frames."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from annotation.errors import InputError
from annotation.formats.arrays import strings
from annotation.formats.roles import KNOWN_NAMES, plain
from annotation.formats.sheet import Sheet, as_text, clean_header
from annotation.formats.text import File, check_unpacked_size

if TYPE_CHECKING:
    import pandas as pd

_BATCH_ROWS = 2_048


def read_parquet(file: File) -> Iterator[Sheet]:
    import pyarrow.parquet as pq

    content = file.read_bytes() if file.is_packed else file.content
    try:
        with pq.ParquetFile(
            pa.BufferReader(content) if isinstance(content, bytes) else content,
            buffer_size=1 << 20,
            pre_buffer=False,
        ) as parquet:
            done = size = 0
            for batch in parquet.iter_batches(_BATCH_ROWS, use_threads=False):
                done, size = done + len(batch), size + batch.nbytes
                check_unpacked_size(size, file.size, file.name)
                if file.on_read:
                    file.on_read(done / parquet.metadata.num_rows)
                yield from_arrow(pa.Table.from_batches([batch]), file.name)
            if not done:
                yield from_arrow(parquet.read(), file.name)
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"this Parquet file cannot be read: {error}", file.name) from error


def from_frame(frame: "pd.DataFrame", source: str) -> Sheet:
    if any(plain(str(name)) in KNOWN_NAMES and name not in frame for name in frame.index.names):
        frame = frame.reset_index()
    header = clean_header(frame.columns, source)
    columns = [_from_series(series) for _, series in frame.items()]
    return from_arrow(pa.Table.from_arrays(columns, names=header), source)


def _from_series(series: "pd.Series[str]") -> pa.Array:
    if series.dtype != object:
        return pa.array(series, from_pandas=True)
    return strings(["" if gone else as_text(cell) for cell, gone in zip(series, series.isna(), strict=True)])


def from_arrow(table: pa.Table, source: str) -> Sheet:
    table = table.flatten()
    header = clean_header([name.removeprefix("metadata.") for name in table.column_names], source)
    columns = [_plain_column(column) for column in table.columns]
    return Sheet(source, pa.Table.from_arrays(columns, names=header), np.zeros(len(table), np.int64))


def _plain_column(column: pa.ChunkedArray) -> pa.ChunkedArray:
    if pa.types.is_dictionary(column.type):
        return _plain_column(column.cast(column.type.value_type))
    if pa.types.is_integer(column.type) or pa.types.is_floating(column.type):
        return column
    if column.type in (pa.string(), pa.large_string(), pa.string_view()):
        return column.cast(pa.large_string())
    return pa.chunked_array([strings([as_text(cell) for cell in column.to_pylist()])])
