"""Handing out pairs, and storing and reading labels."""

from dataclasses import replace
from typing import TYPE_CHECKING

from annotation.workflow import judging, labels
from annotation.workflow.actions import Action
from annotation.workflow.queueing import queue
from annotation.workflow.queueing.reservations import Pair
from annotation.workspace.base import ProjectBase, frame

if TYPE_CHECKING:
    import pandas as pd


class Judging(ProjectBase):
    def next_pairs(self, judge: str, count: int = 10) -> list[Pair]:
        """Reserves up to `count` pairs for the judge, counting those they still hold. Empty when none is left."""
        return queue.next_pairs(self.scope, judge, count)

    def release(self, judge: str) -> None:
        """Gives the judge's reserved pairs back, without waiting for the reservations to run out."""
        queue.release(self.scope, judge)

    def record(
        self,
        judge: str,
        query_id: str,
        doc_id: str,
        label: int | str,
        *,
        note: str | None = None,
        seconds: float | None = None,
        id: str | None = None,
    ) -> None:
        """Stores a label, or corrects the judge's earlier one. It is on disk when this returns.

        A new name becomes a judge. A call that is repeated with the same `id` is stored once.
        """
        spent_ms = None if seconds is None else round(seconds * 1000)
        action = Action(query_id, doc_id, "label", label, note, spent_ms)
        judging.record(self.scope, judge, action if id is None else replace(action, uid=str(id)))

    def skip(self, judge: str, query_id: str, doc_id: str) -> None:
        """Puts the pair off. Others may take it; if none does, it comes back when all else is done."""
        judging.record(self.scope, judge, Action(query_id, doc_id, "skip"))

    def cannot_judge(self, judge: str, query_id: str, doc_id: str, reason: str | None = None) -> None:
        """Answers without a label, which sends the pair to review."""
        judging.record(self.scope, judge, Action(query_id, doc_id, "cannot", note=reason))

    def undo(self, judge: str, query_id: str, doc_id: str) -> None:
        """Withdraws the judge's answer and reserves the pair for them again."""
        judging.record(self.scope, judge, Action(query_id, doc_id, "undo"))

    def judgments(self) -> "pd.DataFrame":
        """Each judge's current labels: query_id, doc_id, judge, label."""
        with self.scope.read() as tx:
            return frame(labels.answers(tx).select(["query_id", "doc_id", "judge", "label"]).drop_null())

    def qrels(self) -> "pd.DataFrame":
        """The consensus: query_id, doc_id, relevance."""
        with self.scope.read() as tx:
            return frame(labels.qrels(tx))
