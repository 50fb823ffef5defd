"""The tops of all runs of a series, as numbers. A run is read once, however often the project changes."""

from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from annotation.corpus import runs
from annotation.corpus.contents import Contents
from annotation.corpus.runs import Run
from annotation.corpus.stored import runs as stored_runs
from annotation.frames import IDS
from annotation.store import bulk
from annotation.store.versions import incremental

_ROWS_AT_ONCE = 500_000


class RunTop(NamedTuple):
    pair: NDArray[np.uint32]
    """Rows of `SeriesTops.pairs`."""
    rank: NDArray[np.int32]


class SeriesTops(NamedTuple):
    pairs: pl.DataFrame
    """query_id and doc_id of all that any of the tops has had. Rows are only added."""
    by_digest: dict[str, RunTop]


@incremental
def of_series(contents: Contents, earlier: SeriesTops | None, series: str, depth: int | None) -> SeriesTops:
    """With the project's other current runs, as their unjudged tops widen a range too."""
    wanted = {run.digest: run for run in (*contents.runs_of(series), *contents.current_runs)}
    pairs, known = earlier or SeriesTops(pl.Schema(dict.fromkeys(IDS, pl.String)).to_frame(), {})
    known = {digest: top for digest, top in known.items() if digest in wanted}
    unread = [run for digest, run in wanted.items() if digest not in known]
    batch: dict[str, pl.DataFrame] = {}
    for run in unread:
        batch[run.digest] = _top(contents, run, depth)
        if run is unread[-1] or sum(map(len, batch.values())) >= _ROWS_AT_ONCE:
            pairs, numbers = _numbered(pairs, pl.concat(batch.values()).select(IDS))
            pieces = np.split(numbers, np.cumsum([len(top) for top in batch.values()])[:-1])
            for (digest, top), piece in zip(batch.items(), pieces, strict=True):
                known[digest] = RunTop(piece, top["rank"].to_numpy())
            batch = {}
    return SeriesTops(pairs, known)


def _top(contents: Contents, run: Run, depth: int | None) -> pl.DataFrame:
    ranking = bulk.unpack(stored_runs.packed(contents.tx, run), *IDS, "rank")
    top = ranking if depth is None else runs.top(ranking, depth)
    return top.select(pl.col(IDS).cast(pl.String), pl.col("rank").cast(pl.Int32))


def _numbered(pairs: pl.DataFrame, rows: pl.DataFrame) -> tuple[pl.DataFrame, NDArray[np.uint32]]:
    """The pairs with those that the rows add, and where each row's pair stands among them."""
    pairs = pl.concat([pairs, rows.unique().join(pairs, IDS, how="anti")], rechunk=True)
    return pairs, rows.join(pairs.with_row_index(), IDS, how="left", maintain_order="left")[
        "index"
    ].to_numpy()
