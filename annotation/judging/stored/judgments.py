"""Stores judgments. Rows are only appended: a correction or an undo is a new one."""

from typing import NamedTuple

from sqlalchemy import Integer, and_, bindparam, delete, exists, func, select
from sqlalchemy.orm import aliased

from annotation.corpus.pairs import PairKey
from annotation.judging import evidence
from annotation.judging.sent import SentJudgment, Standing, UnseenAnswerError
from annotation.judging.stored import asking, judges, keepers, reservations, seats
from annotation.judging.stored.admission import admit, id_of
from annotation.store import conditions
from annotation.store.tables import HandoutRow, JudgeRow, JudgmentRow, PairRow, ReservationRow
from annotation.store.transactions import ProjectStore, Transaction

KINDS = {"label": True, "cannot": False, "skip": False, "undo": False}
_TAKE_A_SEAT = ("regular", "tiebreak")

_judge, _pair = bindparam("judge", type_=Integer), bindparam("pair", type_=Integer)
_any = aliased(JudgmentRow)
_PAST = (
    select(
        exists().where(_any.judge_pk == _judge, _any.uid == bindparam("uid")),
        PairRow.gold > 0,
        select(HandoutRow.purpose)
        .where(HandoutRow.judge_pk == _judge, HandoutRow.pair_pk == _pair)
        .scalar_subquery(),
        select(func.count()).where(_any.pair_pk == _pair, _any.judge_pk == _judge).scalar_subquery(),
        id_of(JudgmentRow),
    )
    .add_columns(
        JudgmentRow.kind, JudgmentRow.label, JudgmentRow.note, JudgmentRow.purpose, JudgmentRow.made_at
    )
    .add_columns(JudgmentRow.evidence)
    .outerjoin_from(
        PairRow,
        JudgmentRow,
        and_(JudgmentRow.pair_pk == PairRow.pk, JudgmentRow.judge_pk == _judge, conditions.LATEST_JUDGMENT),
    )
    .where(PairRow.pk == _pair)
)
_UNRESERVE = delete(ReservationRow).where(ReservationRow.pair_pk == _pair, ReservationRow.judge_pk == _judge)


class Past(NamedTuple):
    """What the server knows of a judge and a pair when a judgment comes. From `id` on, of their latest one."""

    is_resend: bool
    is_gold: bool
    handed_out_for: str | None
    judgments: int
    id: str
    kind: str | None
    label: int | None
    note: str | None
    purpose: str | None
    made_at: int | None
    evidence: str | None

    @classmethod
    def of(cls, tx: Transaction, judge: JudgeRow, sent: SentJudgment, pair: PairKey) -> "Past":
        return cls._make(tx.execute(_PAST, judge=judge.pk, pair=pair.pk, uid=sent.uid).one())

    @property
    def is_answered(self) -> bool:
        return self.kind in ("label", "cannot")


def record(store: ProjectStore, name: str, sent: SentJudgment) -> None:
    """For any pair, handed out or not. Returns once the judgment is committed."""

    def store_one(checked: SentJudgment, pair: PairKey) -> None:
        if not (past := Past.of(tx, judge, checked, pair)).is_resend:
            tx.settings.require_open()
            append(tx, judge, checked, pair, past)

    with asking.writing_labels(store) as tx:
        judge = judges.ensure_judging(tx, name)
        for error in admit(tx, [sent], KINDS, store_one, judge.pk).values():
            raise error
        reservations.renew(tx, judge.pk)


def append(
    tx: Transaction, judge: JudgeRow, sent: SentJudgment, pair: PairKey, past: Past, *, keep_seat: bool = True
) -> None:
    """Adds a checked judgment that is no resend. With `keep_seat`, an undo reserves the pair again."""
    if sent.kind == "skip" and past.is_answered:  # From a second tab. "Later" must not wipe out a label.
        return
    made_at = sent.time_after(past.made_at)
    # Nor may it by arriving first, and nor may the undo of an import.
    if past.kind == "skip" or (past.kind == "undo" and past.id.startswith("#")):
        made_at = max(made_at, past.made_at or 0)
    counts = made_at >= (past.made_at or 0)
    standing = Standing(
        past.id, judge.name, past.kind or "", past.label, past.note, evidence.from_json(past.evidence)
    )
    if counts and past.is_answered and sent.has_missed(standing) and not sent.only_confirms_a_file(standing):
        if sent.adds_nothing_to(standing):
            return
        said = standing.words(tx.settings.scale)
        raise UnseenAnswerError(f"In another tab or on another device, you answered {said}.", standing)
    if counts:
        tx.execute(_UNRESERVE, judge=judge.pk, pair=pair.pk)
    purpose = _purpose(tx, pair, past)
    tx.insert(
        JudgmentRow,
        pair_pk=pair.pk,
        judge_pk=judge.pk,
        kind=sent.kind,
        label=sent.label,
        purpose=purpose,
        spent_ms=sent.spent_ms,
        in_list=sent.in_list,
        made_at=made_at,
        uid=sent.uid,
        note=sent.note,
        evidence=evidence.to_json(sent.evidence),
    )
    if counts and sent.kind in ("label", "cannot") and not past.is_answered and purpose in _TAKE_A_SEAT:
        _keep_query(tx, judge, pair)
    # The judge is about to label the pair again.
    if (
        sent.kind == "undo"
        and counts
        and keep_seat
        and not tx.exists(PairRow.pk == pair.pk, conditions.RETIRED)
    ):
        held_for = "regular" if purpose == "tiebreak" else purpose
        tx.insert(ReservationRow, pair_pk=pair.pk, judge_pk=judge.pk, purpose=held_for)


def _keep_query(tx: Transaction, judge: JudgeRow, pair: PairKey) -> None:
    if tx.settings.same_judges and judges.may_take_pairs(judge):
        keepers.confirm(tx, judge.pk, pair)


def _purpose(tx: Transaction, pair: PairKey, past: Past) -> str:
    """Why the judge has the pair. Whatever happens since, practice and a tie-break never become independent."""
    if past.is_answered and past.purpose:
        return past.purpose
    reasons = past.handed_out_for, past.purpose
    for lasting in ("practice", "tiebreak"):
        if lasting in reasons:
            return lasting
    if past.is_gold:
        return "gold"
    was_asked_first = (past.handed_out_for or past.purpose) == "regular"
    return "tiebreak" if not was_asked_first and seats.in_need_of_tiebreak(tx, [pair.pk]) else "regular"
