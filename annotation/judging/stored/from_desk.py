"""Stores what a judge's browser sends, believing nothing that it says about a pair."""

from collections.abc import Sequence

from annotation.corpus.pairs import PairKey
from annotation.errors import InputError, NotFoundError
from annotation.judging.sent import SentJudgment
from annotation.judging.stored import allowance, aside, judgments, reservations
from annotation.judging.stored.admission import Refused, admit
from annotation.store.tables import JudgeRow
from annotation.store.transactions import Transaction

ANSWERS_A_PAIR = 100
_MOST_HELD = 300
"""Beyond this many reservations, a pair whose judgment is undone goes back to the whole team.

It leaves room for a desk that is full of lists to undo one grade that it gave to a whole list.
"""

_NOT_YOURS = (
    "The server has no record of giving you this pair, so the answer counts only if the lead accepts it."
)


def save(tx: Transaction, judge: JudgeRow, sent: Sequence[SentJudgment]) -> Refused:
    """Stores them in order, also where their reservations have run out."""

    def store_one(judgment: SentJudgment, pair: PairKey) -> None:
        past = judgments.Past.of(tx, judge, judgment, pair)
        if past.is_resend:
            return
        if not (past.handed_out_for or past.judgments):
            # It may be honest: a restored backup, or a database of format 0001, lacks the record.
            aside.keep(tx, judge, judgment, pair, aside.NOT_HANDED_OUT)
            raise NotFoundError(_NOT_YOURS)
        if tx.settings.archived:
            if not aside.keep(tx, judge, judgment, pair, aside.ARCHIVED):
                raise InputError("This project is archived, so it accepts no more answers.")
            return
        is_undo = judgment.kind == "undo"
        if is_undo and not past.judgments:
            return
        if past.judgments >= ANSWERS_A_PAIR:
            raise InputError(f"One person may answer the same pair up to {ANSWERS_A_PAIR} times.")
        judgment = allowance.spend(tx, judge.pk, judgment, is_correction=past.judgments > 0)
        keep_seat = is_undo and reservations.count(tx, judge.pk) < _MOST_HELD
        judgments.append(tx, judge, judgment, pair, past, keep_seat=keep_seat)

    refused = admit(tx, sent, judgments.KINDS, store_one, judge.pk)
    reservations.renew(tx, judge.pk)
    # The same words whether or not the pair exists.
    return {
        place: NotFoundError(_NOT_YOURS) if isinstance(error, NotFoundError) else error
        for place, error in refused.items()
    }
