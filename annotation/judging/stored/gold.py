"""Mixes gold pairs into a judge's queue, so that nothing tells them from the others."""

import random
from collections.abc import Sequence

from sqlalchemy import Select, bindparam, exists, func, or_, select

from annotation.judging.stored import eligibility, seats
from annotation.store import conditions
from annotation.store.tables import DecisionRow, JudgeRow, JudgmentRow, PairRow, ReservationRow
from annotation.store.transactions import PROJECT, Transaction

# While there is no gold to give, no more than this is saved up, lest it all come at once later.
_MOST_DUE = 10.0

_gold = select(PairRow.pk).where(
    PairRow.project_pk == PROJECT,
    seats.GOLD,
    conditions.HAS_TEXT,
    eligibility.assignments_allow(bindparam("judge")),  # It is no fair check in a language that they lack.
)
# Whoever decided a pair, other than by importing a file, knows its answer.
_unseen = _gold.where(
    conditions.NEW_TO_JUDGE,
    ~exists().where(
        DecisionRow.pair_pk == PairRow.pk,
        DecisionRow.judge_pk + 0 == bindparam("judge"),
        DecisionRow.uid.is_not(None),
    ),
).limit(bindparam("count"))
_IN_QUERY = _unseen.where(PairRow.query_pk == bindparam("query"))
_ANYWHERE = _unseen.order_by(PairRow.query_pk)
_explained = exists().where(
    DecisionRow.pair_pk == PairRow.pk, conditions.CURRENT_DECISION, DecisionRow.note.is_not(None)
)
_practice = _gold.order_by(_explained.desc(), PairRow.id_hash).limit(bindparam("practice")).correlate(None)
_PRACTICE = (
    select(PairRow.pk)
    .where(PairRow.pk.in_(_practice), conditions.NEW_TO_JUDGE)
    .order_by(PairRow.query_pk)
    .limit(bindparam("count"))
)
_PRACTISED = select(func.count()).where(
    PairRow.project_pk == PROJECT,
    seats.GOLD,
    or_(
        *(
            exists().where(
                row.pair_pk == PairRow.pk, row.judge_pk == bindparam("judge"), row.purpose == "practice"
            )
            for row in (JudgmentRow, ReservationRow)
        )
    ),
    ~conditions.NEW_TO_JUDGE,
)


class GoldMixer:
    """Gives (pair, purpose) lists for one judge. `due` is how many gold pairs the judge is owed."""

    def __init__(self, tx: Transaction, judge: JudgeRow) -> None:
        self.tx, self.judge_pk = tx, judge.pk
        self.due: float = judge.gold_due

    def practice(self, room: int) -> list[tuple[int, str]]:
        """What is left of the practice round: the same gold pairs for everyone, those with a reason first."""
        length = self.tx.settings.practice
        # The first gold pairs change as more are added, which must not start the round again.
        left = length and length - self.tx.execute(_PRACTISED, judge=self.judge_pk).scalar_one()
        if left <= 0:
            return []
        found = self.tx.execute(_PRACTICE, judge=self.judge_pk, practice=length, count=min(room, left))
        return [(pair_pk, "practice") for pair_pk in found.scalars()]

    def mix(self, query_pk: int, regular: Sequence[int], room: int) -> list[tuple[int, str]]:
        """The query's regular pairs, with gold pairs of the same query at random places among them."""
        rate = self.tx.settings.gold_rate
        earned = rate / (1 - rate)
        mixed = self._pick(_IN_QUERY, min(room, int(self.due)), query=query_pk) if regular else []
        kept = [(pair_pk, "regular") for pair_pk in regular[: room - len(mixed)]]
        self.due = min(_MOST_DUE, self.due + earned * len(kept))
        for pair in mixed:
            kept.insert(random.randint(0, len(kept)), pair)
        return kept

    def overdue(self, room: int) -> list[tuple[int, str]]:
        """Gold pairs of any query, to go between two queries, where the judge's own had too few."""
        return self._pick(_ANYWHERE, min(room, int(self.due))) if self.due >= 2 else []

    def _pick(self, statement: Select[int], count: int, **where: int) -> list[tuple[int, str]]:
        if not count:
            return []
        found = self.tx.execute(statement, judge=self.judge_pk, count=count, **where).scalars().all()
        self.due -= len(found)
        return [(pair_pk, "gold") for pair_pk in found]
