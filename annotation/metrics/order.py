"""The one order of a run: by score descending, then by doc id descending as bytes, as in trec_eval."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from annotation.formats.arrays import Floats, Ints, encode, from_numpy, take, to_numpy


def ranked(run: pa.Table, depth: int | None = None) -> pa.Table:
    """The run in order, each query's rows together, with a `rank` from 1 and cut at `depth`."""
    query, query_ids = encode(run["query_id"])
    rank, sizes = ranks(run, query, len(query_ids), np.arange(len(run)))
    rows = np.empty(len(run), np.int64)
    rows[(np.cumsum(sizes) - sizes)[query] + rank - 1] = np.arange(len(run))
    if depth is not None:
        rows = rows[rank[rows] <= depth]
    return run.take(from_numpy(rows)).append_column("rank", from_numpy(rank[rows]))


def ranks(run: pa.Table, query: Ints, queries: int, rows: Ints) -> tuple[Ints, Ints]:
    """The ranks of the given rows, and the length of each query's list. `query` codes each row's query.

    Most runs come sorted by score and few of their rows are judged, so this sorts only what it must.
    """
    score = to_numpy(run["score"])
    order, places = None, rows
    if not _is_sorted(query, score):
        order = _by_query_and_score(query, score)
        query, score = query[order], score[order]
        place_of = np.empty(len(order), np.uint32)
        place_of[order] = np.arange(len(order), dtype=np.uint32)
        places = place_of[rows].astype(np.int64)
    starts = np.r_[np.searchsorted(query, np.arange(queries, dtype=query.dtype)), len(query)]
    tied = np.flatnonzero(score[1:] == score[:-1])
    places = _break_ties(places, tied[query[tied] == query[tied + 1]], run["doc_id"], order)
    return places - starts[query[places]] + 1, np.diff(starts)


def _is_sorted(query: Ints, score: Floats) -> bool:
    rises = np.flatnonzero(score[1:] > score[:-1])
    return bool((query[1:] >= query[:-1]).all() and (query[rises] != query[rises + 1]).all())


def _by_query_and_score(query: Ints, score: Floats) -> Ints:
    order = np.argsort(score)[::-1]
    # numpy's stable sort takes linear time on codes of 16 bits.
    narrow = query.astype(np.min_scalar_type(query.max()))
    return order[np.argsort(narrow[order], kind="stable")]


def _break_ties(places: Ints, tied: Ints, doc_ids: pa.ChunkedArray, order: Ints | None) -> Ints:
    """Where `places` move once ties are settled. A place in `tied` has the same score as the next."""
    if not len(tied):
        return places
    gaps = np.diff(tied) > 1
    firsts, lasts = tied[np.r_[True, gaps]], tied[np.r_[gaps, True]] + 1
    group = np.searchsorted(firsts, places, side="right") - 1
    in_tie = (group >= 0) & (places <= lasts[group])
    needed, group = np.unique(group[in_tie], return_inverse=True)
    sizes = (lasts - firsts + 1)[needed]
    shift = firsts[needed] - (np.cumsum(sizes) - sizes)  # From a member's number to its place.
    members = np.arange(sizes.sum()) + np.repeat(shift, sizes)
    groups = np.repeat(needed, sizes)
    rows = members if order is None else order[members]
    rising = np.argsort(rows, kind="stable")
    ties = pa.Table.from_arrays([from_numpy(groups[rising]), take(doc_ids, rows[rising])], ["group", "id"])
    by_id = pc.sort_indices(ties.combine_chunks(), [("group", "ascending"), ("id", "descending")])
    moved = np.empty_like(members)
    moved[rising[to_numpy(by_id)]] = members
    settled = places.copy()
    settled[in_tie] = moved[places[in_tie] - shift[group]]
    return settled
