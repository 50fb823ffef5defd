"""Limits on what one person's desk may add in a day, far above real use, so that no browser can fill the disk."""

from dataclasses import replace

from sqlalchemy import bindparam, select

from annotation import clock
from annotation.errors import InputError
from annotation.judging import evidence
from annotation.judging.sent import SentJudgment
from annotation.store.tables import AllowanceRow
from annotation.store.transactions import Transaction

CORRECTIONS_A_DAY = 10_000
NOTE_CHARACTERS_A_DAY = 2_000_000

_USED = select(AllowanceRow).where(AllowanceRow.judge_pk == bindparam("judge"))


def spend(tx: Transaction, judge_pk: int, sent: SentJudgment, *, is_correction: bool) -> SentJudgment:
    """Counts the judgment and returns it, or refuses it. A first label without a note is always free.

    A correction's evidence counts as a note does, but where it does not fit, the label is kept without it.
    """
    if not (is_correction or sent.note):
        return sent
    today, used = clock.now() // clock.DAY, tx.row(_USED, judge=judge_pk)
    corrections, characters = int(is_correction), len(sent.note or "")
    if used and used.day == today:
        corrections, characters = corrections + used.corrections, characters + used.note_characters
    if corrections > CORRECTIONS_A_DAY:
        raise InputError(
            f"One person may change up to {CORRECTIONS_A_DAY:,} answers per day. Try again tomorrow."
        )
    if characters > NOTE_CHARACTERS_A_DAY:
        raise InputError(
            f"One person may write up to {NOTE_CHARACTERS_A_DAY:,} characters of notes per day. "
            "Try again tomorrow."
        )
    marked = evidence.size(sent.evidence) if is_correction else 0
    if characters + marked > NOTE_CHARACTERS_A_DAY:
        sent, marked = replace(sent, evidence=()), 0
    values = {"day": today, "corrections": corrections, "note_characters": characters + marked}
    if used:
        tx.update(AllowanceRow, used.pk, **values)
    else:
        tx.insert(AllowanceRow, judge_pk=judge_pk, **values)
    return sent
