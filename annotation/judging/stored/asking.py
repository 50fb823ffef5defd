"""Keeps the queue in step with the judging order, through the flag `asked` on each pair.

Every writer ends with `after_labels` or `after_change`. What is slow is left to `plan`, which holds no lock.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from threading import Lock
from typing import NamedTuple

import polars as pl
from sqlalchemy import Boolean, bindparam, case, exists, literal, select, update

from annotation.corpus.contents import Contents
from annotation.corpus.pairs import PairKey
from annotation.corpus.stored import corpora
from annotation.frames import is_among
from annotation.judging import orders
from annotation.judging.stored import carried, rounds, seats, stopping, workload
from annotation.qrels.labels import ProjectLabels
from annotation.store import bulk, conditions
from annotation.store.database import PATIENCE_SECONDS
from annotation.store.tables import DecisionRow, JudgmentRow, PairRow, QueryRow, ReservationRow
from annotation.store.transactions import PROJECT, ProjectStore, Transaction
from annotation.store.versions import derived

_PAIRS_PER_WRITE, _QUERIES_PER_WRITE = 500, 200

_in_project = PairRow.project_pk == PROJECT
_MARK = (
    update(PairRow)
    .where(PairRow.pk.in_(bindparam("pairs", expanding=True)))
    .values(
        asked=bindparam("wanted", type_=Boolean),
        sampled=case((conditions.HAS_JUDGMENT, PairRow.sampled), else_=bindparam("wanted", type_=Boolean)),
    )
)
_UNASKED = select(PairRow.pk.label("pair_pk"), PairRow.query_pk).where(_in_project, conditions.UNASKED)
_UNOPENED = select(QueryRow.pk.label("query_pk")).where(QueryRow.project_pk == PROJECT, ~QueryRow.opened)
_these_queries = QueryRow.pk.in_(bindparam("queries", expanding=True))
_OPENED = select(QueryRow.pk).where(_these_queries, QueryRow.opened)
_OPEN = update(QueryRow).where(_these_queries).values(opened=True)
_is_held = exists().where(PairRow.query_pk == QueryRow.pk, ReservationRow.pair_pk == PairRow.pk)
_CLOSE = (
    update(QueryRow).where(QueryRow.project_pk == PROJECT, QueryRow.opened, ~_is_held).values(opened=False)
)
_of_queries = PairRow.query_pk.in_(bindparam("queries", expanding=True))
_ASKED = select(PairRow.pk).where(_of_queries, PairRow.asked)
_JUDGMENTS = (
    select(JudgmentRow.pair_pk, JudgmentRow.label, JudgmentRow.purpose)
    .join(PairRow)
    .where(_of_queries, conditions.COUNTED_JUDGMENT)
)
_CARRIED = select(
    PairRow.pk.label("pair_pk"), literal("review").label("kind"), PairRow.carried.label("label")
).where(_of_queries, PairRow.carried.is_not(None))
"""To an order, a carried label is as final as a decision."""
_DECISIONS = (
    select(DecisionRow.pair_pk, DecisionRow.kind, DecisionRow.label)
    .join(PairRow)
    .where(_of_queries, conditions.CURRENT_DECISION)
)


@contextmanager
def writing_labels(store: ProjectStore, patience: float = PATIENCE_SECONDS) -> Iterator[Transaction]:
    """`store.write`, with all that the order needs from the runs read before the lock is taken."""
    while True:
        with store.write(patience) as tx:
            follower = _order(tx).follower
            if follower is None or Contents.of(tx).has(follower.prepare):
                yield tx
                return
        with store.read() as tx:
            follower.prepare(Contents.of(tx))


def after_labels(tx: Transaction, pairs: Collection[PairKey]) -> None:
    """After judgments or decisions on these pairs, which the caller has locked inside `writing_labels`."""
    moved = _follow(tx, sorted({pair.query_pk for pair in pairs})) if _order(tx).follower and pairs else set()
    seats.recount(tx, {*moved, *(pair.pk for pair in pairs)})


def after_change(tx: Transaction, first_pk: int = 0, *, new_order: bool = False) -> None:
    """After anything else that bears on who should judge what, inside `ProjectStore.change`. `plan` must follow.

    A change that only added pairs passes the first one's key, and spares the others a recount.
    """
    stale: Sequence[int] = []
    order = _order(tx)
    if new_order or (order.rounds and order.rounds.unit == "pair"):  # What nobody has begun is chosen again.
        asked = select(PairRow.pk).where(_in_project, PairRow.asked, *(() if new_order else rounds.UNTOUCHED))
        stale = tx.execute(asked).scalars().all()
        _mark(tx, stale, False)
    tx.execute(_CLOSE)
    if not stopping.is_stopped(tx):  # The looks must not move under a verdict.
        rounds.begin_again(tx)
    seats.recount_all(tx, min([first_pk, *stale]))


def plan(store: ProjectStore) -> None:
    """Lets the order stop, or ask for more pairs. That may be slow, but it returns at once if nothing is due."""
    follow_carrying(store)
    with store.read() as tx:
        if _order(tx).follower:
            _catch_up(Contents.of(tx))
    stopping.follow_verdict(store)
    with store.read() as tx:
        its_rounds = _order(tx).rounds
        if not (its_rounds and _has_rounds_left(tx) and rounds.is_due(tx)):
            return
        unit, revision = _UNITS[its_rounds.unit], tx.revision
        left = bulk.scan(tx.connection, unit.left, project=tx.project_pk)
        chosen = its_rounds.choose(ProjectLabels.of(tx), left.sort(reversed(left.columns)), rounds.size(tx))
    for some in chosen.iter_slices(unit.per_write):
        with writing_labels(store) as tx:
            if tx.revision != revision:  # Whoever changed the project plans anew.
                return
            unit.add(tx, some)


def follow_carrying(store: ProjectStore) -> None:
    """Takes the pairs whose labels are carried out of the queue, and puts back those that no longer are."""
    is_behind = True
    while is_behind:  # What was written may be out of date by the time that it is.
        with store.read() as tx:
            if not (corpora.can_carry(tx) or carried.any_copied(tx)):
                return
        with _carrying_lock(store), store.read() as tx:
            labels = ProjectLabels.of(tx)
            is_behind = not labels.has(_copy_carried) and _copy_carried(labels)


def is_choosing(tx: Transaction) -> bool:
    """Whether `plan` is about to add to the queue, for a judge who has no pair."""
    if corpora.can_carry(tx) and not ProjectLabels.of(tx).has(_copy_carried):
        return True
    if _order(tx).follower and not Contents.of(tx).has(_catch_up):
        return True
    return _has_rounds_left(tx) and (not workload.is_divided(tx) or rounds.is_due(tx))


def needs_planning(tx: Transaction) -> bool:
    """Whether `plan` could have anything to do."""
    return _order(tx).works_for_a_verdict or is_choosing(tx)


def _has_rounds_left(tx: Transaction) -> bool:
    its_rounds = _order(tx).rounds
    if its_rounds is None or stopping.is_stopped(tx):
        return False
    return bool(tx.execute(_UNITS[its_rounds.unit].any_left).scalar())


def _ask(tx: Transaction, pairs: pl.DataFrame) -> None:
    pair_pks = pairs["pair_pk"].to_list()
    seats.lock(tx, _keys(pairs))
    _mark(tx, pair_pks, True)
    seats.recount(tx, pair_pks)


def _open(tx: Transaction, queries: pl.DataFrame) -> None:
    query_pks = queries["query_pk"].to_list()
    tx.lock(QueryRow, query_pks)
    tx.connection.execute(_OPEN, {"queries": query_pks})
    seats.recount(tx, _follow(tx, query_pks))


class _Unit(NamedTuple):
    """How the rounds of an order are read and written, for one `Rounds.unit`."""

    left: bulk.Statement
    any_left: bulk.Statement
    add: Callable[[Transaction, pl.DataFrame], None]
    per_write: int


_UNITS = {
    "pair": _Unit(_UNASKED, select(_UNASKED.exists()), _ask, _PAIRS_PER_WRITE),
    "query": _Unit(_UNOPENED, select(_UNOPENED.exists()), _open, _QUERIES_PER_WRITE),
}


def _keys(pairs: pl.DataFrame) -> list[PairKey]:
    return [PairKey(*row) for row in pairs.select("pair_pk", "query_pk").iter_rows()]


def _order(tx: Transaction) -> orders.Order:
    return orders.named(tx.settings.order)


def _mark(tx: Transaction, pair_pks: Collection[int], asked: bool) -> None:
    for pairs in bulk.chunks(sorted(pair_pks)):
        tx.connection.execute(_MARK, {"pairs": pairs, "wanted": asked})


@lru_cache(maxsize=32)
def _carrying_lock(store: ProjectStore) -> Lock:
    """So that the copy of an earlier version is never written after that of a later one."""
    return Lock()


@derived
def _copy_carried(labels: ProjectLabels) -> bool:
    """Returns whether any row had to change."""
    rows = carried.differences(labels)
    for some in rows.iter_slices(_PAIRS_PER_WRITE):
        with writing_labels(labels.tx.store) as tx:
            if tx.revision != labels.version.revision:
                break
            pairs = _keys(some)
            seats.lock(tx, pairs)
            carried.write(tx, some)
            after_labels(tx, pairs)
    return len(rows) > 0


@derived
def _catch_up(contents: Contents) -> None:
    """Follows every query after a change. Each process does so once a revision, so a crash leaves none behind."""
    for query_pks in bulk.chunks(contents.queries["query_pk"].sort().to_list(), _QUERIES_PER_WRITE):
        needed, asked = _needed_and_asked(contents.tx, query_pks)
        if needed != asked:
            with writing_labels(contents.tx.store) as tx:
                if tx.revision != contents.version:  # Whoever changed the project catches up.
                    return
                tx.lock(QueryRow, query_pks)
                seats.recount(tx, _follow(tx, query_pks))


def _follow(tx: Transaction, query_pks: Sequence[int]) -> set[int]:
    """Asks for just what these queries need, and returns the pairs whose flag has changed."""
    needed, asked = _needed_and_asked(tx, query_pks)
    _mark(tx, needed - asked, True)
    _mark(tx, asked - needed, False)
    return needed ^ asked


def _needed_and_asked(tx: Transaction, query_pks: Sequence[int]) -> tuple[set[int], set[int]]:
    follower = _order(tx).follower
    assert follower is not None
    prepared = follower.prepare(Contents.of(tx))
    keys = prepared["query_pk"]
    rows = prepared[keys.search_sorted(query_pks[0]) : keys.search_sorted(query_pks[-1], "right")]
    judgments, decisions = (
        bulk.read(tx.connection, each, queries=query_pks) for each in (_JUDGMENTS, _DECISIONS)
    )
    carried_labels = bulk.read(tx.connection, _CARRIED, queries=query_pks)
    decisions = pl.concat([decisions, carried_labels.filter(~is_among(decisions), ~is_among(judgments))])
    opened = tx.execute(_OPENED, queries=query_pks).scalars().all()
    needed = follower.needed(rows.filter(pl.col("query_pk").is_in(opened)), judgments, decisions, tx.settings)
    return set(needed), set(tx.execute(_ASKED, queries=query_pks).scalars())
