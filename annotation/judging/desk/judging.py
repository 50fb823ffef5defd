"""The judging desk. Nothing it returns holds another person's label, a rank, or a sign of what is gold."""

import math
from collections.abc import Sequence

from annotation import clock
from annotation.corpus.contents import Contents
from annotation.corpus.stored import pairs as stored_pairs
from annotation.judging import planner
from annotation.judging.desk.base import AHEAD, Desk, DeskReply, DeskRequest, Json, as_many_as_fit, key, shown
from annotation.judging.stored import (
    aside,
    asking,
    from_desk,
    history,
    judges,
    own_labels,
    queue,
    reservations,
    shared_commit,
    stopping,
    workload,
)
from annotation.store.tables import JudgeRow
from annotation.store.transactions import Transaction
from annotation.wording import counted

# Long enough for a reload, or for the judge's other tab to speak up.
_GRACE = 3 * clock.SECOND
WHOLE_QUERIES = 150
"""How many pairs a desk may hold so as to have all of its queries whole. A longer query comes in parts."""


class JudgingDesk(Desk):
    role = "judge"
    table = history.JUDGMENTS

    def _save(self, request: DeskRequest, reply: DeskReply, patience: float) -> None:
        def save(tx: Transaction) -> None:
            judge = self._person(tx)
            reply.refused, reply.archived = from_desk.save(tx, judge, request.judgments), tx.settings.archived
            if request.leaving:
                reservations.renew(tx, judge.pk, _GRACE)

        shared_commit.write(self.store, patience, save)

    def progress(self) -> dict[str, int]:
        with self.store.read() as tx:
            judge = self._person(tx)
            return {"done": self.table.size(tx, judge.pk), "left": workload.left_for(tx, judge.pk)}

    def _top_up(self, request: DeskRequest, reply: DeskReply, patience: float) -> None:
        with self.store.write(patience) as tx:
            judge = self._person(tx)
            if request.passed:
                passed = [pair_pk for name, pair_pk in _held(tx, judge).items() if name in request.passed]
                reservations.release(tx, [judge.pk], passed)
            reply.share = _share(tx, judge)
            queue.top_up(tx, judge, reply.share, WHOLE_QUERIES if request.whole_queries else 0)
        with self.store.read() as tx:
            held = _held(tx, judge)
            known = set(request.holding if request.revision == tx.revision else ())
            reply.held, reply.revision = list(held), tx.revision
            reply.pairs = as_many_as_fit(
                [pair_pk for name, pair_pk in held.items() if name not in known],
                lambda some: _to_judge(tx, judge, some),
            )
            reply.idle = None if held else why_idle(tx, judge)
            reply.stopped = not judges.may_take_pairs(judge)
            if asking.needs_planning(tx):
                planner.nudge(self.store)


def _held(tx: Transaction, judge: JudgeRow) -> dict[str, int]:
    return {key(query_id, doc_id): pair_pk for pair_pk, query_id, doc_id in reservations.listed(tx, judge.pk)}


def _to_judge(tx: Transaction, judge: JudgeRow, pair_pks: Sequence[int]) -> list[Json]:
    """Among several corpora, each pair also says which parts of its passage this judge has `read` before."""
    pairs = [shown(pair) for pair in reservations.held(tx, judge.pk, pair_pks)]
    if len(Contents.of(tx).corpora) == 1:
        return pairs
    read = own_labels.read_before(tx, judge.pk, pair_pks)
    return [pair | {"read": read[pair_pk]} for pair_pk, pair in zip(pair_pks, pairs, strict=True)]


def _share(tx: Transaction, judge: JudgeRow) -> int:
    """An even part of the work that is left, with one part kept back if somebody invited has yet to come."""
    present, awaited = workload.colleagues(tx, judge.pk)
    parts = 1 + present + min(awaited, 1)
    if parts == 1:
        return AHEAD
    work = workload.free_seats(tx, AHEAD * parts)
    if work < AHEAD * parts:
        work += workload.reserved_seats(tx)
    return max(1, min(AHEAD, math.ceil(work / parts)))


def why_idle(tx: Transaction, judge: JudgeRow) -> str:
    if tx.settings.archived:
        late = aside.count(tx, judge.pk, aside.ARCHIVED)
        kept = (
            f" You gave {counted(late, 'answer')} after it was archived. The lead can accept late answers."
            if late
            else ""
        )
        return f"This project is archived, so it has nothing more to judge.{kept}"
    if judge.left_out or judge.removed:
        return "The project's lead has paused your judging. Your labels are kept."
    if not stored_pairs.any_pooled(tx):
        return "This project has no pairs yet. They will appear here when the lead imports them."
    if stopping.is_stopped(tx):
        return (
            "There are enough labels to tell how the search systems compare, so judging has stopped. Thank you. "
            "More pairs will appear here if the lead decides to continue."
        )
    if queue.more_is_coming(tx, judge.pk):
        return "The next pairs are being chosen, and will appear here in a moment."
    if workload.others_hold_work_for(tx, judge.pk):
        return (
            "Other judges are working on the remaining pairs. If they give some back, those will appear here."
        )
    if barred := workload.why_left_to_others(tx, judge.pk):
        return barred
    if waiting := len(Contents.of(tx).waiting_for_text):
        return f"Nothing is left for now. The lead must first import the text of {counted(waiting, 'pair')}."
    if workload.free_seats(tx, 1) or workload.reserved_seats(tx):
        return "You have judged all of your pairs. The remaining labels must come from other judges."
    return "Every pair that needs a label has been judged. Thank you."
