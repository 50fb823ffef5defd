"""Corpora and quotes."""

import polars as pl
from sqlalchemy import bindparam, column, delete, select, update

from annotation.corpus.corpora import FIRST, Corpus, default_name
from annotation.corpus.stored import corpora
from annotation.frames import is_among
from annotation.store import bulk
from annotation.store.tables import CorpusRow, HandoutRow, JudgmentRow, PassageRow, QuoteRow, RunRow
from annotation.store.transactions import PROJECT, Transaction

ORIGIN = ("home", "replaces", "keeps_labels", "retired")
"""The columns of a passage that follow from where it came from."""


def wordings(tx: Transaction) -> pl.DataFrame:
    """doc_id, text and title of every passage that has a text, oldest first."""
    rows = select(PassageRow.doc_id, PassageRow.text, PassageRow.title).where(PassageRow.text.is_not(None))
    return bulk.read(
        tx.connection, rows.where(PassageRow.project_pk == tx.project_pk).order_by(PassageRow.pk)
    )


def titles(tx: Transaction, doc_ids: list[str]) -> pl.DataFrame:
    """doc_id and title, of those of these that have one."""
    rows = select(PassageRow.doc_id, PassageRow.title).where(PassageRow.title.is_not(None))
    return bulk.read_some(
        tx.connection, rows.where(PassageRow.project_pk == tx.project_pk), PassageRow.doc_id, doc_ids
    )


def blank_after_undo(tx: Transaction) -> pl.DataFrame:
    """doc_id of the removed passages that nobody saw. Any corpus may use their rows again."""
    rows = select(PassageRow.doc_id).where(column("removed"), PassageRow.text.is_(None))
    return bulk.scan(tx.connection, rows.where(PassageRow.project_pk == tx.project_pk))


def judging_has_begun(tx: Transaction) -> bool:
    return any(tx.exists(table.project_pk == PROJECT) for table in (JudgmentRow, HandoutRow))


def save(tx: Transaction, corpus: Corpus, aliases: pl.DataFrame) -> None:
    values = {"name": corpus.name, "aliases": bulk.pack(aliases)}
    if pk := _key(tx, corpus.number):
        tx.update(CorpusRow, pk, **values)
    else:
        tx.insert(CorpusRow, number=corpus.number, chunking=corpus.chunking, **values)


def set_origins(tx: Transaction, passages: pl.DataFrame) -> None:
    """`passages` has passage_pk and the columns of `ORIGIN`."""
    one = update(PassageRow).where(PassageRow.pk == bindparam("passage_pk"))
    for batch in passages.select("passage_pk", *ORIGIN).iter_slices():
        tx.connection.execute(one, batch.to_dicts())


def remove(tx: Transaction, number: int) -> bool:
    """Unless it has a run. The first corpus only loses its name."""
    if not (pk := _key(tx, number)) or tx.exists(RunRow.project_pk == PROJECT, RunRow.corpus == number):
        return False
    if number != FIRST:
        tx.update(CorpusRow, pk, removed=True)
    elif not tx.exists(CorpusRow.project_pk == PROJECT, CorpusRow.name == default_name(FIRST)):
        tx.update(CorpusRow, pk, name=default_name(FIRST))
    return number != FIRST


def restore_aliases(tx: Transaction, number: int, before: pl.DataFrame) -> None:
    """`before` has own_id, and the doc_id that it stood for or null."""
    if pk := _key(tx, number):
        kept = corpora.aliases(tx, number).filter(~is_among(before, "own_id"))
        tx.update(
            CorpusRow, pk, aliases=bulk.pack(pl.concat([kept, before.drop_nulls().select(kept.columns)]))
        )


def add_quotes(tx: Transaction, quotes: pl.DataFrame) -> None:
    """`quotes` has query_pk and quote."""
    bulk.insert(
        tx.connection, QuoteRow.__table__, quotes.select("query_pk", text="quote"), project_pk=tx.project_pk
    )


def remove_quotes(tx: Transaction, quotes: pl.DataFrame) -> None:
    one = delete(QuoteRow).where(
        QuoteRow.project_pk == tx.project_pk,
        QuoteRow.query_pk == bindparam("query"),
        QuoteRow.text == bindparam("quote"),
    )
    for batch in quotes.select("quote", query="query_pk").iter_slices():
        tx.connection.execute(one, batch.to_dicts())


def _key(tx: Transaction, number: int) -> int | None:
    return tx.execute(
        select(CorpusRow.pk).where(CorpusRow.project_pk == PROJECT, CorpusRow.number == number)
    ).scalar()
