"""Stored runs."""

import json

import polars as pl
from sqlalchemy import select

from annotation.corpus.runs import Run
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
    )
    .where(RunRow.project_pk == PROJECT)
    .order_by(RunRow.pk)
)


def listed(tx: Transaction) -> tuple[Run, ...]:
    return tuple(
        Run(pk, name, depth, queries, rows, digest, earlier, _ids(no_results), _ids(not_asked), corpus)
        for pk, name, depth, queries, rows, digest, earlier, no_results, not_asked, corpus in tx.execute(
            _LISTED
        )
    )


def ranking(tx: Transaction, run: Run) -> pl.DataFrame:
    return bulk.unpack(packed(tx, run))


def packed(tx: Transaction, run: Run) -> bytes:
    return tx.execute(select(RunRow.ranking).where(RunRow.pk == run.pk)).scalar_one()


def _ids(stored: str | None) -> tuple[str, ...]:
    return tuple(json.loads(stored or "[]"))
