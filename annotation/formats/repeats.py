"""Find the rows of a table that repeat a key, quickly enough for runs of millions of lines."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from annotation.formats.arrays import Ints, encode, from_numpy, to_numpy
from annotation.formats.parallel import in_parallel

Hashes = NDArray[np.uint64]

_ODD = np.uint64(0x9E3779B97F4A7C15)
_FIRST_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], np.uint64)


def first_rows(table: pa.Table, keys: Sequence[str]) -> tuple[Ints, Ints]:
    """The rows whose text in `keys` stood in an earlier row too, and for each the first such row."""
    table = table.select(keys)
    hashes = _hash_rows(table)
    hashes.sort()
    shared = hashes[1:][hashes[1:] == hashes[:-1]]
    if not len(shared):
        return np.empty(0, np.int64), np.empty(0, np.int64)
    # A hash only finds suspects. The text decides.
    suspects = np.flatnonzero(np.isin(_hash_rows(table), shared))
    group = np.zeros(len(suspects), np.int64)
    for column in table.take(from_numpy(suspects)).columns:
        code, texts = encode(column)
        _, first, group = np.unique(group * len(texts) + code, return_index=True, return_inverse=True)
    again = suspects != suspects[first[group]]
    return suspects[again], suspects[first[group]][again]


def _hash_rows(table: pa.Table) -> Hashes:
    batches = table.to_batches(1 << 16)
    hashes = np.zeros(len(table), np.uint64)

    def fill(part: tuple[pa.RecordBatch, Hashes]) -> None:
        batch, out = part
        for column in batch.columns:
            out[:] = _mix(out) + _hash_texts(column)

    parts = np.split(hashes, np.cumsum([len(batch) for batch in batches], dtype=np.int64))
    list(in_parallel(fill, [part for part in zip(batches, parts, strict=False) if len(part[0])]))
    return hashes


def _hash_texts(texts: pa.Array) -> Hashes:
    if pa.types.is_dictionary(texts.type):
        return _hash_texts(texts.dictionary)[to_numpy(texts.indices)]
    texts = texts.cast(pa.large_string())
    _, offset_buffer, data = texts.buffers()
    offsets = np.frombuffer(offset_buffer, np.int64)[texts.offset : texts.offset + len(texts) + 1]
    padded = np.concatenate([np.frombuffer(data, np.uint8)[offsets[0] : offsets[-1]], np.zeros(8, np.uint8)])
    words = np.ndarray(len(padded) - 7, "<u8", padded, strides=(1,))  # The eight bytes from each place.
    starts, lengths = offsets[:-1] - offsets[0], np.diff(offsets)
    hashes: Hashes = words[starts] & _FIRST_BYTES.take(lengths, mode="clip")
    rows = np.flatnonzero(lengths > 8)
    for done in range(8, lengths.max(initial=0), 8):
        left = lengths[rows] - done
        hashes[rows] = _mix(hashes[rows]) + (
            words[starts[rows] + done] & _FIRST_BYTES.take(left, mode="clip")
        )
        rows = rows[left > 8]
    return hashes


def _mix(hashes: Hashes) -> Hashes:
    product = hashes * _ODD
    return product ^ (product >> np.uint64(29))
