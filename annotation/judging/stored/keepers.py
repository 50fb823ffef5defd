"""Under the setting `same_judges`, the judges with whom each query stays.

A judge becomes a keeper by taking one of the query's pairs, and stays one from their first answer on. Whoever
adds or deletes a keeper holds the lock on the query.
"""

from collections.abc import Collection, Sequence

import polars as pl
from sqlalchemy import bindparam, delete, exists, func, or_, select, text, true, union_all, update

from annotation import clock
from annotation.corpus.pairs import PairKey
from annotation.judging.stored import eligibility, lanes
from annotation.store import bulk, conditions
from annotation.store.tables import JudgeRow, JudgmentRow, KeeperRow, PairRow, QueryRow, ReservationRow
from annotation.store.transactions import PROJECT, Transaction

_in_project = KeeperRow.project_pk == PROJECT
_holds_a_pair = exists().where(
    ReservationRow.judge_pk == KeeperRow.judge_pk,
    ReservationRow.purpose == "regular",
    PairRow.pk == ReservationRow.pair_pk,
    PairRow.query_pk + 0 == KeeperRow.query_pk,  # From the judge's reservations, which are few.
)
_is_held = exists().where(ReservationRow.pair_pk == PairRow.pk, ReservationRow.purpose == "regular")
_PROVISIONAL = text("provisional")  # As its partial index spells it.
_OWN = select(KeeperRow).where(
    KeeperRow.query_pk == bindparam("query"), KeeperRow.judge_pk == bindparam("judge")
)
_TRY_TO_LOCK = (
    select(QueryRow.pk)
    .where(QueryRow.pk == bindparam("query"))
    .with_for_update(key_share=True, skip_locked=True)
)
_OPEN_TO_JUDGE = select(PairRow.pk).where(
    PairRow.pk.in_(bindparam("pairs", expanding=True)), eligibility.MAY_TAKE
)
_REOPEN = (
    update(PairRow)
    .where(PairRow.query_pk.in_(bindparam("queries", expanding=True)))
    .where(PairRow.free + 0 > 0, PairRow.reopened_at != lanes.PUT_FIRST)
    .values(reopened_at=bindparam("now"))
)
_work = union_all(
    select(JudgmentRow.pair_pk, JudgmentRow.judge_pk, JudgmentRow.pk).where(
        JudgmentRow.project_pk == PROJECT,
        JudgmentRow.uid.is_not(None),  # Whoever is only named in a file will not come for the rest.
        JudgmentRow.purpose.in_(["regular", "tiebreak"]),
        conditions.CURRENT_JUDGMENT,
    ),
    select(ReservationRow.pair_pk, ReservationRow.judge_pk, func.nullif(0, 0)).where(
        ReservationRow.project_pk == PROJECT, ReservationRow.purpose == "regular"
    ),
).subquery()
_BEGUN = (
    select(PairRow.query_pk, _work.c.judge_pk, func.count(_work.c.pk).label("answers"))
    .join_from(_work, PairRow, PairRow.pk == _work.c.pair_pk)
    .join(JudgeRow, JudgeRow.pk == _work.c.judge_pk)
    .where(eligibility.TAKES_PAIRS, eligibility.assignments_allow(_work.c.judge_pk))
    .group_by(PairRow.query_pk, _work.c.judge_pk)
)


def join(tx: Transaction, judge_pk: int, query_pk: int, pair_pks: Sequence[int]) -> Sequence[int]:
    """Makes the judge a keeper, and returns those of these pairs that they may then take. It never waits."""
    if not (tx.settings.same_judges and pair_pks) or tx.row(_OWN, query=query_pk, judge=judge_pk):
        return pair_pks
    if not tx.execute(_TRY_TO_LOCK, query=query_pk).first():
        return []
    allowed = _open_to(tx, judge_pk, pair_pks)  # Somebody may have joined since the pairs were found.
    if allowed:
        tx.insert(KeeperRow, query_pk=query_pk, judge_pk=judge_pk, provisional=True)
    return [pair_pk for pair_pk in pair_pks if pair_pk in allowed]


def confirm(tx: Transaction, judge_pk: int, pair: PairKey) -> None:
    """At a judge's answer. One that comes late, or that nobody asked for, takes only a place that is free."""
    if own := tx.row(_OWN, query=pair.query_pk, judge=judge_pk):
        if own.provisional:
            tx.update(KeeperRow, own.pk, provisional=False)
    elif _open_to(tx, judge_pk, [pair.pk]):
        tx.insert(KeeperRow, query_pk=pair.query_pk, judge_pk=judge_pk)


