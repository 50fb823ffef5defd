"""When an order's next round is due, and how large it is."""

from sqlalchemy import bindparam, exists, func, select

from annotation.estimation.stored import sampled_earlier
from annotation.judging.stored import seats, workload
from annotation.store import conditions
from annotation.store.tables import PairRow, ProjectRow, ReservationRow
from annotation.store.transactions import PROJECT, Transaction

SMALLEST, GROWTH = 20, 0.25
"""Small rounds learn sooner; large ones let a judge stay with a query."""
_FEWEST_IN_STOCK, _MOST_IN_STOCK, _STOCK_SHARE = 5, 200, 10

_in_project = PairRow.project_pk == PROJECT
UNTOUCHED = ~conditions.HAS_JUDGMENT, ~exists().where(ReservationRow.pair_pk == PairRow.pk)
_IN_STOCK = select(func.count()).select_from(
    select(PairRow.pk).where(_in_project, seats.OPEN, *UNTOUCHED).limit(bindparam("count")).subquery()
)
_SAMPLED = select(func.count()).where(_in_project, conditions.SAMPLED)


def begin_again(tx: Transaction) -> None:
    """After a change, which may bring a new question."""
    tx.update(ProjectRow, tx.project_pk, sampled_earlier=tx.execute(_SAMPLED).scalar_one())


def sampled_since_change(tx: Transaction) -> int:
    return max(tx.execute(_SAMPLED).scalar_one() - sampled_earlier(tx), 0)


def is_due(tx: Transaction) -> bool:
    """A round is chosen while the last one is still being judged, so the queue does not run dry.

    What is in stock may be for other judges only. Then up to half of the sample may wait for them: the labels
    that are given meanwhile bring no verdict until theirs come too.
    """
    sampled = sampled_since_change(tx)
    enough = min(max(sampled // _STOCK_SHARE, _FEWEST_IN_STOCK), _MOST_IN_STOCK)
    if _has_fewer_in_stock(tx, enough):
        return True
    return workload.someone_runs_short(tx, enough) and _has_fewer_in_stock(tx, sampled // 2 + SMALLEST)


def _has_fewer_in_stock(tx: Transaction, count: int) -> bool:
    return tx.execute(_IN_STOCK, count=count).scalar_one() < count


def size(tx: Transaction) -> int:
    """In pairs. With many judges at work, it is as much as they hold."""
    sampled = sampled_since_change(tx)
    present, _ = workload.colleagues(tx, 0)
    return max(SMALLEST, round(GROWTH * sampled), workload.reserved_seats(tx) * (present > 2))
