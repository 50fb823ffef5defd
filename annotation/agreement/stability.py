"""Whether disagreement matters: the runs' scores under the labels of different judges (Voorhees, 2000)."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
import polars as pl

from annotation.agreement.labels import CodedLabels, ratio
from annotation.arrays import Flags, Floats
from annotation.frames import is_among, look_up
from annotation.metrics.measures import Measure
from annotation.metrics.qrels import LocatedRuns, Qrels
from annotation.reports.figures import decimals

DRAWS = 20
_THREADS = 2


class RunRange(NamedTuple):
    run: str
    score: float
    """Under the consensus."""
    low: float
    high: float
    rank: int
    best_rank: int
    worst_rank: int


class Stability(NamedTuple):
    measure: str
    draws: int
    shared_share: float
    """Of the judged pairs, those with a second label. Only they can differ between draws."""
    tau: float | None
    """Kendall's tau-b between a draw's order of the runs and the consensus order, on average."""
    same_winner: float
    """The share of draws in which the best run is still the best."""
    runs: list[RunRange]

    @property
    def widest(self) -> float:
        """The most by which one run's score moves."""
        return max(run.high - run.low for run in self.runs)

    @property
    def style(self) -> str:
        """The format for a score, with the digits that the widest range supports."""
        return f"z.{decimals((0, self.widest))}f"


def stability(
    labels: CodedLabels,
    corpora: Sequence[LocatedRuns],
    measures: list[Measure],
    queries: Flags | None = None,
) -> list[Stability]:
    """Each run is scored by the qrels that it is located in. Means are over `queries`, or those with a label."""
    depth = max(measure.cutoff or np.iinfo(np.int32).max for measure in measures)
    begun = corpora[0].qrels.labelled_queries if queries is None else queries
    scores = np.concatenate([_means(labels, runs, measures, depth, begun) for runs in corpora], axis=2)
    judged = pl.concat(qrels.pairs.select("pair_pk").filter(~np.isnan(qrels.grade)) for qrels, _ in corpora)
    shared = labels.pairs.select(is_among(judged)).to_series().to_numpy() & (labels.sizes > 1)
    share = float(shared.sum() / judged["pair_pk"].n_unique())
    names = [name for runs in corpora for name in runs.rankings]
    return [_summary(measure.name, names, scores[:, index], share) for index, measure in enumerate(measures)]


def _means(
    labels: CodedLabels, runs: LocatedRuns, measures: list[Measure], depth: int, queries: Flags
) -> Floats:
    """Versions × measures × runs."""
    rankings, versions = [each.top(depth) for each in runs.rankings.values()], _versions(labels, runs.qrels)

    def means(version: Qrels) -> list[list[float]]:
        return [
            [measure.scores(ranking, version)[queries].mean() for ranking in rankings] for measure in measures
        ]

    with ThreadPoolExecutor(_THREADS) as threads:
        return np.array([*threads.map(lambda draw: means(versions(draw)), range(DRAWS + 1))])


def kendall_tau(scores: Floats, reference: Floats) -> Floats:
    """Tau-b along the last axis; NaN where one side is all ties."""
    first, second = _beats(scores), _beats(reference)
    untied = np.abs(first).sum(axis=(-2, -1)) * np.abs(second).sum(axis=(-2, -1))
    return ratio((first * second).sum(axis=(-2, -1)), np.sqrt(untied))


def _beats(scores: Floats) -> Floats:
    return np.asarray(np.sign((scores[..., :, None] - scores[..., None, :]).round(12)))


def _versions(labels: CodedLabels, qrels: Qrels) -> Callable[[int], Qrels]:
    """Gives the consensus for 0, and a draw for each other number.

    A draw puts the judges in a random order for each query, and a pair takes the label of its first judge.
    Drawing for each pair instead would average away the way in which one person reads a query.
    """
    labels = labels.shared()
    # A pair that is not in these qrels goes to a spare place at their end.
    rows = look_up(labels.pairs, qrels.pairs.select("pair_pk").with_row_index(), "index")
    pair = rows.fill_null(len(qrels.grade)).to_numpy()[labels.pair]
    seats, seat = np.unique(
        labels.query[labels.pair] * len(labels.judges) + labels.judge, return_inverse=True
    )
    values, random = np.array(labels.grades.values), np.random.default_rng(0)
    orders = [random.permutation(len(seats)) for _ in range(DRAWS)]

    def version(draw: int) -> Qrels:
        if not draw:
            return qrels
        first = np.full(len(qrels.grade) + 1, -1)
        np.maximum.at(first, pair, orders[draw - 1][seat] * len(values) + labels.grade)
        first = first[:-1]
        return qrels.relabel(np.where(first >= 0, values[first % len(values)], qrels.grade))

    return version


def _summary(measure: str, names: list[str], scores: Floats, share: float) -> Stability:
    """`scores` is versions × runs, the consensus first."""
    ranks = 1 + (_beats(scores) < 0).sum(axis=2)
    taus = kendall_tau(scores[1:], scores[0])
    columns = (
        scores[0],
        scores.min(axis=0),
        scores.max(axis=0),
        ranks[0],
        ranks.min(axis=0),
        ranks.max(axis=0),
    )
    runs = [RunRange(*row) for row in zip(names, *(column.tolist() for column in columns), strict=True)]
    tau = None if np.isnan(taus).all() else float(np.nanmean(taus))
    same_winner = float((ranks[1:, ranks[0] == 1] == 1).any(axis=1).mean())
    return Stability(measure, DRAWS, share, tau, same_winner, sorted(runs, key=lambda run: run.rank))
