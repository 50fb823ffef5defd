"""What a mean reciprocal rank hides: where the first relevant passage stands, and why queries miss."""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from annotation.arrays import Flags, Floats, Ints
from annotation.metrics.corpus_study import CorpusStudy
from annotation.metrics.unjudged import TOP, judged_depth
from annotation.metrics.weighting import Weights, mean, relative, weighted
from annotation.wording import counted


class Cause(NamedTuple):
    label: str
    work: str
    finding: str


CAUSES = {
    "ranked_too_low": Cause(
        "ranked too low", "ranking", "the run finds a relevant passage, but ranks it below the cut-off"
    ),
    "not_retrieved": Cause(
        "not retrieved", "retrieval", "a relevant passage is known, but the run does not find it"
    ),
    "none_relevant": Cause(
        "none relevant",
        "content",
        "all results are judged and none is relevant, so the answer may not be in the corpus",
    ),
    "unknown": Cause(
        "cause unknown", "more judging", "no relevant passage is known, and some results are not judged"
    ),
}
NOT_KNOWN = "not known"
_BANDS = (*range(TOP + 1), 20, 100)
_READINGS = (
    (0.9, "the answer is nearly always first"),
    (0.7, "the answer is first for most queries"),
    (0.5, "the results are mixed"),
    (0.3, "the answer is often not near the top"),
    (0.0, "the answer is seldom near the top"),
)


@dataclass(frozen=True, eq=False)
class Diagnosis:
    """One entry for each of a run's scored queries."""

    cutoff: int
    first_rank: Floats
    """The rank of its first relevant passage, past the cut-off too; infinite with none, NaN if `unsettled`."""
    cause: Ints
    """Its place in `CAUSES`; −1 if it is answered in the top, or may be."""
    unsettled: Flags
    """In a project, whether an unjudged passage in the top could be the first hit."""
    has_shares: bool = True
    """Whether the queries are judged far enough to stand for the run."""
    weights: Weights = None
    """For the shares and the next work. Numbers of queries are plain counts."""

    @classmethod
    def of(cls, study: CorpusStudy, run: str, has_shares: bool = True) -> "Diagnosis":
        ranking, qrels, measure = study.rankings[run], study.qrels, study.first_hit_measure
        cutoff, first = measure.cutoff or TOP, ranking.relevant(qrels, study.relevant_from).first_rank()
        settled = qrels.relabel(np.where(study.pool.states.retired, 0, qrels.grade)) if study.pool else qrels
        all_judged = judged_depth(ranking, settled) == ranking.retrieved
        no_results = (ranking.retrieved == 0) & ~study.begun if study.pool else False
        tests = [
            first <= cutoff,
            first < np.inf,
            study.has_answer | no_results,
            all_judged,
        ]
        cause, unsettled = np.select(tests, [-1, 0, 1, 2], default=3), np.zeros(len(first), bool)
        if study.pool:
            unsettled[qrels.query[study.scores(measure, run).missing]] = True
            first[unsettled], cause[unsettled & (cause < 3)] = np.nan, -1
        scored = study.scored_queries(run)
        return cls(
            cutoff, first[scored], cause[scored], unsettled[scored], has_shares, study.weights_of(scored)
        )

    @property
    def at_rank_1(self) -> float | None:
        return self._share(self.first_rank == 1)

    @property
    def missed(self) -> float | None:
        return self._share(self.cause >= 0)

    def _share(self, queries: Flags) -> float | None:
        return self._mean(queries) if self.has_shares else None

    def _mean(self, values: Floats | Flags) -> float:
        return mean(values[~self.unsettled], relative(self.weights, ~self.unsettled))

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
        bands = np.searchsorted([*_BANDS[1:], np.finfo(float).max], self.first_rank[~self.unsettled])
        counts = np.bincount(bands, minlength=len(names) + 2).tolist()
        found = dict(zip([*names, f"over {_BANDS[-1]}", "none"], counts, strict=True))
        return found | ({NOT_KNOWN: int(self.unsettled.sum())} if self.unsettled.any() else {})

    @property
    def reading(self) -> str:
        if not self.has_shares:
            return f"MRR@{self.cutoff} is a range until the run's top results are judged."
        mrr = round(self._mean(self.reciprocal_rank), 12)
        words = next(words for least, words in _READINGS if mrr >= least)
        return f"An MRR@{self.cutoff} of {mrr:.2f} usually means that {words}."

    @property
    def reciprocal_rank(self) -> Floats:
        return np.where(self.first_rank <= self.cutoff, 1 / self.first_rank, 0)

    def next_work(self) -> tuple[str, str]:
        """What costs the most MRR, in a word and in a sentence."""
        late = (self.first_rank > 1) & (self.first_rank < np.inf)
        queries = self.misses | {"ranked_too_low": int(late.sum())}
        lost = weighted(1 - self.reciprocal_rank, self.weights)
        cost = {key: lost[self.cause == index].sum() for index, key in enumerate(CAUSES)}
        cost["ranked_too_low"] = lost[late].sum()
        key = max(cost, key=cost.__getitem__)
        work, finding, number = CAUSES[key].work, CAUSES[key].finding, queries[key]
        if (unsettled := int(self.unsettled.sum())) > number / 2:
            work, number, finding = (
                "more judging",
                unsettled,
                "an unjudged passage could be the first relevant one",
            )
        elif not len(self.cause):
            return "more judging", "Judge some pairs first. None of this run's queries has a label yet."
        elif not number:
            return "harder queries", "Every query is answered at rank 1, so try harder queries."
        elif key == "ranked_too_low":
            finding = "the run finds a relevant passage, but does not rank it first"
        advice = "Judge more pairs" if work == "more judging" else f"Improve the {work} first"
        return work, f"{advice}. For {number:,} of {counted(len(self.cause), 'query')}, {finding}."
