"""Stored runs."""

import json
from typing import Any

import polars as pl
from sqlalchemy import func, select

from annotation.corpus.runs import Latency, Outcome, Run
from annotation.store import bulk
from annotation.store.tables import RunRow
from annotation.store.transactions import PROJECT, Transaction

_LISTED = (
    select(
        RunRow.pk,
        RunRow.name,
        RunRow.depth,
        RunRow.queries,
        RunRow.rows,
        RunRow.digest,
        RunRow.earlier_queries,
        RunRow.no_results,
        RunRow.not_asked,
        RunRow.corpus,
        RunRow.series,
        func.coalesce(RunRow.made_at, RunRow.created_at).label("made_at"),
        RunRow.created_at,
        RunRow.is_baseline,
        RunRow.is_log,
        RunRow.wordings,
        RunRow.checked_against,
        RunRow.check_outcome,
        RunRow.latency_median,
        RunRow.latency_p95,
    )
    .where(RunRow.project_pk == PROJECT)
    .order_by(RunRow.pk)
)


def listed(tx: Transaction) -> tuple[Run, ...]:
    return tuple(_run(**row) for row in tx.execute(_LISTED).mappings())


def ranking(tx: Transaction, run: Run) -> pl.DataFrame:
    return bulk.unpack(packed(tx, run))


def packed(tx: Transaction, run: Run) -> bytes:
    return tx.execute(select(RunRow.ranking).where(RunRow.pk == run.pk)).scalar_one()


def mark_baseline(tx: Transaction, run: Run, is_baseline: bool) -> None:
    tx.update(RunRow, run.pk, is_baseline=is_baseline)


def mark_check(tx: Transaction, run: Run, baseline: str | None, outcome: Outcome | None) -> None:
    tx.update(RunRow, run.pk, checked_against=baseline, check_outcome=outcome)


def _run(
    no_results: str | None,
    not_asked: str | None,
    wordings: str | None,
    latency_median: float | None,
    latency_p95: float,
    **others: Any,
) -> Run:
    latency = None if latency_median is None else Latency(latency_median, latency_p95)
    worded = tuple(json.loads(wordings or "{}").items())
    return Run(
        no_results=_ids(no_results), not_asked=_ids(not_asked), wordings=worded, latency=latency, **others
    )


def _ids(stored: str | None) -> tuple[str, ...]:
    return tuple(json.loads(stored or "[]"))
