"""Which queries a project's run was asked. Each result has an entry for every query of the located qrels."""

from collections.abc import Mapping

import numpy as np
import polars as pl

from annotation.arrays import Flags, Ints
from annotation.corpus.contents import Contents
from annotation.corpus.runs import Run
from annotation.frames import is_among
from annotation.metrics.qrels import Ranking
from annotation.store.versions import derived


def asked(contents: Contents, run: Run, ranking: Ranking) -> Flags:
    """A log names its queries. A run file does not, so it answers for all that the project had by then.

    If the count of those was not stored, they are taken to end with the last that the run has results for.
    """
    place, answered = _places(contents), ranking.retrieved > 0
    earlier = place[answered].max(initial=-1) + 1 if run.earlier_queries is None else run.earlier_queries
    was_removed = queries_by_id(contents)["query_id"].is_in(run.not_asked).to_numpy()
    return np.asarray(answered | ((place < earlier) & ~was_removed) | no_results(contents, run))


def asked_of_all(contents: Contents, rankings: Mapping[str, Ranking]) -> Flags:
    shared = np.ones(len(contents.queries), bool)
    for name, ranking in rankings.items():
        shared &= asked(contents, contents.run(name), ranking)
    return shared


def with_text(contents: Contents) -> Flags:
    """The others are only named by some run."""
    return queries_by_id(contents)["has_text"].to_numpy()


def removed(contents: Contents) -> Flags:
    """Those that are retired, or whose import was undone."""
    gone = pl.concat(rows["query_pk"] for rows in (contents.removed_queries, contents.retired_queries))
    return queries_by_id(contents)["query_pk"].is_in(gone.implode()).to_numpy()


@derived
def in_pool(contents: Contents) -> Flags:
    """Those with a pooled pair, in any corpus."""
    return _among(contents, contents.pairs.filter("pooled"))


def quoted(contents: Contents) -> Flags:
    """Those with an imported quote for an answer."""
    return _among(contents, contents.quotes)


def no_results(contents: Contents, run: Run) -> Flags:
    """Those for which its log says that nothing was found."""
    found = pl.col("query_id").is_in(run.no_results) & ~is_among(contents.retired_queries, "query_id")
    return queries_by_id(contents).select(found).to_series().to_numpy()


def _among(contents: Contents, rows: pl.DataFrame) -> Flags:
    return queries_by_id(contents)["query_pk"].is_in(rows["query_pk"].implode()).to_numpy()


def _places(contents: Contents) -> Ints:
    """How many queries came into the project before each."""
    return (queries_by_id(contents)["query_pk"].rank("ordinal").cast(pl.Int64) - 1).to_numpy()


@derived
def queries_by_id(contents: Contents) -> pl.DataFrame:
    """The one order of a project's queries in all arrays."""
    return contents.queries.sort("query_id")
