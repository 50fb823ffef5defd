"""Arrow to numpy and back. pyarrow's own conversions import pandas, which takes longer than scoring a run."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]


def chunks(column: pa.Array | pa.ChunkedArray) -> list[pa.Array]:
    return list(column.chunks) if isinstance(column, pa.ChunkedArray) else [column]


def to_numpy(column: pa.Array | pa.ChunkedArray) -> NDArray[Any]:
    """Numbers without nulls, as an array that must not be written to."""
    parts = [np.from_dlpack(chunk) for chunk in chunks(column) or [pa.nulls(0, column.type)]]
    return parts[0] if len(parts) == 1 else np.concatenate(parts)


def from_numpy(values: NDArray[Any]) -> pa.Array:
    """Numbers or flags."""
    data = np.packbits(values, bitorder="little") if values.dtype == bool else np.ascontiguousarray(values)
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [None, pa.py_buffer(data)])


def strings(values: Sequence[str]) -> pa.Array:
    encoded = [value.encode() for value in values]
    offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int64)
    return pa.LargeStringArray.from_buffers(
        len(values), pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded))
    )


def encode(column: pa.ChunkedArray) -> tuple[Ints, pa.Array]:
    """A code for each text, and the distinct texts that the codes point to."""
    encoded = column.dictionary_encode().combine_chunks()
    return to_numpy(encoded.indices), encoded.dictionary.cast(pa.large_string())


def positions(column: pa.Array | pa.ChunkedArray, among: pa.Array) -> Ints:
    """Where each text stands in `among`; −1 for one that is not there."""
    import pyarrow.compute as pc

    return to_numpy(pc.index_in(column, among).fill_null(from_numpy(np.array([-1], np.int32))[0]))
