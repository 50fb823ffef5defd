"""Stored corpora. A project's first corpus has no row until it gets a name or an alias."""

import polars as pl
from sqlalchemy import literal_column, select

from annotation.corpus.corpora import ALIASES, FIRST, Corpus, default_name
from annotation.store import bulk
from annotation.store.tables import CorpusRow, PassageRow, ProjectRow, QuoteRow
from annotation.store.transactions import PROJECT, Transaction

_in_project = CorpusRow.project_pk == PROJECT


def ever_made(tx: Transaction) -> dict[Corpus, bool]:
    """Oldest first, each with whether its import was undone."""
    rows = select(
        CorpusRow.number, CorpusRow.name, CorpusRow.chunking, CorpusRow.created_at, CorpusRow.removed
    )
    found = {
        Corpus(*row[:-1]): row.removed
        for row in tx.execute(rows.where(_in_project).order_by(CorpusRow.number))
    }
    if any(corpus.number == FIRST for corpus in found):
        return found
    created_at = tx.execute(select(ProjectRow.created_at).where(ProjectRow.pk == PROJECT)).scalar_one()
    return {Corpus(FIRST, default_name(FIRST), FIRST, created_at): False} | found


def aliases(tx: Transaction, number: int) -> pl.DataFrame:
    packed = tx.execute(select(CorpusRow.aliases).where(_in_project, CorpusRow.number == number)).scalar()
    return ALIASES.to_frame() if packed is None else bulk.unpack(packed)


def later_passages(tx: Transaction) -> pl.DataFrame:
    """passage_pk, home, replaces and keeps_labels, of the passages that did not come with the first corpus."""
    rows = select(
        PassageRow.pk.label("passage_pk"), PassageRow.home, PassageRow.replaces, PassageRow.keeps_labels
    )
    # Spelled out, since SQLite uses a partial index only for a condition that it can see.
    later = PassageRow.home > literal_column(str(FIRST))
    return bulk.scan(tx.connection, rows.where(PassageRow.project_pk == tx.project_pk, later))


def quotes(tx: Transaction) -> pl.DataFrame:
    rows = select(QuoteRow.query_pk, QuoteRow.text.label("quote")).where(QuoteRow.project_pk == tx.project_pk)
    return bulk.read(tx.connection, rows.order_by(QuoteRow.pk))


def can_carry(tx: Transaction) -> bool:
    """Whether the project has quotes, or has ever had a second corpus."""
    return tx.exists(_in_project, CorpusRow.number > FIRST) or tx.exists(QuoteRow.project_pk == PROJECT)
