"""A run's rows in the order in which they are scored, without moving them: a large run is slow to copy."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from annotation.arrays import Flags, Floats, Ints
from annotation.corpus.ranking import ranked_rows


@dataclass(frozen=True, eq=False)
class RankedRun:
    """A place counts from 0 through all of the lists, one after the other."""

    rows: pl.DataFrame
    query_ids: pl.Series
    lengths: Ints
    order: Ints | None
    """The row at each place; none if the rows are in order."""

    @classmethod
    def of(cls, run: pl.DataFrame) -> "RankedRun":
        """A run that has a `rank` column must be in order, as `ranked` leaves it."""
        if "rank" in run.columns:
            lengths, query_ids = run["query_id"].rle().struct.unnest()
            return cls(run, query_ids, lengths.to_numpy(), None)
        query_ids, lists = ranked_rows(run)
        return cls(run, query_ids, lists.list.len().to_numpy(), lists.explode().to_numpy())

    def places(self, rows: Ints) -> Ints:
        if self.order is None:
            return rows
        is_wanted, places = np.zeros(len(self.order), bool), np.empty(len(rows), np.int64)
        is_wanted[rows] = True
        found = np.flatnonzero(is_wanted[self.order])
        places[np.argsort(rows)] = found[np.argsort(self.order[found])]
        return places

    def ranks(self, places: Ints) -> Ints:
        """A log's ranks may have gaps, where it repeated a passage."""
        if self.order is None:
            return self.rows["rank"].gather(places).cast(pl.Int64).to_numpy()
        return places - self._lists_around(places)[0] + 1

    @property
    def last_ranks(self) -> Ints:
        return self.ranks(self._ends - 1)

    def gaps(self) -> tuple[Ints, Ints]:
        """The list and the rank of each place that a log left empty."""
        lists = np.flatnonzero(self.last_ranks > self.lengths)
        missing = [
            np.setdiff1d(np.arange(1, last), self.ranks(np.arange(end - length, end)))
            for last, end, length in zip(
                self.last_ranks[lists], self._ends[lists], self.lengths[lists], strict=True
            )
        ]
        return np.repeat(lists, [*map(len, missing)]), np.concatenate([lists[:0], *missing])

    def _lists_around(self, places: Ints) -> tuple[Ints, Ints]:
        """The first and the last place of the list that each place is in."""
        lists = np.searchsorted(self._ends, places, side="right")
        return (self._ends - self.lengths)[lists], self._ends[lists] - 1

    def ties(self, places: Ints) -> tuple[Flags, Ints, Ints]:
        """Which places have a neighbour's score, and the ranks at which their ties begin and end."""
        first, last = self._lists_around(places)
        before, own, after = self._scores(
            np.stack([(places - 1).clip(first), places, (places + 1).clip(max=last)])
        )
        tied = ((before == own) & (places > first)) | ((after == own) & (places < last))
        near, far = np.stack([places[tied]] * 2), np.stack([first[tied] - 1, last[tied] + 1])
        # Bisect in both directions at once. Most ties are of two, so the first guesses are close by.
        for step in (1, 1, *[len(self.rows)] * 64):
            if (np.abs(far - near) == 1).all():
                break
            guess = near + np.sign(far - near) * np.minimum(np.abs(far - near) // 2, step)
            is_equal = self._scores(guess) == own[tied]
            near, far = np.where(is_equal, guess, near), np.where(is_equal, far, guess)
        return tied, self.ranks(near[0]), self.ranks(near[1])

    def _scores(self, places: Ints) -> Floats:
        rows = places if self.order is None else self.order[places]
        return self.rows["score"].gather(rows.ravel()).to_numpy().reshape(places.shape)

    @cached_property
    def _ends(self) -> Ints:
        return np.cumsum(self.lengths, dtype=np.int64)
