"""Stored corpora. A project's first corpus has no row until it gets a name or an alias."""

import polars as pl
from sqlalchemy import bindparam, column, func, literal_column, or_, select

from annotation.corpus.corpora import ALIASES, FIRST, Corpus, default_name
from annotation.store import bulk
from annotation.store.tables import CorpusRow, PassageRow, ProjectRow, QuoteRow
from annotation.store.transactions import PROJECT, Transaction
from annotation.wording import storable

_in_project = CorpusRow.project_pk == PROJECT
_ALIASES = select(CorpusRow.aliases).where(_in_project, CorpusRow.number == bindparam("number"))
# Spelled out, since SQLite uses a partial index only for a condition that it can see.
_IS_LATER = or_(PassageRow.home > literal_column(str(FIRST)), column("keeps_labels"))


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
    packed = packed_aliases(tx, number)
    return ALIASES.to_frame() if packed is None else bulk.unpack(packed)


def packed_aliases(tx: Transaction, number: int) -> bytes | None:
    return tx.execute(_ALIASES, number=number).scalar()


def doc_id_of(tx: Transaction, number: int, own_id: str) -> str:
    return next(iter(aliases(tx, number).filter(own_id=storable(own_id))["doc_id"]), own_id)


def newest(tx: Transaction) -> int:
    numbers = select(func.max(CorpusRow.number)).where(_in_project, ~CorpusRow.removed)
    return tx.execute(numbers).scalar() or FIRST


def later_passages(tx: Transaction) -> pl.DataFrame:
    """passage_pk, home, replaces and keeps_labels, of the passages of later corpora, and of copies."""
    rows = select(
        PassageRow.pk.label("passage_pk"), PassageRow.home, PassageRow.replaces, PassageRow.keeps_labels
    )
    return bulk.scan(tx.connection, rows.where(PassageRow.project_pk == tx.project_pk, _IS_LATER))


def quotes(tx: Transaction) -> pl.DataFrame:
    rows = select(QuoteRow.query_pk, QuoteRow.text.label("quote")).where(QuoteRow.project_pk == tx.project_pk)
    return bulk.read(tx.connection, rows.order_by(QuoteRow.pk))


def can_carry(tx: Transaction) -> bool:
    """Whether the project has quotes or `later_passages`."""
    return tx.exists(PassageRow.project_pk == PROJECT, _IS_LATER) or tx.exists(QuoteRow.project_pk == PROJECT)
