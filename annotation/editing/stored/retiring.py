"""Marks queries and passages as retired, and brings the queue up to date."""

from collections.abc import Sequence

from sqlalchemy import delete, func, or_, select, update

from annotation.judging.stored import asking
from annotation.store import conditions
from annotation.store.tables import PairRow, PassageRow, QueryRow, ReservationRow
from annotation.store.transactions import PROJECT, Transaction


def mark(tx: Transaction, table: type[QueryRow] | type[PassageRow], pks: Sequence[int], retired: bool) -> int:
    """Returns how many were not so before."""
    rows = update(table).where(table.pk.in_(pks), table.retired != retired)
    return tx.connection.execute(rows.values(retired=retired)).rowcount


def recount(tx: Transaction, *, query_pk: int = 0, passage_pks: Sequence[int] = ()) -> None:
    """After a change to this query or these passages. Judges lose the pairs that are retired, gold ones too."""
    retired = select(PairRow.pk).where(PairRow.pk == ReservationRow.pair_pk, conditions.RETIRED).exists()
    tx.execute(delete(ReservationRow).where(ReservationRow.project_pk == PROJECT, retired))
    own_id = select(QueryRow.query_id).where(QueryRow.pk == query_pk).scalar_subquery()
    earlier = select(QueryRow.pk).where(QueryRow.project_pk == PROJECT, QueryRow.earlier_of == own_id)
    theirs = or_(
        PairRow.query_pk == query_pk, PairRow.query_pk.in_(earlier), PairRow.passage_pk.in_(passage_pks)
    )
    if first_pk := tx.execute(
        select(func.min(PairRow.pk)).where(PairRow.project_pk == PROJECT, theirs)
    ).scalar():
        asking.after_change(tx, first_pk)
