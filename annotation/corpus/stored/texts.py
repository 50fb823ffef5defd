"""Stored queries and passages."""

from collections.abc import Sequence

import polars as pl
from sqlalchemy import ColumnElement, column, select

from annotation.errors import NotFoundError
from annotation.store import bulk
from annotation.store.tables import GuidelineRow, JudgmentRow, PairRow, PassageRow, QueryRow
from annotation.store.transactions import PROJECT, Transaction
from annotation.wording import storable

_QUERIES = select(
    QueryRow.query_id,
    QueryRow.text,
    QueryRow.description,
    QueryRow.tags,
    QueryRow.weight,
    QueryRow.history,
    QueryRow.reference,
)
_IS_OWN = QueryRow.earlier_of.is_(None)
_PASSAGES = select(PassageRow.doc_id, PassageRow.text, PassageRow.title, PassageRow.fields, PassageRow.hidden)


def queries(tx: Transaction, query_ids: Sequence[str] | None = None) -> pl.DataFrame:
    """query_id, text, description, tags (JSON), weight (as text), history, reference, for all queries or these."""
    rows = _QUERIES.where(QueryRow.project_pk == tx.project_pk, _IS_OWN)
    if query_ids is None:
        return bulk.read(tx.connection, rows.where(_is_listed(tx, QueryRow)).order_by(QueryRow.pk))
    return bulk.read_some(tx.connection, rows, QueryRow.query_id, _possible(query_ids))


def passages(tx: Transaction, doc_ids: Sequence[str] | None = None) -> pl.DataFrame:
    """doc_id, text, title, fields (JSON), hidden (JSON), for all passages or these."""
    rows = _PASSAGES.where(PassageRow.project_pk == tx.project_pk)
    if doc_ids is None:
        return bulk.read(tx.connection, rows.where(_is_listed(tx, PassageRow)).order_by(PassageRow.pk))
    return bulk.read_some(tx.connection, rows, PassageRow.doc_id, _possible(doc_ids))


def query(tx: Transaction, query_id: str) -> pl.DataFrame:
    """Its row of `queries`."""
    return _one(queries(tx, [str(query_id)]), "query", query_id)


def passage(tx: Transaction, doc_id: str) -> pl.DataFrame:
    """Its row of `passages`."""
    return _one(passages(tx, [str(doc_id)]), "passage", doc_id)


def query_keys(tx: Transaction) -> pl.DataFrame:
    has_text = QueryRow.text.is_not(None) & ~QueryRow.removed
    rows = select(QueryRow.pk.label("query_pk"), QueryRow.query_id, has_text.label("has_text"))
    return bulk.scan(tx.connection, rows.where(QueryRow.project_pk == tx.project_pk))


def passage_keys(tx: Transaction) -> pl.DataFrame:
    """passage_pk and doc_id. These come from an index, where the texts would have every page read."""
    rows = select(PassageRow.pk.label("passage_pk"), PassageRow.doc_id)
    return bulk.scan(tx.connection, rows.where(PassageRow.project_pk == tx.project_pk))


def passages_without_text(tx: Transaction) -> pl.DataFrame:
    rows = select(PassageRow.pk.label("passage_pk")).where(PassageRow.text.is_(None))
    never_given = bulk.scan(tx.connection, rows.where(PassageRow.project_pk == tx.project_pk))
    return pl.concat([never_given, removed(tx, PassageRow)]).unique()


def removed(tx: Transaction, table: type[QueryRow] | type[PassageRow]) -> pl.DataFrame:
    """query_pk or passage_pk of those whose import was undone."""
    # The bare column, since SQLite uses a partial index only for a condition that it can see.
    rows = select(table.pk.label(f"{table.__table__.name}_pk")).where(column("removed"))
    return bulk.scan(tx.connection, rows.where(table.project_pk == tx.project_pk))


def retired_queries(tx: Transaction) -> pl.DataFrame:
    """query_pk, query_id, and whether the row `is_earlier`: one that keeps an earlier wording."""
    rows = select(QueryRow.pk.label("query_pk"), QueryRow.query_id, (~_IS_OWN).label("is_earlier"))
    return bulk.scan(tx.connection, rows.where(QueryRow.project_pk == tx.project_pk, QueryRow.retired))


def query_wordings(tx: Transaction) -> pl.DataFrame:
    """query_id and wording, of those that have been reworded."""
    rows = select(QueryRow.query_id, QueryRow.wording).where(_IS_OWN, QueryRow.wording > 0)
    return bulk.scan(tx.connection, rows.where(QueryRow.project_pk == tx.project_pk))


def earlier_wordings(tx: Transaction) -> pl.DataFrame:
    """The query's id as earlier_of, wording and text, of those that have not returned."""
    rows = select(QueryRow.earlier_of, QueryRow.wording, QueryRow.text).where(QueryRow.text.is_not(None))
    return bulk.scan(tx.connection, rows.where(QueryRow.project_pk == tx.project_pk, ~_IS_OWN))


def retired_passages(tx: Transaction) -> pl.DataFrame:
    rows = select(PassageRow.pk.label("passage_pk"), PassageRow.doc_id).where(column("retired"))
    return bulk.scan(tx.connection, rows.where(PassageRow.project_pk == tx.project_pk))


def query_weights(tx: Transaction) -> pl.DataFrame:
    """query_id and weight, of those that have one."""
    rows = select(QueryRow.query_id, QueryRow.weight).where(QueryRow.weight.is_not(None), ~QueryRow.removed)
    found = bulk.read(tx.connection, rows.where(QueryRow.project_pk == tx.project_pk, _IS_OWN))
    return found.cast({"weight": pl.Float64})


def query_texts(tx: Transaction) -> dict[str, str | None]:
    """By id. A removed query is among them while it has a text, as a label for it may yet come."""
    rows = select(QueryRow.query_id, QueryRow.text).where(
        QueryRow.project_pk == PROJECT, _IS_OWN, ~QueryRow.removed | QueryRow.text.is_not(None)
    )
    return dict(tx.execute(rows.order_by(QueryRow.pk)).all())


def passage_count(tx: Transaction) -> int:
    return tx.count(PassageRow.project_pk == PROJECT)


def guideline_changes(tx: Transaction) -> tuple[int, ...]:
    times = (
        select(GuidelineRow.created_at).where(GuidelineRow.project_pk == PROJECT).order_by(GuidelineRow.pk)
    )
    return tuple(tx.execute(times).scalars())


def _is_listed(tx: Transaction, table: type[QueryRow] | type[PassageRow]) -> ColumnElement[bool]:
    """Not removed, or else labelled by a judge who held it when it was."""
    judged = (
        select(getattr(PairRow, f"{table.__table__.name}_pk"))
        .join(JudgmentRow)
        .where(PairRow.project_pk == tx.project_pk, JudgmentRow.uid.is_not(None), JudgmentRow.kind == "label")
    )
    return ~table.removed | (table.text.is_not(None) & table.pk.in_(judged))


def _one(rows: pl.DataFrame, noun: str, identifier: str) -> pl.DataFrame:
    if rows.is_empty():
        raise NotFoundError(f'There is no {noun} "{identifier}" in this project.')
    return rows


def _possible(ids: Sequence[str]) -> list[str]:
    """No stored id has half a character or a NUL, and a driver would choke on them."""
    return [each for each in map(str, ids) if storable(each) == each]
