"""Results that a baseline had and a run has not. That shows without any label."""

from dataclasses import dataclass

import numpy as np

from annotation.corpus.contents import Contents
from annotation.metrics.asked import asked, removed, reworded, was_removed
from annotation.metrics.bounds import Bounds
from annotation.metrics.study import Study
from annotation.metrics.verdict import Contest, decide
from annotation.wording import counted

_SOME, _MOST = 0.05, 0.5
"""Shares of the baseline's queries with results. Losing some is a regression unless it may be chance."""
_HEAVY = 0.25
"""To lose this share of their weight is a regression, however few queries hold it."""


@dataclass(frozen=True)
class Vanished:
    queries: int
    """Those for which the baseline has results and the run has none."""
    regained: int
    """The other way round."""
    out_of: int
    """Those for which the baseline has results."""
    no_results: int
    """All that the run was asked and found nothing for."""
    is_regression: bool
    weight_share: float | None = None
    """With uneven weights, the share of the weight of `out_of` that is lost on balance."""

    @property
    def sentence(self) -> str:
        regained = f", and have appeared for {self.regained:,}" * bool(self.regained)
        weight = (
            f" Those queries have {share:.1%} of the weight." if (share := self.weight_share or 0) > 0 else ""
        )
        return f"Results have disappeared for {self.queries:,} of {counted(self.out_of, 'query')}{regained}.{weight}"


def vanished(contents: Contents, study: Study, run: str, baseline: str) -> Vanished:
    """A query that a run file lacks counts too, as the file may be cut short, unless another took its place."""
    new, old = contents.run(run), contents.run(baseline)
    weights = np.ones(len(study.query_ids)) if study.weights is None else study.weights
    counts = (weights > 0) & ~(removed(contents) | reworded(contents, new) | reworded(contents, old))
    answers, answered = (study.runs[name].rankings[name].retrieved > 0 for name in (run, baseline))
    has, had = answers & counts, answered & counts
    is_asked, was_asked = asked(contents, new, answers), asked(contents, old, answered)
    absent = had & ~is_asked & ~was_removed(contents, new) & (not new.is_log)
    empty, found, added = had & ~has & is_asked, has & ~had & was_asked, has & ~was_asked
    dropped = max(0, int(absent.sum()) - int(added.sum()))
    lost, regained = int(empty.sum()) + dropped, int(found.sum())

    weight_share = None
    if study.is_uneven and had.any():
        cut_off = max(0, weights[absent].sum() - weights[added].sum()) if dropped else 0
        weight_share = float((weights[empty].sum() + cut_off - weights[found].sum()) / weights[had].sum())
    share = (lost - regained) / max(int(had.sum()), 1)
    signs = np.repeat([-1.0, 1.0], [lost, regained])
    is_regression = (
        share >= _MOST
        or (weight_share or 0) >= _HEAVY
        or (share >= _SOME and decide({run: Contest(signs, Bounds(signs, signs))})[run] == "worse")
    )
    no_results = int((is_asked & ~has & counts).sum())
    return Vanished(lost, regained, int(had.sum()), no_results, is_regression, weight_share)
