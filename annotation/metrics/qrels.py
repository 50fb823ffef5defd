"""Labels as arrays, and where a run ranks the pairs that they cover."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import polars as pl

from annotation.arrays import Flags, Floats, Ints
from annotation.frames import IDS
from annotation.metrics.ranked_run import RankedRun


@dataclass(frozen=True, eq=False)
class Qrels:
    """One entry a pair. A pair that is known but has no label has the grade NaN."""

    query_ids: list[str]
    query: Ints
    grade: Floats
    pairs: pl.DataFrame = field(default_factory=pl.DataFrame, repr=False)
    """The frame that these were made from, in which row i is pair i. Only `locate` needs it."""

    @classmethod
    def from_table(cls, table: pl.DataFrame, query_ids: pl.Series | None = None) -> "Qrels":
        """From `query_id`, `doc_id` and `relevance`, which may be null or left out.

        `query_ids` may name queries that have no pair too.
        """
        if query_ids is None:
            query_ids = table["query_id"].unique(maintain_order=True).cast(pl.String)
        query = table["query_id"].cast(pl.Enum(query_ids)).to_physical().cast(pl.Int32).to_numpy()
        if "relevance" not in table.columns:
            return cls(query_ids.to_list(), query, np.full(len(table), np.nan), table)
        return cls(query_ids.to_list(), query, table["relevance"].cast(pl.Float64).to_numpy(), table)

    def relabel(self, grade: Floats) -> "Qrels":
        """The same pairs with other grades. Rankings hold for both."""
        return replace(self, grade=np.asarray(grade, np.float64))

    def total(self, query: Ints, values: Floats | Flags | None = None) -> Floats:
        """For each query, the sum of its values, or their number."""
        return np.bincount(query, values, len(self.query_ids)).astype(np.float64)

    def has_any(self, pairs: Flags | Ints) -> Flags:
        """For each query, whether any of these pairs is its own."""
        found = np.zeros(len(self.query_ids), bool)
        found[self.query[pairs]] = True
        return found

    def relevant(self, relevant_from: int) -> Floats:
        """How many relevant passages each query has."""
        return self.total(self.query[self.grade >= relevant_from])

    @cached_property
    def labelled_queries(self) -> Flags:
        return self.total(self.query, ~np.isnan(self.grade)) > 0

    @cached_property
    def ideal(self) -> "Ranking":
        """Every pair with a gain, best first."""
        pair = np.flatnonzero(self.grade > 0)
        pair = pair[np.lexsort((-self.grade[pair], self.query[pair]))]
        query = self.query[pair]
        return Ranking(pair, query, count_within(query), self.total(query).astype(np.int64))

    @cached_property
    def ideal_dcg(self) -> dict[tuple[int | None, bool], Floats]:
        """Where nDCG keeps its divisors, by cut-off and kind of gain: they are the same for every run."""
        return {}

    def locate(self, run: pl.DataFrame) -> "Ranking":
        """Find these pairs in a run. One that has a `rank` column must be in order, as `ranked` leaves it."""
        lists, (rows, pair) = RankedRun.of(run), self._find(run)
        places, listed = lists.places(rows), lists.query_ids.cast(pl.String)
        query = listed.cast(self._queries, strict=False).to_physical()
        is_known = query.is_not_null().to_numpy()
        retrieved = np.zeros(len(self.query_ids), np.int64)
        retrieved[query.drop_nulls().to_numpy()] = lists.last_ranks[is_known]
        ranking = Ranking.of(self, pair, lists.ranks(places), retrieved)
        gap_list, gap_rank = lists.gaps()
        if (known := is_known[gap_list]).any():
            gaps = Gaps(query.gather(gap_list[known]).to_numpy().astype(np.int64), gap_rank[known])
            ranking = replace(ranking, gaps=gaps)
        if "score" in run.columns:
            tied, first, last = lists.ties(places)
            ranking = replace(ranking, ties=Ties(pair[tied], first, last) if tied.any() else None)
        return replace(ranking, other_queries=tuple(listed.filter(~is_known)))

    def _find(self, run: pl.DataFrame) -> tuple[Ints, Ints]:
        """The run's rows that are one of these pairs, and which."""
        own = self.pairs.lazy().select(pl.col("query_id").cast(run.schema["query_id"]), "doc_id")
        theirs = run.lazy().select("query_id", pl.col("doc_id").cast(pl.String))
        found = theirs.with_row_index("row").join(own.with_row_index("pair"), on=IDS).select("row", "pair")
        row, pair = found.collect().get_columns()
        return row.to_numpy().astype(np.int64), pair.to_numpy().astype(np.int64)

    @cached_property
    def _queries(self) -> pl.Enum:
        return pl.Enum(self.query_ids)


