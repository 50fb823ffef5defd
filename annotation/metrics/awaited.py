"""The pairs that some scores wait for, in one corpus or several."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from annotation.arrays import Flags
from annotation.frames import IDS
from annotation.metrics.corpus_study import CorpusStudy
from annotation.qrels.pair_states import PairStates


@dataclass(frozen=True, eq=False)
class Awaited:
    """A pair that is in two of the corpora counts once."""

    pairs: Mapping[CorpusStudy, Flags]

    @classmethod
    def union(cls, some: Sequence["Awaited"]) -> "Awaited":
        """Of the same study, or of its segments."""
        parts = [*zip(*(each.pairs.values() for each in some), strict=True)]
        return cls({part: np.any(pairs, axis=0) for part, pairs in zip(some[0].pairs, parts, strict=True)})

    def __bool__(self) -> bool:
        return any(pairs.any() for pairs in self.pairs.values())

    @property
    def judgeable(self) -> int:
        """How many the queue would hand out. For files, all."""
        if self._states is None:
            return sum(int(pairs.sum()) for pairs in self.pairs.values())
        return int(self._states.judgeable.sum())

    @property
    def begun(self) -> int:
        """How many of the `judgeable` have a label, and wait for another judge."""
        labelled = {part: pairs & ~np.isnan(part.qrels.grade) for part, pairs in self.pairs.items()}
        return Awaited(labelled).judgeable

    @property
    def obstacles(self) -> tuple[str, ...]:
        return self._states.obstacles() if self._states else ()

    @property
    def ids(self) -> pl.DataFrame:
        tables = (part.qrels.pairs.select(IDS).filter(pairs) for part, pairs in self.pairs.items())
        return pl.concat(tables).unique(maintain_order=True)

    @cached_property
    def _states(self) -> PairStates | None:
        pools = [(part.pool, np.flatnonzero(pairs)) for part, pairs in self.pairs.items() if part.pool]
        if not pools:
            return None
        states = PairStates.joined([pool.states.of_pairs(pairs) for pool, pairs in pools])
        keys = [pool.keys[pairs] for pool, pairs in pools if pool.keys is not None]
        return states.of_pairs(np.unique(np.concatenate(keys), return_index=True)[1]) if keys else states
