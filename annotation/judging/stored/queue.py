"""Hands out pairs.

A judge finishes one query and then moves to one that the others are not working on. Open pairs lie in one
index, in two lanes: those that came back (released, undone, newly asked for) by when they did, and then
the fresh ones by query. Each judge has a cursor in each lane, behind which nothing is left for them, so
the cost of a request does not depend on the size of the project or on how far ahead the judge is.
Pairs that a lead has put first stand at the head of the first lane, and go out before the rest of any query.
The fresh pairs of assigned queries have a third lane, which a judge enters only through their own queries, and
before the other fresh ones. In every lane, `eligibility` says which pairs are theirs to take.

A judge who is much faster than the others would be in nearly all shared pairs, and the others could not be
compared without them. So in every third query, whoever has taken by far the most pairs leaves the fresh shared
ones to the others, for as long as there is anything else to do. One more cursor keeps their place beyond those.
"""

import random
import time
from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from numbers import Integral

from sqlalchemy import Integer, Row, Select, bindparam, func, literal_column, or_, select

from annotation import clock
from annotation.corpus.pairs import Pair
from annotation.errors import InputError
from annotation.judging.stored import (
    asking,
    eligibility,
    gold,
    judges,
    keepers,
    lanes,
    reservations,
    seats,
    workload,
)
from annotation.settings import OVERLAP_SLOTS
from annotation.store import conditions
from annotation.store.tables import AssigneeRow, JudgeRow, JudgmentRow, PairRow, QueryRow
from annotation.store.transactions import PROJECT, ProjectStore, Transaction

MAX_BATCH = 10_000
_TRIES = 500
# Judges pick among the first few free queries, so that the same two do not always meet.
_CHOICE = 4
_LEFT_TO_OTHERS = 3  # One query in so many.
_FAR_AHEAD = 1.25
# On PostgreSQL a pair may be reopened a little before its transaction commits.
_COMMIT_LAG = clock.MINUTE

_judge = bindparam("judge", type_=Integer)
_takeable = (seats.OPEN, conditions.NEW_TO_JUDGE, eligibility.MAY_TAKE)
_elsewhere = PairRow.query_pk.not_in(bindparam("avoid", expanding=True))
_in_project = PairRow.project_pk == PROJECT

_IN_QUERY = (
    select(PairRow.pk)
    .where(PairRow.query_pk == bindparam("query"), *_takeable)
    .order_by(PairRow.id_hash)
    .limit(bindparam("count"))
    .with_for_update(key_share=True, skip_locked=True)
)
_PUT_FIRST = (
    select(PairRow.pk, PairRow.query_pk)
    .where(_in_project, PairRow.reopened_at == lanes.PUT_FIRST, *_takeable)
    .order_by(PairRow.query_pk, PairRow.id_hash)
    .limit(bindparam("count"))
    .with_for_update(key_share=True, skip_locked=True)
)
_REOPENED = (
    select(PairRow.query_pk, PairRow.reopened_at)
    .where(_in_project, PairRow.reopened_at > bindparam("cursor"), _elsewhere, *_takeable)
    .order_by(PairRow.reopened_at, PairRow.query_pk)
    .limit(1)
)
_FRESH = (
    select(PairRow.query_pk)
    .distinct()
    .where(
        _in_project,
        PairRow.reopened_at == lanes.FRESH,
        PairRow.query_pk >= bindparam("cursor"),
        _elsewhere,
        *_takeable,
    )
    .order_by(PairRow.query_pk)
    .limit(bindparam("count"))
)
_first_of_query = select(PairRow.pk).where(
    _in_project, PairRow.reopened_at == lanes.ASSIGNED, PairRow.query_pk == AssigneeRow.query_pk, *_takeable
)
_ASSIGNED = (
    select(AssigneeRow.query_pk)
    .where(
        AssigneeRow.judge_pk == _judge,
        AssigneeRow.query_pk >= bindparam("cursor"),
        AssigneeRow.query_pk.not_in(bindparam("avoid", expanding=True)),
        # As an EXISTS, PostgreSQL may start from the pairs, and step over everybody else's.
        _first_of_query.limit(1).scalar_subquery().is_not(None),
    )
    .order_by(AssigneeRow.query_pk)
    .limit(bindparam("count"))
)
_not_left_to_others = or_(
    PairRow.query_pk % _LEFT_TO_OTHERS > 0,
    PairRow.overlap_slot >= bindparam("shared"),
    PairRow.reopened_at != lanes.FRESH,
)
_IN_QUERY_AHEAD, _FRESH_AHEAD = (each.where(_not_left_to_others) for each in (_IN_QUERY, _FRESH))
_COLLEAGUES = select(func.count(), func.max(JudgeRow.pairs_taken)).where(
    JudgeRow.project_pk == PROJECT,
    JudgeRow.pk != _judge,
    eligibility.TAKES_PAIRS,
    or_(JudgeRow.pairs_taken > 0, JudgeRow.invited & (JudgeRow.role == "judge")),
)
_LAST_QUERY = select(func.max(QueryRow.pk))
_OTHERS = select(JudgeRow.current_query).where(
    JudgeRow.project_pk == PROJECT, JudgeRow.pk != _judge, JudgeRow.lease_until > bindparam("now")
)
_SKIPPED = (
    select(PairRow.pk, PairRow.query_pk)
    .join(JudgmentRow)
    .where(
        JudgmentRow.judge_pk == _judge,
        JudgmentRow.kind == literal_column("'skip'"),
        conditions.LATEST_JUDGMENT,
        PairRow.free + 0 > 0,  # Not by the index of open pairs: a judge's skips are far fewer.
        eligibility.MAY_TAKE,
    )
    .order_by(JudgmentRow.made_at)
    .limit(bindparam("count"))
    .with_for_update(key_share=True, skip_locked=True, of=PairRow)
)


