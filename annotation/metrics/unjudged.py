"""What the unjudged passages near the top of a run could still do to its scores."""

import numpy as np

from annotation.arrays import Floats, Ints
from annotation.metrics.measures import Measure
from annotation.metrics.qrels import Qrels, Ranking, count_within

TOP = 10
"""The ranks that a reader sees, and that the report is about."""
_DEEPEST, _DEEPEST_OF_POOL = 100, 20


def top_depth(measure: Measure) -> int:
    """How far down an unjudged passage counts as a top result for this measure.

    Nobody judges as far down as R@100 or AP read, and they are named as relative to the pool for that.
    """
    if measure.family.relative_to_pool and (measure.cutoff or 0) > _DEEPEST_OF_POOL:
        return TOP
    return min(measure.cutoff or TOP, _DEEPEST)


def judged_depth(ranking: Ranking, qrels: Qrels) -> Floats:
    """For each query, the rank down to which every passage is judged."""
    judged, gaps = ranking.judged(qrels), ranking.own_gaps
    query, rank = judged.query, judged.rank
    if len(gaps.query):
        query, rank = np.append(query, gaps.query), np.append(rank, gaps.rank)
        order = np.lexsort((rank, query))
        query, rank = query[order], rank[order]
    return qrels.total(query[rank == count_within(query)])


def best_case(measure: Measure, ranking: Ranking, qrels: Qrels) -> Floats | None:
    """Each query's score if every unjudged passage is relevant. Only RR, Success and P have such a bound."""
    top, scores = ranking.top(measure.cutoff), measure.scores(ranking, qrels)
    if measure.family.share_of_list:
        unjudged = top.passages - qrels.total(top.judged(qrels).query)
        return scores + unjudged / np.maximum(measure.cutoff or top.retrieved, 1)
    if not measure.family.first_hit:
        return None
    gap = judged_depth(top, qrels) + 1
    return np.where(gap <= top.retrieved, np.maximum(scores, measure.family.rank_weight(gap)), scores)


def open_pairs(measure: Measure, ranking: Ranking, qrels: Qrels) -> Ints:
    """The unjudged pairs at the top of the run whose label could change this measure."""
    top = ranking.top(top_depth(measure))
    matters = np.isnan(qrels.grade[top.pair])
    if measure.family.first_hit:
        matters &= measure.family.rank_weight(top.rank) > measure.scores(ranking, qrels)[top.query]
    return top.pair[matters]