def at_stake(tx: Transaction, judge_pks: Collection[int]) -> dict[int, int]:
    """Each row that these judges may lose as they give pairs back, with its query.

    Those are the provisional ones, and all those of a judge who takes no more pairs.
    """
    if not tx.settings.same_judges:
        return {}
    rows = select(KeeperRow.pk, KeeperRow.query_pk)
    found = [*tx.execute(rows.where(KeeperRow.judge_pk.in_(judge_pks), _PROVISIONAL))]
    gone = select(JudgeRow.pk).where(JudgeRow.pk.in_(judge_pks), ~eligibility.TAKES_PAIRS)
    if gone_pks := tx.execute(gone).scalars().all():
        found += tx.execute(rows.where(_in_project, KeeperRow.judge_pk.in_(gone_pks)))
    return {row.pk: row.query_pk for row in found}


def let_go(tx: Transaction, keeper_pks: Collection[int]) -> None:
    """Deletes the rows that were `at_stake`, unless their judge still holds a pair of the query."""
    for some in bulk.chunks(list(keeper_pks)):
        lost = delete(KeeperRow).where(KeeperRow.pk.in_(some), ~_holds_a_pair).returning(KeeperRow.query_pk)
        # The other judges' cursors have passed these queries.
        tx.connection.execute(_REOPEN, {"queries": tx.execute(lost).scalars().all(), "now": clock.now()})


def prune(tx: Transaction) -> None:
    """After a change, deletes the keepers that the settings or the assignments rule out."""
    only_fetched = KeeperRow.provisional & ~_holds_a_pair
    ruled_out = or_(only_fetched, ~eligibility.assignments_allow(KeeperRow.judge_pk, KeeperRow.query_pk))
    tx.execute(delete(KeeperRow).where(_in_project, ruled_out if tx.settings.same_judges else true()))


def adopt(tx: Transaction, judge_pk: int | None = None) -> None:
    """Inside a change, gives the free places of begun queries to whoever did most of them, or to this judge."""
    if not tx.settings.same_judges:
        return
    begun = _BEGUN if judge_pk is None else _BEGUN.where(_work.c.judge_pk == judge_pk)
    kept = select(KeeperRow.query_pk, KeeperRow.judge_pk).where(_in_project)
    found, present = (bulk.read(tx.connection, each, project=tx.project_pk) for each in (begun, kept))
    new = found.join(present, ["query_pk", "judge_pk"], how="anti").sort(
        "query_pk", -pl.col("answers"), "judge_pk"
    )
    places = pl.concat([present, new], how="diagonal").group_by("query_pk").head(tx.settings.people_per_query)
    rows = places.drop_nulls("answers").select("query_pk", "judge_pk", provisional=pl.col("answers") == 0)
    if len(rows):
        bulk.insert(tx.connection, KeeperRow.__table__, rows, project_pk=tx.project_pk)


def hand_on(
    tx: Transaction, from_pk: int, to_pk: int | None, only: Collection[int] | None = None
) -> set[int]:
    """Inside a change, gives away the judge's place in each query that has pairs left, and returns those queries."""
    has_work = exists().where(PairRow.query_pk == KeeperRow.query_pk, or_(PairRow.free + 0 > 0, _is_held))
    theirs = tx.rows(select(KeeperRow).where(_in_project, KeeperRow.judge_pk == from_pk, has_work))
    theirs = [row for row in theirs if only is None or row.query_pk in only]
    taken = set(
        tx.execute(select(KeeperRow.query_pk).where(_in_project, KeeperRow.judge_pk == to_pk)).scalars()
    )
    for row in theirs:
        if to_pk is None or row.query_pk in taken:
            tx.execute(delete(KeeperRow).where(KeeperRow.pk == row.pk))
        else:
            tx.update(KeeperRow, row.pk, judge_pk=to_pk, provisional=False)
    return {row.query_pk for row in theirs}


def _open_to(tx: Transaction, judge_pk: int, pair_pks: Sequence[int]) -> set[int]:
    return set(
        tx.execute(
            _OPEN_TO_JUDGE, judge=judge_pk, pairs=pair_pks, **eligibility.values(tx.settings)
        ).scalars()
    )