class Ties(NamedTuple):
    """The pairs whose score in a run equals a neighbour's, and the ranks over which each tie extends."""

    pair: Ints
    first: Ints
    last: Ints


class Gaps(NamedTuple):
    """The places in a log's lists that a repeated or empty item took. They have no gain, and nothing to judge."""

    query: Ints
    rank: Ints


_NO_GAPS = Gaps(np.empty(0, np.int64), np.empty(0, np.int64))


def with_top_pairs(qrels: pl.DataFrame, tops: Iterable[pl.DataFrame]) -> pl.DataFrame:
    """The qrels, followed by the pairs of their queries that only `tops` list, with null in other columns."""
    listed = pl.concat([frame.select(IDS).cast(pl.String) for frame in (qrels.clear(), *tops)])
    added = (
        listed.unique(maintain_order=True)
        .filter(pl.col("query_id").is_in(qrels["query_id"].unique().implode()))
        .join(qrels, on=IDS, how="anti", maintain_order="left")
    )
    return pl.concat([qrels, added], how="diagonal")


@dataclass(frozen=True, eq=False)
class Ranking:
    """The pairs of some qrels that a run retrieved, by query and then by rank."""

    pair: Ints
    query: Ints
    rank: Ints
    retrieved: Ints
    """For each query, the length of the run's list, with the passages that the qrels do not know."""
    other_queries: tuple[str, ...] = ()
    """The run's queries that are not in the qrels."""
    ties: Ties | None = None
    gaps: Gaps = _NO_GAPS

    @classmethod
    def of(cls, qrels: Qrels, pair: Ints, rank: Ints, retrieved: Ints | None = None) -> "Ranking":
        """From pairs and their ranks in any order. Unless told, a list ends with its last pair."""
        query, rank = qrels.query[pair], rank.astype(np.int64)
        if retrieved is None:
            retrieved = np.zeros(len(qrels.query_ids), np.int64)
            np.maximum.at(retrieved, query, rank)
        order = np.argsort(query * np.int64(rank.max(initial=0)) + rank, kind="stable")
        return cls(pair[order], query[order], rank[order], retrieved)

    @property
    def own_gaps(self) -> Gaps:
        """Those above the cut-off."""
        within = self.gaps.rank <= self.retrieved[self.gaps.query]
        return Gaps(self.gaps.query[within], self.gaps.rank[within])

    @property
    def passages(self) -> Ints:
        """For each query, the length of the list without its gaps."""
        return self.retrieved - np.bincount(self.own_gaps.query, minlength=len(self.retrieved))

    def where(self, keep: Flags) -> "Ranking":
        if keep.all():
            return self
        rows = np.flatnonzero(keep)
        return replace(self, pair=self.pair[rows], query=self.query[rows], rank=self.rank[rows])

    def top(self, depth: int | None) -> "Ranking":
        if depth is None or self.retrieved.max(initial=0) <= depth:
            return self
        if depth not in self._tops:
            self._tops[depth] = replace(
                self.where(self.rank <= depth), retrieved=np.minimum(self.retrieved, depth)
            )
        return self._tops[depth]

    @cached_property
    def _tops(self) -> dict[int, "Ranking"]:
        """Every measure asks for one, and a long run is slow to cut."""
        return {}

    def relevant(self, qrels: Qrels, relevant_from: int) -> "Ranking":
        return self.where(qrels.grade[self.pair] >= relevant_from)

    def judged(self, qrels: Qrels) -> "Ranking":
        return self.where(~np.isnan(qrels.grade[self.pair]))

    def first_rank(self) -> Floats:
        """For each query, the best rank here; infinite where it has none."""
        first = np.full(len(self.retrieved), np.inf)
        np.minimum.at(first, self.query, self.rank.astype(np.float64))
        return first


class LocatedRuns(NamedTuple):
    """Runs by name, in the qrels by which they are scored."""

    qrels: Qrels
    rankings: dict[str, Ranking]


def count_within(query: Ints) -> Ints:
    """1, 2, 3, … through each query's entries, where `query` is sorted."""
    sizes = np.bincount(query)
    return np.arange(1, len(query) + 1) - (np.cumsum(sizes) - sizes)[query]
