"""Stores a lead's decisions. They outrank the judges' labels and leave them as they are."""

from collections.abc import Sequence
from functools import partial

from sqlalchemy import bindparam, select

from annotation.corpus.pairs import PairKey
from annotation.corpus.stored import pairs
from annotation.errors import NotFoundError
from annotation.judging import evidence
from annotation.judging.sent import SentJudgment, Standing, UnseenAnswerError
from annotation.judging.stored import allowance, asking, judges
from annotation.judging.stored.admission import Refused, admit, id_of
from annotation.qrels.trace import LEAVE_OUT
from annotation.store import conditions
from annotation.store.tables import DecisionRow, JudgeRow, JudgmentRow
from annotation.store.transactions import ProjectStore, Transaction

KINDS = {"review": True, "gold": True, "cannot": False, "undo": False}

_RESENT = select(DecisionRow.pk).where(
    DecisionRow.judge_pk == bindparam("judge"), DecisionRow.uid == bindparam("uid")
)
_LATEST = (
    select(id_of(DecisionRow), JudgeRow.name, DecisionRow.kind, DecisionRow.label, DecisionRow.note)
    .add_columns(DecisionRow.evidence, DecisionRow.made_at)
    .join_from(DecisionRow, JudgeRow)
    .where(DecisionRow.pair_pk == bindparam("pair"), conditions.LATEST_DECISION)
)


def current(tx: Transaction, query_id: str, doc_id: str) -> Standing | None:
    return _latest(tx, pairs.find(tx, query_id, doc_id))[0]


def record(store: ProjectStore, name: str, sent: SentJudgment) -> None:
    with asking.writing_labels(store) as tx:
        append = partial(_append, tx, judges.ensure_judging(tx, name), from_desk=False)
        for error in admit(tx, [sent], KINDS, append).values():
            raise error


def save_from_desk(tx: Transaction, lead: JudgeRow, sent: Sequence[SentJudgment]) -> Refused:
    """Stores them in order."""
    return admit(tx, sent, KINDS, partial(_append, tx, lead, from_desk=True))


def _append(tx: Transaction, lead: JudgeRow, sent: SentJudgment, pair: PairKey, *, from_desk: bool) -> None:
    if tx.execute(_RESENT, judge=lead.pk, uid=sent.uid).first():
        return
    tx.settings.require_open()
    standing, last_at = _latest(tx, pair)
    if standing and sent.has_missed(standing) and not sent.only_confirms_a_file(standing):
        if sent.adds_nothing_to(standing):
            return
        said = standing.words(tx.settings.scale, no_label=LEAVE_OUT)
        raise UnseenAnswerError(f"Meanwhile {standing.judge} has decided {said}.", standing)
    if from_desk:
        if last_at is None and not tx.exists(JudgmentRow.pair_pk == pair.pk):
            raise NotFoundError("Nobody has judged this pair, so there is nothing to review.")
        sent = allowance.spend(tx, lead.pk, sent, is_correction=last_at is not None)
    tx.insert(
        DecisionRow,
        pair_pk=pair.pk,
        judge_pk=lead.pk,
        kind=sent.kind,
        label=sent.label,
        made_at=sent.time_after(last_at),
        uid=sent.uid,
        note=sent.note,
        evidence=evidence.to_json(sent.evidence),
    )


def _latest(tx: Transaction, pair: PairKey) -> tuple[Standing | None, int | None]:
    """The decision that stands, and when the last one was made or undone."""
    row = tx.execute(_LATEST, pair=pair.pk).first()
    if row is None:
        return None, None
    *said, marked, made_at = row
    return None if row.kind == "undo" else Standing._make([*said, evidence.from_json(marked)]), made_at
