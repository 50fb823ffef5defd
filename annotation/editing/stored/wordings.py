"""Gives a query new pairs, and moves the old ones to a retired row that keeps their wording."""

import polars as pl
from sqlalchemy import func, select, update

from annotation.corpus.queries import Query, earlier_id
from annotation.importing.stored import pool
from annotation.store import bulk
from annotation.store.tables import PairRow, QueryRow, QuoteRow
from annotation.store.transactions import Transaction

_COPIED = ("passage_pk", "id_hash", "overlap_slot", *pool.FLAGS, *pool.FIELDS)


def same_as(tx: Transaction, query: Query) -> QueryRow | None:
    """The row of its earlier wording that says just what it now does."""
    said = {"text": query.text, "description": query.description}
    return tx.row(select(QueryRow).filter_by(project_pk=tx.project_pk, earlier_of=query.query_id, **said))


def begin(tx: Transaction, row: QueryRow, edited: Query) -> int:
    """Returns the new wording's number. An earlier wording that returns word for word gets its labels back."""
    columns = (getattr(PairRow, name).label(name) for name in _COPIED)
    wanted = bulk.read(tx.connection, select(*columns).where(PairRow.query_pk == row.pk).order_by(PairRow.pk))
    same = same_as(tx, edited)
    # No query's row is ever deleted, so one whose wording has returned stays behind, empty, for the next time.
    own_id = earlier_id(row.query_id, row.wording)
    kept_pk = tx.execute(select(QueryRow.pk).filter_by(project_pk=tx.project_pk, query_id=own_id)).scalar()
    kept_pk = kept_pk or tx.insert(QueryRow, query_id=own_id, earlier_of=row.query_id, retired=True)
    kept = {name: getattr(row, name) for name in ("wording", "text", "description", "history", "reference")}
    tx.update(QueryRow, kept_pk, **kept)
    _move(tx, row.pk, kept_pk)
    if same:
        _move(tx, same.pk, row.pk)
        tx.update(QueryRow, same.pk, text=None, description=None)
    _pool(tx, row.pk, wanted)
    last = select(func.max(QueryRow.wording)).filter_by(project_pk=tx.project_pk, earlier_of=row.query_id)
    return same.wording if same else 1 + tx.execute(last).scalar_one()


def _move(tx: Transaction, from_pk: int, to_pk: int) -> None:
    unwanted = dict.fromkeys((*pool.FLAGS, "asked"), False)
    tx.connection.execute(
        update(PairRow).where(PairRow.query_pk == from_pk).values(query_pk=to_pk, **unwanted)
    )
    quotes = update(QuoteRow).where(QuoteRow.project_pk == tx.project_pk, QuoteRow.query_pk == from_pk)
    tx.connection.execute(quotes.values(query_pk=to_pk))


def _pool(tx: Transaction, query_pk: int, wanted: pl.DataFrame) -> None:
    """Has the query's pairs be these, and adds those that it lacks."""
    present = bulk.read(
        tx.connection, select(PairRow.pk, PairRow.passage_pk).where(PairRow.query_pk == query_pk)
    )
    bulk.fill_in(
        tx.connection,
        PairRow.__table__,
        wanted.join(present, "passage_pk").select("pk", *pool.FLAGS, *pool.FIELDS),
    )
    missing = wanted.join(present, "passage_pk", how="anti", maintain_order="left")
    if len(missing):
        pool.add_pairs(tx, missing.with_columns(query_pk=query_pk))
