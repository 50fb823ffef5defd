"""The order `estimate`: rounds of the pairs that tell most about the runs' nDCG."""

import numpy as np
import polars as pl

from annotation.frames import is_among
from annotation.metrics.of_project import runs_by_chunking
from annotation.metrics.study import Coverage
from annotation.qrels.labels import ProjectLabels


def next_round(labels: ProjectLabels, unasked: pl.DataFrame, size: int) -> pl.DataFrame:
    """From the newest chunking that has pairs left, and at last those that bear on no estimate."""
    from annotation.estimation import choice, project_pool  # They load scipy, which `pool` does not need.

    for runs in runs_by_chunking(labels.contents):
        found = project_pool.read(labels, runs, Coverage.SAMPLE.measure(labels.settings), True)
        taken = found.pairs.select(~is_among(unasked).fill_null(False)).to_series().to_numpy()
        left = found.pool.open & ~taken
        if left.any():
            chosen = choice.choose(found.pool, taken, size) if left.sum() > size else np.flatnonzero(left)
            return unasked.filter(is_among(found.pairs[chosen]))
    return unasked
