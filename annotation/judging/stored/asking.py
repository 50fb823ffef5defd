"""Keeps the queue in step with the judging order, through the flag `asked` on each pair.

Every writer ends with `after_labels` or `after_change`. What is slow is left to `plan`, which holds no lock.
"""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from threading import Lock

import polars as pl
from sqlalchemy import bindparam, exists, func, literal, select, update

from annotation.corpus.contents import Contents
from annotation.corpus.pairs import PairKey
from annotation.corpus.stored import corpora
from annotation.frames import is_among
from annotation.judging import orders
from annotation.judging.orders import Follower
from annotation.judging.stored import carried, seats, workload
from annotation.qrels.labels import ProjectLabels
from annotation.store import bulk, conditions
from annotation.store.database import PATIENCE_SECONDS
from annotation.store.tables import DecisionRow, JudgmentRow, PairRow, QueryRow, ReservationRow
from annotation.store.transactions import PROJECT, ProjectStore, Transaction
from annotation.store.versions import derived

# A round is due when fewer pairs are untouched than one in 50 of the pool, within these bounds. It is then chosen
# while the last one is still being judged, so the queue does not run dry.
_SHARE, _FEWEST, _MOST = 50, 5, 200
_PAIRS_PER_WRITE, _QUERIES_PER_WRITE = 500, 200

_in_project = PairRow.project_pk == PROJECT
_untouched = (
    ~exists().where(JudgmentRow.pair_pk == PairRow.pk),
    ~exists().where(ReservationRow.pair_pk == PairRow.pk),
)
_MARK = (
    update(PairRow)
    .where(PairRow.pk.in_(bindparam("pairs", expanding=True)))
    .values(asked=bindparam("wanted"))
)
_UNASKED = select(PairRow.pk.label("pair_pk"), PairRow.query_pk).where(
    _in_project, PairRow.pooled, ~PairRow.asked, PairRow.carried.is_(None), conditions.HAS_TEXT
)
_ANY_UNASKED = select(_UNASKED.exists())
_IN_STOCK = select(func.count()).select_from(
    select(PairRow.pk).where(_in_project, seats.OPEN, *_untouched).limit(bindparam("count")).subquery()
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
    follower = _order(tx).follower
    moved = _follow(tx, follower, sorted({pair.query_pk for pair in pairs})) if follower and pairs else set()
    seats.recount(tx, {*moved, *(pair.pk for pair in pairs)})


def after_change(tx: Transaction, first_pk: int = 0, *, new_order: bool = False) -> None:
    """After anything else that bears on who should judge what, inside `ProjectStore.change`. `plan` must follow.

    A change that only added pairs passes the first one's key, and spares the others a recount.
    """
    stale: Sequence[int] = []
    if new_order or _order(tx).next_round:  # What nobody has begun is chosen again.
        asked = select(PairRow.pk).where(_in_project, PairRow.asked, *(() if new_order else _untouched))
        stale = tx.execute(asked).scalars().all()
        _mark(tx, stale, False)
    seats.recount_all(tx, min([first_pk, *stale]))


def plan(store: ProjectStore) -> None:
    """Lets the order ask for more pairs. That may be slow, but it returns at once if nothing is due."""
    follow_carrying(store)
    with store.read() as tx:
        order = _order(tx)
        if order.follower:
            _catch_up(Contents.of(tx))
        if not (order.next_round and _round_is_due(tx)):
            return
        unasked = bulk.scan(tx.connection, _UNASKED, project=tx.project_pk)
        revision, chosen = (
            tx.revision,
            order.next_round(ProjectLabels.of(tx), unasked.sort("query_pk", "pair_pk")),
        )
    for some in chosen.iter_slices(_PAIRS_PER_WRITE):
        with store.write() as tx:
            if tx.revision != revision:  # Whoever changed the project plans anew.
                return
            pairs = [PairKey(*row) for row in some.iter_rows()]
            seats.lock(tx, pairs)
            _mark(tx, [pair.pk for pair in pairs], True)
            seats.recount(tx, [pair.pk for pair in pairs])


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


def may_ask_for_more(tx: Transaction) -> bool:
    """Whether `plan` has work left that could add to the queue."""
    if corpora.can_carry(tx) and not ProjectLabels.of(tx).has(_copy_carried):
        return True
    order = _order(tx)
    if order.follower:
        return not Contents.of(tx).has(_catch_up)
    return bool(order.next_round and tx.execute(_ANY_UNASKED).scalar())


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
            pairs = [PairKey(*row) for row in some.select("pair_pk", "query_pk").iter_rows()]
            seats.lock(tx, pairs)
            carried.write(tx, some)
            after_labels(tx, pairs)
    return len(rows) > 0


@derived
def _catch_up(contents: Contents) -> None:
    """Follows every query after a change. Each process does so once a revision, so a crash leaves none behind."""
    follower = _order(contents.tx).follower
    assert follower is not None
    for query_pks in bulk.chunks(contents.queries["query_pk"].sort().to_list(), _QUERIES_PER_WRITE):
        needed, asked = _needed_and_asked(contents.tx, follower, query_pks)
        if needed != asked:
            with writing_labels(contents.tx.store) as tx:
                if tx.revision != contents.version:  # Whoever changed the project catches up.
                    return
                tx.lock(QueryRow, query_pks)
                seats.recount(tx, _follow(tx, follower, query_pks))


def _follow(tx: Transaction, follower: Follower, query_pks: Sequence[int]) -> set[int]:
    """Asks for just what these queries need, and returns the pairs whose flag has changed."""
    needed, asked = _needed_and_asked(tx, follower, query_pks)
    _mark(tx, needed - asked, True)
    _mark(tx, asked - needed, False)
    return needed ^ asked


def _needed_and_asked(
    tx: Transaction, follower: Follower, query_pks: Sequence[int]
) -> tuple[set[int], set[int]]:
    prepared = follower.prepare(Contents.of(tx))
    keys = prepared["query_pk"]
    rows = prepared[keys.search_sorted(query_pks[0]) : keys.search_sorted(query_pks[-1], "right")]
    judgments, decisions = (
        bulk.read(tx.connection, each, queries=query_pks) for each in (_JUDGMENTS, _DECISIONS)
    )
    carried_labels = bulk.read(tx.connection, _CARRIED, queries=query_pks)
    decisions = pl.concat([decisions, carried_labels.filter(~is_among(decisions), ~is_among(judgments))])
    needed = follower.needed(
        rows.filter(pl.col("query_pk").is_in(query_pks)), judgments, decisions, tx.settings
    )
    return set(needed), set(tx.execute(_ASKED, queries=query_pks).scalars())


def _round_is_due(tx: Transaction) -> bool:
    enough = min(max(_pool_size(Contents.of(tx)) // _SHARE, _FEWEST), _MOST)
    is_low = tx.execute(_IN_STOCK, count=enough).scalar_one() < enough
    return (is_low or workload.someone_runs_short(tx, enough)) and may_ask_for_more(tx)


@derived
def _pool_size(contents: Contents) -> int:
    return contents.tx.count(_in_project, PairRow.pooled)
