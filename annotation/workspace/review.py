"""Settling disputed pairs, tracing the qrels, and keeping them under a name."""

from typing import TYPE_CHECKING

import pyarrow as pa

from annotation.workflow import decisions, labels, snapshots, trace
from annotation.workflow.actions import Action
from annotation.workflow.people import OWNER
from annotation.workflow.snapshots import Snapshot
from annotation.workspace.base import ProjectBase, frame

if TYPE_CHECKING:
    import pandas as pd


class Review(ProjectBase):
    def to_review(self) -> "pd.DataFrame":
        """Disputed and can't-judge pairs, those that most affect the scores first.

        query_id, doc_id, reason, lowest, highest, effect.
        """
        from annotation.workflow.review import review_order

        with self.scope.read() as tx:
            return _frame(review_order(tx).drop_columns("pair_pk"))

    def decide(
        self,
        query_id: str,
        doc_id: str,
        label: int | str,
        *,
        gold: bool = False,
        note: str | None = None,
        by: str = OWNER,
    ) -> None:
        """Sets the pair's relevance and keeps the judges' labels. A gold pair is also used to check judges."""
        kind = "gold" if gold else "review"
        decisions.record(self.scope, by, [Action(query_id, doc_id, kind, label, note)])

    def exclude(self, query_id: str, doc_id: str, *, note: str | None = None, by: str = OWNER) -> None:
        """Decides that the pair cannot be judged, which keeps it out of the qrels."""
        decisions.record(self.scope, by, [Action(query_id, doc_id, "cannot", note=note)])

    def undo_decision(self, query_id: str, doc_id: str, *, by: str = OWNER) -> None:
        """Leaves the pair to its judges' labels again."""
        decisions.record(self.scope, by, [Action(query_id, doc_id, "undo")])

    def decisions(self) -> "pd.DataFrame":
        """The standing decisions, newest first: query_id, doc_id, judge, kind, label, note."""
        with self.scope.read() as tx:
            newest = labels.decisions(tx).sort_by([("made_at", "descending"), ("decision_pk", "descending")])
            return _frame(newest.select(["query_id", "doc_id", "judge", "kind", "label", "note"]))

    def trace(
        self, query_id: str | None = None, doc_id: str | None = None, *, snapshot: str | None = None
    ) -> "pd.DataFrame":
        """Who said what and when, on a pair, a query or the whole project; now, or up to a snapshot.

        query_id, doc_id, relevance, at, judge, kind, label, status, note.
        """
        with self.scope.read() as tx:
            return _frame(trace.trace(tx, query_id, doc_id, snapshot))

    def take_snapshot(self, name: str) -> Snapshot:
        """Keeps the qrels as they are now. `export(snapshot=name)` gives the same bytes ever after."""
        return snapshots.take(self.scope, name)

    def snapshots(self) -> list[Snapshot]:
        with self.scope.read() as tx:
            return snapshots.listed(tx)


def _frame(table: pa.Table) -> "pd.DataFrame":
    """Grades stay whole numbers where some are missing."""
    grades = {"label", "relevance", "lowest", "highest"}.intersection(table.column_names)
    return frame(table).astype(dict.fromkeys(grades, "Int64"))
