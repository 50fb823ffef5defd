"""Stored models and their labels."""

from collections.abc import Sequence

import polars as pl
from sqlalchemy import func, select

from annotation.store import bulk
from annotation.store.tables import ModelFailureRow, ModelLabelRow, ModelRow
from annotation.store.transactions import PROJECT, Transaction


def ensure(tx: Transaction, name: str, prompt_version: str, prompt: str | None = None) -> int:
    """The key of this model or scorer, whose row is added if it is new."""
    same = {"name": name, "prompt_version": prompt_version}
    known = tx.execute(select(ModelRow.pk).filter_by(project_pk=tx.project_pk, **same)).scalar()
    return known or tx.insert(ModelRow, prompt=prompt, **same)


def with_counts(tx: Transaction) -> list[tuple[int, str, str, int]]:
    """Each model's key, name, prompt version and number of labels."""
    count = select(func.count()).where(ModelLabelRow.model_pk == ModelRow.pk).scalar_subquery()
    rows = select(ModelRow.pk, ModelRow.name, ModelRow.prompt_version, count).where(
        ModelRow.project_pk == PROJECT
    )
    return [(pk, name, version, labels) for pk, name, version, labels in tx.execute(rows)]


def labels(tx: Transaction, model_pk: int) -> pl.DataFrame:
    rows = select(ModelLabelRow.pair_pk, ModelLabelRow.label).where(ModelLabelRow.model_pk == model_pk)
    return bulk.scan(tx.connection, rows)


def failures(tx: Transaction, model_pk: int) -> pl.DataFrame:
    """pair_pk and kind, of the pairs that the model was asked about and has not labelled."""
    rows = select(ModelFailureRow.pair_pk, ModelFailureRow.kind).where(ModelFailureRow.model_pk == model_pk)
    return bulk.scan(tx.connection, rows)


def with_reasons(tx: Transaction, model_pk: int, pair_pks: Sequence[int] | None = None) -> pl.DataFrame:
    """pair_pk, label and reason, for all of the model's pairs or these."""
    rows = select(ModelLabelRow.pair_pk, ModelLabelRow.label, ModelLabelRow.reason)
    rows = rows.where(ModelLabelRow.model_pk == model_pk)
    if pair_pks is None:
        return bulk.read(tx.connection, rows)
    return bulk.read_some(tx.connection, rows, ModelLabelRow.pair_pk, pair_pks)
