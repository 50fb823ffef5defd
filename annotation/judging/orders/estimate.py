"""The order `estimate`: rounds of the pairs that tell most about the runs' nDCG."""

import numpy as np
import polars as pl

from annotation.frames import is_among
from annotation.metrics.study import Forecaster
from annotation.qrels.labels import ProjectLabels


def next_round(labels: ProjectLabels, unasked: pl.DataFrame) -> pl.DataFrame:
    """From the newest corpus that has pairs left, and at last from those that no run's corpus has."""
    from annotation.estimation import choice, project_pool  # They load scipy, which no other order needs.

    contents = labels.contents
    for runs in project_pool.runs_by_corpus(contents):
        own = unasked.filter(is_among(contents.pairs_in(contents.corpus_of(runs[0]))))
        if own.filter(~is_among(labels.finished)).is_empty():
            continue
        pool, pairs, _, _ = project_pool.read(labels, runs, labels.settings.cutoff)
        taken = pairs.select(~is_among(own)).to_series().to_numpy()
        if np.count_nonzero(~taken & (pool.completion < 1)) <= choice.round_size(len(taken), pool.queries):
            return own  # A corpus's last round takes finished pairs too, which tells that it was the last.
        return own.filter(is_among(pairs[choice.choose(pool, taken)]))
    return unasked


def forecaster(labels: ProjectLabels) -> Forecaster:
    from annotation.estimation import of_project

    return of_project.forecaster(labels)
