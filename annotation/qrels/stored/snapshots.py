"""Stored snapshots."""

import polars as pl
from sqlalchemy import select

from annotation.errors import InputError
from annotation.store import bulk
from annotation.store.tables import ProjectRow, SnapshotRow
from annotation.store.transactions import PROJECT, Transaction

_in_project = SnapshotRow.project_pk == PROJECT


def add(tx: Transaction, name: str, about: str, packed_qrels: bytes, packed_ids: bytes | None) -> None:
    tx.lock(ProjectRow, [tx.project_pk])
    if tx.exists(_in_project, SnapshotRow.name == name):
        raise InputError(f'There is a snapshot "{name}" already, and it never changes. Use another name.')
    tx.insert(SnapshotRow, name=name, about=about, qrels=packed_qrels, own_ids=packed_ids)


def listed(tx: Transaction) -> list[tuple[str, int, str]]:
    """Each one's name, time and description in JSON. Oldest first."""
    rows = select(SnapshotRow.name, SnapshotRow.created_at, SnapshotRow.about).where(_in_project)
    return [
        (name, created_at, about) for name, created_at, about in tx.execute(rows.order_by(SnapshotRow.pk))
    ]


def qrels(tx: Transaction, name: str) -> pl.DataFrame:
    """query_id, doc_id, relevance, labels, disputed, source, rank (the best in any run), sorted by the ids.

    Those of all corpora, by the project's ids. Where there were several, `in_corpus` marks the snapshot's own.
    """
    return bulk.unpack(
        tx.execute(select(SnapshotRow.qrels).where(_in_project, SnapshotRow.name == name)).scalar_one()
    )


def own_ids(tx: Transaction, name: str) -> pl.DataFrame | None:
    packed = tx.execute(select(SnapshotRow.own_ids).where(_in_project, SnapshotRow.name == name)).scalar_one()
    return bulk.unpack(packed) if packed else None
