"""What carrying reads."""

from collections.abc import Sequence

import polars as pl
from sqlalchemy import column, select

from annotation.store import bulk
from annotation.store.tables import PairRow, PassageRow
from annotation.store.transactions import Transaction


def wordings(tx: Transaction, passage_pks: Sequence[int]) -> pl.DataFrame:
    rows = select(PassageRow.pk.label("passage_pk"), PassageRow.text, PassageRow.title)
    return bulk.read_some(tx.connection, rows, PassageRow.pk, passage_pks)


def checks(tx: Transaction) -> pl.DataFrame:
    # The bare column, since SQLite uses a partial index only for a condition that it can see.
    rows = select(PairRow.pk.label("pair_pk")).where(column("checks_carrying"))
    return bulk.scan(tx.connection, rows.where(PairRow.project_pk == tx.project_pk))
