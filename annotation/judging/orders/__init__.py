"""Judging orders: which pooled pairs are asked for next. A new order is a file here and a row in `ORDERS`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

import polars as pl

from annotation.corpus.contents import Contents
from annotation.errors import InputError
from annotation.judging.orders import estimate, first_hit
from annotation.metrics.study import Coverage, Forecaster
from annotation.qrels.labels import ProjectLabels
from annotation.settings import Settings


class Rounds(NamedTuple):
    """How an order adds to the queue whenever that runs low."""

    unit: Literal["pair", "query"]
    """A chosen pair is asked for. A chosen query is opened, and the order's `Follower` then asks for its pairs."""
    choose: Callable[[ProjectLabels, pl.DataFrame, int], pl.DataFrame]
    """Picks from the units that are left, enough for a round of so many pairs. It may be slow."""


class Follower(NamedTuple):
    """Works out anew what an opened query needs, in the transaction that stores each of its labels."""

    prepare: Callable[[Contents], pl.DataFrame]
    """A `derived` table that is sorted by query_pk. It may be slow, as it is made outside any lock."""
    needed: Callable[[pl.DataFrame, pl.DataFrame, pl.DataFrame, Settings], pl.Series]
    """The pairs to ask for, from some queries' prepared rows, counted judgments and decisions. It must be quick."""


@dataclass(frozen=True)
class Order:
    question: str
    """What a lead who picks this order wants."""
    description: str
    coverage: Coverage
    export_note: str | None = None
    """What an export must say for as long as the pool is not fully judged."""
    rounds: Rounds | None = None
    follower: Follower | None = None

    @property
    def works_for_a_verdict(self) -> bool:
        """Its labels are a random sample, so a verdict can come before they make it certain."""
        return self.coverage is not Coverage.WHOLE_POOL


ORDERS = {
    "pool": Order("Build reusable qrels", "Judge every pooled pair, query by query.", Coverage.WHOLE_POOL),
    "first-hit": Order(
        "Get MRR quickly",
        "Judge each run down to its first relevant passage, and stop when the verdict is clear. "
        "This gives only MRR and hit rate.",
        Coverage.FIRST_HITS,
        "These qrels are shallow: each run is judged only down to its first relevant passage. "
        "They give MRR and hit rate for the pooled runs, and not nDCG, AP, precision or recall.",
        Rounds("query", first_hit.next_queries),
        Follower(first_hit.tops, first_hit.needed),
    ),
    "estimate": Order(
        "Find out which run is better",
        "Start with the pairs that matter most for the runs' nDCG, and stop when the verdict is clear.",
        Coverage.SAMPLE,
        "These qrels are a chosen part of the pool. Other tools count the unjudged pairs as irrelevant, "
        "so their scores differ from the app's estimates.",
        Rounds("pair", estimate.next_round),
    ),
}


def named(name: str) -> Order:
    if name not in ORDERS:
        raise InputError(f'Unknown order "{name}". Use {", ".join(ORDERS)}.')
    return ORDERS[name]


def coverage(settings: Settings) -> Coverage:
    return named(settings.order).coverage


def forecaster(labels: ProjectLabels) -> Forecaster | None:
    """Only today's labels by people have a future to forecast."""
    if not named(labels.settings.order).works_for_a_verdict or type(labels) is not ProjectLabels:
        return None
    from annotation.estimation import of_project  # It loads scipy, which `pool` does not need.

    return of_project.forecaster(labels, coverage(labels.settings))


def has_verdict(labels: ProjectLabels) -> bool:
    """Whether the project judges for a verdict on its runs, and has it while pairs are left."""
    if not _compares(labels):
        return False
    from annotation.estimation import of_project

    return of_project.has_verdict(labels, coverage(labels.settings))


def has_verdict_at_hand(labels: ProjectLabels) -> bool:
    """Whether `has_verdict` has nothing slow to do."""
    if not _compares(labels):
        return False
    from annotation.estimation import of_project

    return of_project.has_verdict_at_hand(labels, coverage(labels.settings))


def _compares(labels: ProjectLabels) -> bool:
    return named(labels.settings.order).works_for_a_verdict and len(labels.contents.current_runs) > 1