def next_pairs(store: ProjectStore, name: str, count: int) -> list[Pair]:
    """Up to `count` pairs for the judge: those they hold already, then new ones."""
    if not (isinstance(count, Integral) and 0 <= count <= MAX_BATCH):
        raise InputError(f"Ask for 0 to {MAX_BATCH:,} pairs at a time, not {count!r}.")
    # An empty answer must mean that nothing is left: not that it was locked just now, or is yet to be chosen.
    for _ in range(_TRIES):
        asking.plan(store)
        with store.write() as tx:
            judge = judges.ensure_judging(tx, name)
            try_again = top_up(tx, judge, int(count))
            pairs = reservations.held(tx, judge.pk)
        if pairs or not try_again:
            break
        time.sleep(0.01)
    return pairs[:count]


def release(store: ProjectStore, name: str) -> None:
    with store.write() as tx:
        judge = judges.get(tx, name)
        reservations.release(tx, [judge.pk])
        tx.update(JudgeRow, judge.pk, lease_until=0)


def top_up(tx: Transaction, judge: JudgeRow, count: int, whole: int = 0) -> bool:
    """Reserves pairs until the judge holds `count`. Returns whether another try may find more.

    It then goes on with the rest of each query that they hold, until they hold `whole`.
    """
    if tx.settings.archived or not judges.may_take_pairs(judge):
        reservations.release(tx, [judge.pk])
        return False
    reservations.expire(tx, judge.pk)
    reservations.renew(tx, judge.pk)
    held = reservations.count(tx, judge.pk)
    if held >= max(count, whole):
        return False
    turn = _Turn(tx, judge, max(0, count - held))
    turn.fill(whole - held)
    if not held and not turn.taken:
        turn.take_skipped()
    return bool(turn.locked) or (not turn.taken and more_is_coming(tx, judge.pk))


def more_is_coming(tx: Transaction, judge_pk: int) -> bool:
    """Whether the order may yet ask for a pair that this judge can take."""
    return asking.is_choosing(tx) and workload.could_be_asked_more(tx, judge_pk)


def _is_far_ahead(tx: Transaction, judge: JudgeRow) -> bool:
    """Of enough colleagues to fill a pair's seats without this judge."""
    if tx.settings.judges_per_pair == 1:
        return False
    colleagues, most = tx.execute(_COLLEAGUES, judge=judge.pk).one()
    return colleagues >= tx.settings.judges_per_pair and judge.pairs_taken > _FAR_AHEAD * most


