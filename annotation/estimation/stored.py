"""What estimates read besides the labels."""

import polars as pl
from sqlalchemy import func, select

from annotation.store import bulk, conditions
from annotation.store.tables import PairRow, PassageRow, ProjectRow, QueryRow
from annotation.store.transactions import Transaction

_READ_CHARACTERS = 2_000


def sampled(tx: Transaction) -> pl.DataFrame:
    rows = select(PairRow.pk.label("pair_pk")).where(conditions.SAMPLED)
    return bulk.scan(tx.connection, rows.where(PairRow.project_pk == tx.project_pk))


def sampled_earlier(tx: Transaction) -> int:
    return tx.execute(select(ProjectRow.sampled_earlier).where(ProjectRow.pk == tx.project_pk)).scalar_one()


def pooled_texts(tx: Transaction) -> pl.DataFrame:
    """pair_pk, `query`, and the start of the `passage` with its title."""
    passage = func.coalesce(PassageRow.title, "") + " " + func.substr(PassageRow.text, 1, _READ_CHARACTERS)
    rows = select(PairRow.pk.label("pair_pk"), QueryRow.text.label("query"), passage.label("passage"))
    rows = rows.select_from(PairRow).join(QueryRow).join(PassageRow)
    return bulk.read(
        tx.connection, rows.where(QueryRow.project_pk == tx.project_pk, PairRow.pooled)
    ).drop_nulls()
