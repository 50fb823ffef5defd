"""The work that only particular judges may do, and that waits because they are absent or too few."""

import polars as pl
from sqlalchemy import Select, and_, bindparam, case, exists, func, or_, select, union

from annotation import clock
from annotation.frames import is_among
from annotation.judging.stored import eligibility
from annotation.store import bulk, conditions
from annotation.store.tables import (
    AssigneeRow,
    JudgeRow,
    JudgmentRow,
    KeeperRow,
    PairRow,
    QueryRow,
    ReservationRow,
)
from annotation.store.transactions import PROJECT, Transaction

_theirs = union(
    *(
        select(table.query_pk, table.judge_pk).where(table.project_pk == PROJECT)
        for table in (AssigneeRow, KeeperRow)
    )
).subquery()
_seat_held = ReservationRow.project_pk == PROJECT, ReservationRow.purpose == "regular"
_holders = select(func.count()).where(*_seat_held, ReservationRow.pair_pk == PairRow.pk).scalar_subquery()
_unfinished = or_(PairRow.free + 0 > 0, PairRow.pk.in_(select(ReservationRow.pair_pk).where(*_seat_held)))
_has_answered = exists().where(
    JudgmentRow.pair_pk == PairRow.pk, JudgmentRow.judge_pk == _theirs.c.judge_pk, conditions.CURRENT_JUDGMENT
)
_PAIRS = select(
    PairRow.pk.label("pair_pk"),
    PairRow.query_pk,
    (PairRow.free + _holders).label("needed"),
    eligibility.IS_ASSIGNED.label("is_assigned"),
).where(_unfinished)
_CANDIDATES = (
    select(PairRow.pk.label("pair_pk"), _theirs.c.judge_pk)
    .join_from(_theirs, PairRow, PairRow.query_pk == _theirs.c.query_pk)
    .where(_unfinished, ~_has_answered, eligibility.may_take(_theirs.c.judge_pk))
)
_is_present = JudgeRow.lease_until > bindparam("now")
_TEAM = select(
    JudgeRow.pk.label("judge_pk"),
    eligibility.TAKES_PAIRS.label("is_able"),
    and_(eligibility.TAKES_PAIRS, _is_present).label("is_present"),
).where(JudgeRow.project_pk == PROJECT)
_last_answer = (
    select(JudgmentRow.made_at).where(JudgmentRow.judge_pk == JudgeRow.pk).order_by(JudgmentRow.pk.desc())
)
_LONG_GONE = select(JudgeRow.pk).where(
    JudgeRow.project_pk == PROJECT,
    eligibility.TAKES_PAIRS,
    ~_is_present,
    func.coalesce(_last_answer.limit(1).scalar_subquery(), JudgeRow.created_at) < bindparam("since"),
)
_UNDERSTAFFED = (
    select(AssigneeRow.query_pk)
    .join(JudgeRow, JudgeRow.pk == AssigneeRow.judge_pk)
    .where(AssigneeRow.project_pk == PROJECT)
    .group_by(AssigneeRow.query_pk)
    .having(func.sum(case((eligibility.TAKES_PAIRS, 1), else_=0)) < bindparam("people"))
)


def work(tx: Transaction) -> pl.DataFrame:
    """judge_pk, query_pk, pairs: what cannot be finished by those who are judging now.

    A row with no judge counts the pairs for which the query's judges are too few.
    """
    return _waiting(tx, select(_theirs.c.query_pk).correlate(None))


def pairs_without_judge(tx: Transaction) -> int:
    if not understaffed_queries(tx):
        return 0
    return int(_waiting(tx, _UNDERSTAFFED).filter(pl.col("judge_pk").is_null())["pairs"].sum())


def long_awaited_judges(tx: Transaction) -> int:
    """How many have work waiting, and have not judged for a day."""
    now = clock.now()
    gone = tx.execute(_LONG_GONE, now=now, since=now - clock.DAY).scalars().all()
    queries = select(_theirs.c.query_pk).where(_theirs.c.judge_pk.in_(gone)).correlate(None)
    return len(set(_waiting(tx, queries)["judge_pk"]) & set(gone)) if gone else 0


def understaffed_queries(tx: Transaction) -> int:
    """Those that are assigned to fewer people than it can take to finish them."""
    live = ~QueryRow.retired, ~QueryRow.removed
    return tx.count(QueryRow.pk.in_(_UNDERSTAFFED), *live, people=tx.settings.people_per_query)


def _waiting(tx: Transaction, queries: Select[int]) -> pl.DataFrame:
    values = eligibility.values(tx.settings) | {
        "project": tx.project_pk,
        "people": tx.settings.people_per_query,
        "now": clock.now(),
    }
    pairs, candidates, team = (
        bulk.scan(tx.connection, rows, **values)
        for rows in (
            _PAIRS.where(PairRow.query_pk.in_(queries)),
            _CANDIDATES.where(_theirs.c.query_pk.in_(queries)),
            _TEAM,
        )
    )
    candidates = candidates.join(team, "judge_pk")
    counts = candidates.group_by("pair_pk").agg(able=pl.sum("is_able"), present=pl.sum("is_present"))
    pairs = pairs.join(counts, "pair_pk", how="left").fill_null(0)
    # Anyone can join a query that is only kept, so it is never short.
    short = pairs.filter("is_assigned", pl.col("needed") > pl.col("able"))
    awaited = candidates.join(pairs, "pair_pk").filter(
        ~pl.col("is_present"), pl.col("needed") > pl.col("present"), pl.col("is_able") | is_among(short)
    )
    rows = pl.concat([awaited, short], how="diagonal").group_by("judge_pk", "query_pk")
    return rows.agg(pairs=pl.len().cast(pl.Int64)).sort("judge_pk", "query_pk", nulls_last=True)