class _Turn:
    """One judge's turn at the queue."""

    def __init__(self, tx: Transaction, judge: JudgeRow, wanted: int) -> None:
        self.tx, self.judge, self.wanted = tx, judge, wanted
        self.taken = 0
        self.locked: set[int] = set()
        self.query: int = judge.current_query
        self.fresh_cursor: int = judge.fresh_cursor
        self.ahead_cursor: int = judge.ahead_cursor
        self.assigned_cursor: int = judge.assigned_cursor
        # Each sitting starts this lane afresh, which also outlasts a clock that was set back.
        self.reopened_cursor: int = judge.reopened_cursor if judge.lease_until > clock.now() else 0
        self.gold = gold.GoldMixer(tx, judge)
        self.is_ahead = _is_far_ahead(tx, judge)
        # Under `same_judges`, one pair would bring the whole query, so all of it is left to the others.
        shared = OVERLAP_SLOTS if tx.settings.same_judges else tx.settings.overlapping_slots
        self.values = {"judge": judge.pk, "shared": shared, **eligibility.values(tx.settings)}

    @property
    def room(self) -> int:
        return self.wanted - self.taken

    def take(self, pairs: list[tuple[int, str]]) -> None:
        reservations.reserve(self.tx, self.judge.pk, pairs)
        self.taken += len(pairs)

    def fill(self, whole: int) -> None:
        self.take(self.gold.practice(self.room))
        self._take_those_put_first()
        self._take_from_query()
        while self.room and (query := self._next_query()):
            self.take(self.gold.overdue(self.room))
            self.query = query
            if self.room and not self._take_from_query():
                self.locked.add(query)
        if whole > self.taken:
            self._complete_queries(whole)
        self.tx.update(
            JudgeRow,
            self.judge.pk,
            current_query=self.query,
            pairs_taken=self.judge.pairs_taken + self.taken,
            fresh_cursor=self.fresh_cursor,
            ahead_cursor=self.ahead_cursor,
            assigned_cursor=self.assigned_cursor,
            reopened_cursor=self.reopened_cursor,
            gold_due=self.gold.due,
        )

    def take_skipped(self) -> None:
        found = self.tx.execute(_SKIPPED, count=self.room, **self.values).all()
        for query, rows in groupby(found, lambda row: row.query_pk):
            self.take([(pair_pk, "regular") for pair_pk in self._join(query, [row.pk for row in rows])])

    def _join(self, query: int, pair_pks: Sequence[int]) -> Sequence[int]:
        allowed = keepers.join(self.tx, self.judge.pk, query, pair_pks)
        if pair_pks and not allowed:
            self.locked.add(query)
        return allowed

    def _take_those_put_first(self) -> None:
        while self.room and self.reopened_cursor < lanes.PUT_FIRST:
            found = self.tx.execute(_PUT_FIRST, count=self.room, **self.values).all()
            if not found:
                return
            if found[0].query_pk != self.query:
                self.take(self.gold.overdue(self.room))
                self.query = found[0].query_pk
            pairs = self._join(self.query, [row.pk for row in found if row.query_pk == self.query])
            if not pairs:
                return
            self.take(self.gold.mix(self.query, pairs[: self.room], self.room))

    def _take_from_query(self) -> bool:
        # Behind the cursor lies only what was left to the others, and the judge has come back for it.
        leaves_some = self.is_ahead and self.query >= self.ahead_cursor and not self.tx.settings.same_judges
        found = self._find(_IN_QUERY_AHEAD if leaves_some else _IN_QUERY, query=self.query, count=self.room)
        found = self._join(self.query, found)
        self.take(self.gold.mix(self.query, found, self.room))
        return bool(found)

    def _complete_queries(self, wanted: int) -> None:
        """That of a gold pair too, which would stand out in a list of its own."""
        self.wanted, last = wanted, self.query
        for query in reservations.queries(self.tx, self.judge.pk):
            self.query = query
            if self.room:
                self._take_from_query()
        self.query = last

    def _next_query(self) -> int | None:
        self._advance_cursors()
        others = Counter(self.tx.execute(_OTHERS, judge=self.judge.pk, now=clock.now()).scalars())
        settings = self.tx.settings
        together = settings.judges_per_pair if settings.overlap == 1 else 1
        crowded = {query for query, count in others.items() if count >= together}
        choice = min(_CHOICE, max(1, others.total() + 2 - together)) if settings.judges_per_pair > 1 else 1
        queries = self._queries(self.locked | crowded, choice) or self._queries(self.locked, _CHOICE)
        return random.Random(f"{self.judge.pk} {self.query}").choice(queries) if queries else None

    def _queries(self, avoid: set[int], count: int) -> Sequence[int]:
        if reopened := self._reopened(avoid):
            return [row.query_pk for row in reopened]
        where = {"avoid": list(avoid), "count": count}
        if assigned := self._find(_ASSIGNED, cursor=self.assigned_cursor, **where):
            return assigned
        ahead = self._find(_FRESH_AHEAD, cursor=self.ahead_cursor, **where) if self.is_ahead else []
        return ahead or self._find(_FRESH, cursor=self.fresh_cursor, **where)

    def _advance_cursors(self) -> None:
        first = [row.reopened_at - 1 for row in self._reopened(set())]
        self.reopened_cursor = min([clock.now() - _COMMIT_LAG, *first])
        self.assigned_cursor = self._first(_ASSIGNED, self.assigned_cursor)
        self.fresh_cursor = self._first(_FRESH, self.fresh_cursor)
        if self.is_ahead:
            self.ahead_cursor = self._first(_FRESH_AHEAD, max(self.ahead_cursor, self.fresh_cursor))

    def _first(self, lane: Select[int], cursor: int) -> int:
        """The first query from the cursor on that has a pair for this judge, or the end of the lane."""
        fresh = self._find(lane, cursor=cursor, avoid=[], count=1)
        return fresh[0] if fresh else (self.tx.execute(_LAST_QUERY).scalar() or 0) + 1

    def _reopened(self, avoid: set[int]) -> Sequence[Row[int, int]]:
        return self.tx.execute(_REOPENED, cursor=self.reopened_cursor, avoid=list(avoid), **self.values).all()

    def _find(self, keys: Select[int], **values: object) -> Sequence[int]:
        return self.tx.execute(keys, **self.values, **values).scalars().all()
