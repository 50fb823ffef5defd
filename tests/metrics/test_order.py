from unittest import mock

import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

from annotation.formats.bundle import RUN
from annotation.metrics.order import ranked
from annotation.metrics.qrels import Qrels

pairs = st.tuples(st.sampled_from("qrs"), st.text("aB0é", min_size=1, max_size=2))
runs = st.lists(
    st.tuples(pairs, st.sampled_from([-1.0, 0.0, 0.5, float("inf")])), unique_by=lambda row: row[0]
)


def table(rows):
    """In chunks of three rows, as a long file comes."""
    whole = pa.Table.from_pylist([{"query_id": q, "doc_id": d, "score": s} for (q, d), s in rows], RUN)
    return pa.Table.from_batches(whole.to_batches(3), RUN)


def plain_ranks(rows):
    best_first = sorted(rows, key=lambda row: (row[1], row[0][1].encode()), reverse=True)
    return {(q, d): [pair for pair, _ in best_first if pair[0] == q].index((q, d)) + 1 for (q, d), _ in rows}


@given(runs, st.booleans(), st.sampled_from([None, 1, 3]))
def test_a_run_is_ordered_by_score_and_then_by_id_as_bytes(rows, comes_sorted, depth):
    if comes_sorted:
        rows = sorted(rows, key=lambda row: (row[0][0], -row[1]))
    queries = [*dict.fromkeys(query for (query, _), _ in rows)]
    expected = sorted(
        (queries.index(q), rank, d) for (q, d), rank in plain_ranks(rows).items() if rank <= (depth or 99)
    )
    result = ranked(table(rows), depth).to_pylist()
    assert [(queries.index(row["query_id"]), row["rank"], row["doc_id"]) for row in result] == expected


@given(runs, st.lists(pairs, unique=True, min_size=1), st.booleans(), st.sampled_from([2, 99]))
def test_judged_pairs_get_the_ranks_that_a_full_sort_gives(rows, others, grouped, pairs_per_part):
    if grouped:
        rows = sorted(rows, key=lambda row: row[0][0], reverse=True)
    judged = [*dict.fromkeys([*others, *(pair for pair, _ in rows[::2])])]
    qrels = Qrels.from_table(
        pa.Table.from_pylist([{"query_id": q, "doc_id": d, "relevance": 1} for q, d in judged])
    )
    with mock.patch("annotation.metrics.qrels._PART_PAIRS", pairs_per_part):
        ranking = qrels.locate(table(rows))
    found = {judged[pair]: rank for pair, rank in zip(ranking.pair, ranking.rank, strict=True)}
    assert found == {pair: rank for pair, rank in plain_ranks(rows).items() if pair in judged}
