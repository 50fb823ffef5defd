"""What queries said before they were edited."""

from collections.abc import Sequence

import polars as pl
from sqlalchemy import Row, bindparam, func, or_, select

from annotation.store import bulk
from annotation.store.tables import EarlierQueryRow, QueryRow
from annotation.store.transactions import PROJECT, Transaction

_ROWS = select(QueryRow.wording, QueryRow.query_id).where(
    QueryRow.project_pk == PROJECT, QueryRow.earlier_of == bindparam("query_id"), QueryRow.text.is_not(None)
)
_OWN_ID = func.coalesce(QueryRow.earlier_of, QueryRow.query_id)


def earlier(tx: Transaction, query_id: str) -> Sequence[Row[int, str]]:
    """The number and the row's id of each of the query's wordings whose labels no longer hold."""
    return tx.execute(_ROWS, query_id=query_id).all()


def edits(tx: Transaction) -> pl.DataFrame:
    """What each edit replaced, oldest first: query_pk, query_id, wording, text, description, replaced_at.

    `holds` says whether labels that were given for it count today.
    """
    old = EarlierQueryRow
    rows = (
        select(old.query_pk, QueryRow.query_id, old.wording, old.text, old.description, old.replaced_at)
        .add_columns((old.wording == QueryRow.wording).label("holds"))
        .join_from(old, QueryRow)
        .where(old.project_pk == tx.project_pk, old.edited_by.is_not(None))
    )
    return bulk.read(tx.connection, rows.order_by(old.pk))


def of_edited(tx: Transaction) -> pl.DataFrame:
    """Each row of the edited queries: query_id (the row's), own_id, wording, text, description, is_earlier."""
    edited = select(EarlierQueryRow.query_pk).where(
        EarlierQueryRow.project_pk == tx.project_pk, EarlierQueryRow.edited_by.is_not(None)
    )
    is_earlier = QueryRow.earlier_of.is_not(None)
    rows = select(QueryRow.query_id, _OWN_ID.label("own_id"), QueryRow.wording, QueryRow.text)
    rows = rows.add_columns(QueryRow.description, is_earlier.label("is_earlier"))
    return bulk.read(
        tx.connection,
        rows.where(
            QueryRow.project_pk == tx.project_pk,
            or_(is_earlier & QueryRow.text.is_not(None), QueryRow.pk.in_(edited)),
        ),
    )
