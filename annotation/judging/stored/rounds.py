"""When an order's next round is due, and how large it is."""

from sqlalchemy import bindparam, exists, func, select

from annotation.judging.stored import seats, workload
from annotation.store.tables import JudgmentRow, PairRow, ReservationRow
from annotation.store.transactions import PROJECT, Transaction

SMALLEST, GROWTH = 20, 0.25
"""Small rounds learn sooner; large ones let a judge stay with a query."""
_FEWEST_IN_STOCK, _MOST_IN_STOCK, _STOCK_SHARE = 5, 200, 10

_in_project = PairRow.project_pk == PROJECT
UNTOUCHED = (
    ~exists().where(JudgmentRow.pair_pk == PairRow.pk),
    ~exists().where(ReservationRow.pair_pk == PairRow.pk),
)
_IN_STOCK, _SAMPLED = (
    select(func.count()).select_from(
        select(PairRow.pk).where(_in_project, *where).limit(bindparam("count")).subquery()
    )
    for where in ((seats.OPEN, *UNTOUCHED), (seats.SAMPLED,))
)
_ALL = 2**31 - 1


def is_due(tx: Transaction) -> bool:
    """A round is chosen while the last one is still being judged, so the queue does not run dry.

    What is in stock may be for other judges only. Then up to half of the sample may wait for them: the labels
    that are given meanwhile bring no verdict until theirs come too.
    """
    sampled = tx.execute(_SAMPLED, count=_MOST_IN_STOCK * _STOCK_SHARE).scalar_one()
    enough = max(sampled // _STOCK_SHARE, _FEWEST_IN_STOCK)
    if _has_fewer_in_stock(tx, enough):
        return True
    return workload.someone_runs_short(tx, enough) and _has_fewer_in_stock(
        tx, tx.execute(_SAMPLED, count=_ALL).scalar_one() // 2 + SMALLEST
    )


def _has_fewer_in_stock(tx: Transaction, count: int) -> bool:
    return tx.execute(_IN_STOCK, count=count).scalar_one() < count


def size(tx: Transaction) -> int:
    """In pairs. With many judges at work, it is as much as they hold."""
    sampled = tx.execute(_SAMPLED, count=_ALL).scalar_one()
    present, _ = workload.colleagues(tx, 0)
    return max(SMALLEST, round(GROWTH * sampled), workload.reserved_seats(tx) * (present > 2))
