"""What a mean reciprocal rank hides: where the first relevant passage stands, and why queries miss."""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from annotation.formats.arrays import Floats, Ints
from annotation.metrics.qrels import Qrels, Ranking
from annotation.metrics.unjudged import TOP, judged_depth


class Cause(NamedTuple):
    label: str
    work: str
    finding: str
    """Follows "In 3 of the 5 misses, "."""


CAUSES = {
    "ranked_too_low": Cause(
        "ranked too low", "ranking", f"a relevant passage is retrieved, but below rank {TOP}"
    ),
    "not_retrieved": Cause("not retrieved", "retrieval", "a relevant passage is known, but is not retrieved"),
    "none_relevant": Cause(
        "none relevant",
        "content",
        "everything retrieved is judged and nothing is relevant, so the answer may not be in the corpus",
    ),
    "unknown": Cause(
        "cause unknown", "more judging", "no relevant passage is known, and retrieved passages are unjudged"
    ),
}
_BANDS = (*range(TOP + 1), 20, 100)
_READINGS = (
    (0.9, "the answer is nearly always first"),
    (0.7, "the answer is usually first"),
    (0.5, "results are mixed"),
    (0.3, "retrieval needs work"),
    (0.0, "retrieval is the bottleneck"),
)


@dataclass(frozen=True, eq=False)
class Diagnosis:
    first_rank: Floats
    """For each query, the rank of its first relevant passage, past any cut-off; infinite if there is none."""
    cause: Ints
    """For each query, its place in `CAUSES`; −1 if it is answered in the top."""
    unsettled: int
    """The queries whose first hit in the top could still move up, since an unjudged passage is above it."""

    @classmethod
    def of(cls, ranking: Ranking, qrels: Qrels, relevant_from: int) -> "Diagnosis":
        first = ranking.relevant(qrels, relevant_from).first_rank()
        depth = judged_depth(ranking, qrels)
        tests = [first <= TOP, first < np.inf, qrels.relevant(relevant_from) > 0, depth == ranking.retrieved]
        unsettled = depth < np.minimum(first, np.minimum(ranking.retrieved, TOP))
        return cls(first, np.select(tests, [-1, 0, 1, 2], default=3), int(unsettled.sum()))

    @property
    def at_rank_1(self) -> float:
        return float((self.first_rank == 1).mean())

    @property
    def missed(self) -> float:
        return float((self.cause >= 0).mean())

    @property
    def misses(self) -> dict[str, int]:
        return {key: int((self.cause == index).sum()) for index, key in enumerate(CAUSES)}

    @property
    def causes(self) -> list[str | None]:
        """For each query, the key of its cause."""
        keys = [*CAUSES, None]
        return [keys[index] for index in self.cause.tolist()]

    @property
    def histogram(self) -> dict[str, int]:
        """How many queries have their first relevant passage at each rank, or band of ranks."""
        names = [str(high) if high == low + 1 else f"{low + 1}–{high}" for low, high in pairwise(_BANDS)]
        bands = np.searchsorted([*_BANDS[1:], np.finfo(float).max], self.first_rank)
        counts = np.bincount(bands, minlength=len(names) + 2).tolist()
        return dict(zip([*names, f"over {_BANDS[-1]}", "none"], counts, strict=True))

    @property
    def reading(self) -> str:
        mrr = round(float(((self.first_rank <= TOP) / self.first_rank).mean()), 12)
        words = next(words for least, words in _READINGS if mrr >= least)
        return f"As a rule of thumb, at an MRR@{TOP} of {mrr:.2f} {words}."

    def next_work(self, *, can_judge: bool) -> tuple[str, str]:
        """Where work would pay most, in a word and in a sentence. `can_judge`: more labels can be had."""
        misses = self.misses
        key = max(misses, key=misses.__getitem__)
        if can_judge and self.unsettled > max(misses[key] / 2, len(self.cause) / 10):
            work, why = (
                "more judging",
                f"In {self._share(self.unsettled)}, unjudged passages could be a better hit",
            )
        elif misses[key]:
            work, total = CAUSES[key].work, sum(misses.values())
            lead_in = f"In {misses[key]:,} of the {total:,} misses" if total > 1 else "In the one miss"
            why = f"{lead_in}, {CAUSES[key].finding}"
        elif late := int((self.first_rank > 1).sum()):
            work, why = (
                "ranking",
                f"No query is missed, but in {self._share(late)} the first hit is not first",
            )
        else:
            work, why = "harder queries", "Every query is answered at rank 1"
        return work, f"Next work: {work}. {why}."

    def _share(self, count: int) -> str:
        return f"{count:,} of {len(self.cause):,} queries"
