"""The measure that fits a project's runs and labels."""

import numpy as np

from annotation.metrics.study import Coverage, Study
from annotation.metrics.unjudged import TOP
from annotation.settings import Settings


def fitting_measure(study: Study, coverage: Coverage, settings: Settings) -> str:
    """`Answers` across chunkings, or else the judging order's own measure, if it has one.

    Otherwise it is MRR where a typical query has one relevant passage at most, and else nDCG, as for a series.
    It is cut where the pool ends.
    """
    if not study.cut_alike():
        return "Answers"
    if coverage is not Coverage.WHOLE_POOL:
        return coverage.measure(settings).mean_name
    relevant, depths = [], [TOP]
    for part in study.parts:
        assert part.pool is not None
        relevant += part.qrels.relevant(study.relevant_from)[part.begun].tolist()
        longest = {run: ranking.retrieved.max(initial=0) for run, ranking in part.rankings.items()}
        depths += [depth for run, depth in part.pool.depths.items() if 0 < depth < longest[run]]
    has_one_answer = bool(relevant) and np.median(relevant) <= 1 and not study.has_series
    return f"{'MRR' if has_one_answer else 'nDCG'}@{min(depths)}"
