"""A project's runs. Each is stored whole, in the order in which it is scored."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

import polars as pl

from annotation.corpus.corpora import FIRST
from annotation.errors import NotFoundError

Outcome = Literal["passed", "regression", "labels needed"]


class Latency(NamedTuple):
    """How long a retriever took to answer a query, in milliseconds."""

    median: float
    p95: float


@dataclass(frozen=True)
class Run:
    pk: int
    name: str
    depth: int
    """How deep it is pooled; 0 if it is only scored."""
    queries: int
    rows: int
    digest: str
    earlier_queries: int | None
    """It is taken to have been asked so many of the project's first queries; none if that was not stored."""
    no_results: tuple[str, ...]
    """The queries for which nothing was found: as its log says, or the rest of the labelled ones that it was run on."""
    not_asked: tuple[str, ...] = ()
    """Those of the `earlier_queries` that were removed when it came."""
    corpus: int = FIRST
    """Its number."""
    series: str | None = None
    made_at: int = 0
    """Its date in the series, or else when it was imported."""
    created_at: int = 0
    """When it came into the project, whatever its date."""
    is_baseline: bool = False
    """It is pinned as the one with which its series' newest run is compared."""
    latency: Latency | None = None
    is_log: bool = False
    """It names the queries that it was asked, as a pull does and a run file does not."""
    wordings: tuple[tuple[str, int], ...] = ()
    """The id and wording of each query that had been reworded when it came."""
    checked_against: str | None = None
    check_outcome: Outcome | None = None
    """The baseline's name, and how the check ended, where later checks depend on it."""


def named(runs: Iterable[Run], name: str) -> Run:
    by_name = {run.name: run for run in runs}
    if name not in by_name:
        raise NotFoundError(
            f'There is no run "{name}" in this project. Its runs are: {", ".join(by_name) or "none"}.'
        )
    return by_name[name]


def top(ranking: pl.DataFrame, depth: int) -> pl.DataFrame:
    return ranking.filter(pl.col("rank") <= depth)


def digest(ranking: pl.DataFrame) -> str:
    """The same for two runs that hold the same lines, in whatever order. It is stored, so it must never change."""
    rows = ranking.sort("query_id", maintain_order=True)
    whole = hashlib.sha256(rows["score"].to_numpy().tobytes())
    for name in ("query_id", "doc_id"):
        whole.update(rows[name].str.join("\x1f").item().encode())
    return whole.hexdigest()
