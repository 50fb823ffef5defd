"""Scores from part of the pool."""

from typing import TYPE_CHECKING

from annotation.workspace.base import ProjectBase

if TYPE_CHECKING:
    from annotation.estimation.report import Estimate


class Estimating(ProjectBase):
    def estimate(self, measure: str | None = None, *, model: str | bool = True) -> "Estimate":
        """Each run's nDCG@k, and each difference, as the fully judged pool would have it. Works under any order.

        `model` names a model whose labels serve as hints. True is the one with the most labels, False none.
        """
        from annotation.workflow.estimating import reports

        with self.scope.read() as tx:
            return reports.estimate(tx, measure, model).copy()

    def estimate_history(self, measure: str | None = None, *, model: str | bool = True) -> "list[Estimate]":
        """The estimates that have intervals: at each tenth of the pool judged so far, and now."""
        from annotation.workflow.estimating import reports

        with self.scope.read() as tx:
            return [estimate.copy() for estimate in reports.history(tx, measure, model)]
