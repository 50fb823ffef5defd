"""Whether the labels can be trusted."""

from typing import TYPE_CHECKING

from annotation.workspace.base import ProjectBase

if TYPE_CHECKING:
    from annotation.agreement.alpha import Reliability
    from annotation.agreement.report import Report


class Agreement(ProjectBase):
    def alpha(self, level: str | None = None) -> "Reliability":
        """The report's first figures alone: alpha, interval, raw_agreement, pairs, queries and note."""
        from annotation.workflow import agreement

        with self.scope.read() as tx:
            return agreement.alpha(tx, level)

    def agreement(self, level: str | None = None, *, score_runs: bool = True) -> "Report":
        """The report on the judges' independent labels, at the scale's level unless told otherwise.

        `score_runs=False` leaves out the slowest part: how far the runs' scores depend on who judged.
        """
        from annotation.workflow import agreement

        with self.scope.read() as tx:
            return agreement.report(tx, level, score_runs=score_runs)
