import numpy as np
import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

from annotation.formats import repeats

ids = st.builds(
    "{}{}".format, st.sampled_from(["", "1234567", "a long shared prefix/"]), st.text("a\0é", max_size=2)
)


def found(pairs):
    table = pa.table(
        {name: pa.array([pair[n] for pair in pairs], pa.string()) for n, name in enumerate("qd")}
    )
    rows, firsts = repeats.first_rows(pa.Table.from_batches(table.to_batches(1000), table.schema), ["q", "d"])
    return [*zip(rows.tolist(), firsts.tolist(), strict=True)]


@given(st.lists(st.tuples(st.sampled_from("qr"), ids), max_size=40))
def test_repeats_are_those_that_a_plain_search_finds(pairs):
    assert found(pairs) == [
        (row, pairs.index(pair)) for row, pair in enumerate(pairs) if pairs.index(pair) < row
    ]


def test_a_repeat_is_found_where_a_long_table_is_cut_into_parts():
    pairs = [(str(row // 1000), str(row % 1000)) for row in range(140_000)]
    pairs[65_999] = pairs[65_000]
    assert found(pairs) == [(65_999, 65_000)]


def test_equal_hashes_alone_make_no_repeat(monkeypatch):
    monkeypatch.setattr(repeats, "_hash", lambda texts: np.zeros(len(texts), np.uint64))
    assert found([("q", "a"), ("q", "b"), ("r", "a"), ("q", "b")]) == [(3, 1)]
