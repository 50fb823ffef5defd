"""Results that a baseline had and a run has not. That shows without any label."""

from dataclasses import dataclass

import numpy as np

from annotation.corpus.contents import Contents
from annotation.metrics.asked import asked, removed
from annotation.metrics.bounds import Bounds
from annotation.metrics.study import Study
from annotation.metrics.verdict import Contest, decide
from annotation.wording import counted

_SOME, _MOST = 0.05, 0.5
"""Shares of the baseline's queries with results. Losing some is a regression unless it may be chance."""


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

    @property
    def sentence(self) -> str:
        regained = f", and have come for {self.regained:,}" * bool(self.regained)
        return f"Results have vanished for {self.queries:,} of {counted(self.out_of, 'query')}{regained}."


def vanished(contents: Contents, study: Study, run: str, baseline: str) -> Vanished:
    """A query that the run was not asked counts too, as its file may be cut short, unless another took its place."""
    rankings = {name: study.runs[name].rankings[name] for name in (run, baseline)}
    has, had = ((ranking.retrieved > 0) & ~removed(contents) for ranking in rankings.values())
    is_asked, was_asked = (
        asked(contents, contents.run(name), ranking.retrieved > 0) for name, ranking in rankings.items()
    )
    dropped = max(0, int((had & ~is_asked).sum()) - int((has & ~was_asked).sum()))
    lost, regained = int((had & ~has & is_asked).sum()) + dropped, int((has & ~had & was_asked).sum())

    share = (lost - regained) / max(int(had.sum()), 1)
    signs = np.repeat([-1.0, 1.0], [lost, regained])
    is_regression = share >= _MOST or (
        share >= _SOME and decide({run: Contest(signs, Bounds(signs, signs))})[run] == "worse"
    )
    return Vanished(
        lost, regained, int(had.sum()), int((is_asked & ~has & ~removed(contents)).sum()), is_regression
    )
