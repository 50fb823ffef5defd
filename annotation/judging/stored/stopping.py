"""Stops the queue once the order's verdict is in, and starts it again if that no longer holds.

What a lead has put first, and the checks on carried labels, go out all the same.
"""

from functools import lru_cache
from threading import Lock

from sqlalchemy import select

from annotation.judging import orders
from annotation.judging.stored import rounds, seats
from annotation.qrels.labels import ProjectLabels
from annotation.store.tables import PairRow, ProjectRow
from annotation.store.transactions import PROJECT, ProjectStore, Transaction

_STOPPED = select(ProjectRow.stopped).where(ProjectRow.pk == PROJECT)
_ASKED = select(PairRow.pk).where(PairRow.project_pk == PROJECT, PairRow.asked)
_LABELS_PER_CHECK, _CHECKS_PER_SAMPLE = 5, 40
"""Often enough that no look is missed. See `annotation.estimation.looks`."""


class _LastCheck:
    """One process's, for one project."""

    def __init__(self) -> None:
        self.lock = Lock()
        self.revision, self.judgments, self.pause = 0, 0, 0


def is_stopped(tx: Transaction) -> bool:
    return bool(tx.execute(_STOPPED).scalar())


def can_stop(tx: Transaction) -> bool:
    return tx.settings.stop_at_verdict and orders.named(tx.settings.order).works_for_a_verdict


def follow_verdict(store: ProjectStore) -> None:
    """It may be slow, and holds no lock of the database meanwhile."""
    with store.read() as tx:
        if not (can_stop(tx) or is_stopped(tx)):
            return
    last = _last_check(store)
    with last.lock:
        with store.read() as tx:
            was_stopped, revision = is_stopped(tx), tx.revision
            if not _is_due(tx, last, was_stopped):
                return
            stop = can_stop(tx) and orders.has_verdict(ProjectLabels.of(tx))
            last.revision, last.judgments = revision, ProjectLabels.of(tx).version.judgments.rows
            last.pause = max(_LABELS_PER_CHECK, rounds.sampled_since_change(tx) // _CHECKS_PER_SAMPLE)
        if stop != was_stopped:
            _set(store, revision, stop)


def _is_due(tx: Transaction, last: _LastCheck, is_stopped: bool) -> bool:
    labels = ProjectLabels.of(tx)
    if is_stopped or tx.revision != last.revision or orders.has_verdict_at_hand(labels):
        return True
    return labels.version.judgments.rows >= last.judgments + last.pause


def _set(store: ProjectStore, revision: int, stop: bool) -> None:
    """In one write, so that a crash cannot leave the flag and the seats apart.

    No other may run beside it, as that would count the seats of a newly asked pair by the old flag.
    """
    with store.write(alone=True) as tx:
        if tx.revision != revision:  # Whoever changed the project plans anew.
            return
        tx.update(ProjectRow, tx.project_pk, stopped=stop)
        if not stop and can_stop(tx):  # The verdict no longer holds.
            rounds.begin_again(tx)
        seats.recount(tx, tx.execute(_ASKED).scalars().all())


@lru_cache(maxsize=32)
def _last_check(store: ProjectStore) -> _LastCheck:
    return _LastCheck()
