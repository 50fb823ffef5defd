"""What the order of a run's tied scores does to a measure."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, partial

import numpy as np

from annotation.arrays import Flags
from annotation.metrics.measures import Measure
from annotation.metrics.qrels import Qrels, Ranking, count_within
from annotation.metrics.weighting import Weights, mean


def tie_ranges(
    measures: Iterable[Measure], ranking: Ranking, qrels: Qrels, queries: Flags, weights: Weights = None
) -> Iterator[tuple[Measure, tuple[float, float]]]:
    """The measures whose mean the ties change, each with the mean if all are broken in the worst way, or the best."""
    if ranking.ties is None:
        return
    retied = cache(partial(_retied, ranking, qrels))
    pair, first, _ = ranking.ties
    for measure in measures:
        if measure.family.reads_text:
            continue
        counts = qrels.grade[pair] >= (1 if measure.family.has_gain else measure.relevant_from)
        if not measure.family.describes_labels and (counts & (first <= (measure.cutoff or np.inf))).any():
            worst, best = (
                mean(measure.scores(retied(way), qrels)[queries], weights) for way in (False, True)
            )
            if round(worst, 4) < round(best, 4):
                yield measure, (worst, best)


def _retied(ranking: Ranking, qrels: Qrels, best_first: bool) -> Ranking:
    assert ranking.ties is not None
    pair, first, last = ranking.ties
    order = np.lexsort((-np.nan_to_num(qrels.grade[pair]), first, qrels.query[pair]))
    pair, first, last = pair[order], first[order], last[order]
    starts = (np.diff(qrels.query[pair], prepend=-1) != 0) | (np.diff(first, prepend=0) != 0)
    place = count_within(np.cumsum(starts)) - 1
    rank = np.zeros(len(qrels.grade), np.int64)
    rank[ranking.pair] = ranking.rank
    rank[pair] = first + place if best_first else last - place
    return replace(Ranking.of(qrels, ranking.pair, rank[ranking.pair], ranking.retrieved), gaps=ranking.gaps)
