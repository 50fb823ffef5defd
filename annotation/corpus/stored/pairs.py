"""Stored pairs."""

from collections.abc import Sequence
from contextlib import suppress

import polars as pl
from sqlalchemy import bindparam, func, select

from annotation.corpus.pairs import Pair, PairKey, displayed, pair_of_rows
from annotation.corpus.stored import corpora, texts
from annotation.errors import NotFoundError
from annotation.store import bulk
from annotation.store.tables import PairRow, PassageRow, QueryRow
from annotation.store.transactions import PROJECT, Transaction
from annotation.wording import storable

_query = select(QueryRow.pk).where(QueryRow.project_pk == PROJECT, QueryRow.query_id == bindparam("query_id"))
_passage = select(PassageRow.pk).where(
    PassageRow.project_pk == PROJECT, PassageRow.doc_id == bindparam("doc_id")
)
_FIND = select(PairRow.pk, PairRow.query_pk).where(
    PairRow.query_pk == _query.scalar_subquery(), PairRow.passage_pk == _passage.scalar_subquery()
)
_PASSAGE_TEXT = select(PassageRow.text).join_from(PairRow, PassageRow).where(PairRow.pk == bindparam("pair"))
_SHOWN = (
    select(PairRow.pk, func.coalesce(QueryRow.earlier_of, QueryRow.query_id), PassageRow.doc_id)
    .add_columns(QueryRow.text, PassageRow.text)
    .add_columns(QueryRow.description, PassageRow.title)
    .add_columns(
        QueryRow.wording, QueryRow.retired | PassageRow.retired, QueryRow.history, QueryRow.reference
    )
    .add_columns(PassageRow.fields, PairRow.fields, PassageRow.hidden, PairRow.hidden)
    .join_from(PairRow, QueryRow)
    .join(PassageRow, PassageRow.pk == PairRow.passage_pk)
    .where(PairRow.pk.in_(bindparam("pairs", expanding=True)))
)


def find(tx: Transaction, query_id: object, doc_id: object) -> PairKey:
    """By the project's id for the passage or, where that makes no pair, by the newest corpus's."""
    ids = {"query_id": storable(str(query_id)), "doc_id": storable(str(doc_id))}
    is_whole = list(ids.values()) == [str(query_id), str(doc_id)]
    if is_whole and (row := tx.execute(_FIND, **ids).first()):
        return PairKey(*row)
    in_project = corpora.doc_id_of(tx, corpora.newest(tx), ids["doc_id"])
    if is_whole and (row := tx.execute(_FIND, **ids | {"doc_id": in_project}).first()):
        return PairKey(*row)
    raise NotFoundError(
        f'Query "{ids["query_id"]}" and passage "{ids["doc_id"]}" are not a pair in this project.'
    )


def with_texts(tx: Transaction, pair_pks: Sequence[int]) -> dict[int, Pair]:
    """These pairs as a judge sees them, by key and in the order given."""
    found = {}
    for some in bulk.chunks(pair_pks):
        for row in tx.execute(_SHOWN, pairs=some):
            pk, *words, wording, retired, history, reference = row[:-4]
            parts = displayed(tx.settings, row[-4:-2], row[-2:], history, reference)
            found[pk] = Pair(*words, **parts | {"wording": wording, "retired": retired})
    return {pk: found[pk] for pk in pair_pks}


def as_shown(tx: Transaction, query_id: str, doc_id: str) -> Pair:
    """As a judge sees it, or would if the two were a pair."""
    with suppress(NotFoundError):
        (pair,) = with_texts(tx, [find(tx, query_id, doc_id).pk]).values()
        if pair.doc_id == str(doc_id):  # Or else it is the newest corpus's id for another passage.
            return pair
    query, passage = (
        texts.query(tx, query_id).row(0, named=True),
        texts.passage(tx, doc_id).row(0, named=True),
    )
    return pair_of_rows(tx.settings, query, passage, {})


def passage_text(tx: Transaction, pair: PairKey) -> str:
    """Empty while the project lacks it."""
    return tx.execute(_PASSAGE_TEXT, pair=pair.pk).scalar() or ""


def every(tx: Transaction) -> pl.DataFrame:
    rows = select(PairRow.pk.label("pair_pk"), PairRow.query_pk, PairRow.passage_pk, PairRow.pooled)
    rows = rows.add_columns(PairRow.id_hash.label("id_hash"), PairRow.overlap_slot.label("overlap_slot"))
    return bulk.scan(tx.connection, rows.where(PairRow.project_pk == tx.project_pk))


def listed(tx: Transaction, pair_pks: Sequence[int]) -> pl.DataFrame:
    """pair_pk of those of these that came by name."""
    rows = select(PairRow.pk.label("pair_pk")).where(PairRow.listed)
    return bulk.read_some(tx.connection, rows, PairRow.pk, pair_pks)


def any_pooled(tx: Transaction) -> bool:
    return tx.exists(PairRow.project_pk == PROJECT, PairRow.pooled)
