"""Scores of a project's runs."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from annotation.metrics import comparison, report
from annotation.metrics.study import Measures, parse_measures
from annotation.metrics.unjudged import TOP
from annotation.workflow import scoring, scoring_queries
from annotation.workflow.scoring_queries import Queued
from annotation.workspace.base import ProjectBase, frame

if TYPE_CHECKING:
    import pandas as pd


class Scoring(ProjectBase):
    def evaluate(
        self,
        measures: Measures = None,
        *,
        runs: Sequence[str] | None = None,
        relevant_from: int | None = None,
    ) -> report.Report:
        """Scores these runs, or all, by the consensus. Queries with no label yet are left out."""
        with self.scope.read() as tx:
            study = scoring.study(tx, runs, relevant_from=relevant_from)
        return report.Report.of(study, parse_measures(measures, report.DEFAULT_MEASURES, study.relevant_from))

    def compare(
        self,
        measures: Measures = None,
        *,
        runs: Sequence[str] | None = None,
        baseline: str | None = None,
        relevant_from: int | None = None,
    ) -> comparison.Comparison:
        """These runs, or all, against the baseline, which is the first unless named."""
        with self.scope.read() as tx:
            names = [baseline, *runs] if baseline and runs else runs
            study, parsed = scoring.study_for(tx, names, measures, comparison.DEFAULT_MEASURES, relevant_from)
        return comparison.Comparison.of(study, parsed, baseline)

    def query_texts(self) -> Mapping[str, str | None]:
        with self.scope.read() as tx:
            return scoring_queries.query_texts(tx)

    def query_tags(self) -> Mapping[str, Mapping[str, str]]:
        """For each tag's name, each query's value: the groups that `Report.by_group` takes."""
        with self.scope.read() as tx:
            return scoring_queries.tags(tx)

    def results(self, run: str, query_id: str, depth: int = TOP) -> "pd.DataFrame":
        """A run's list for one query: `rank`, `doc_id`, `relevance` (missing if unjudged), `title`, `text`."""
        with self.scope.read() as tx:
            return frame(scoring_queries.results(tx, run, query_id, depth))

    def queue_unjudged(self, measures: Measures = None, *, runs: Sequence[str] | None = None) -> Queued:
        """Puts first in the queue the unjudged top pairs that could change these measures."""
        with self.scope.read() as tx:
            study, parsed = scoring.study_for(tx, runs, measures, report.DEFAULT_MEASURES)
        return scoring_queries.queue(
            self.scope, scoring_queries.as_pairs(study, study.pairs_to_judge(parsed))
        )

    def judge_deeper(self, *, runs: Sequence[str] | None = None) -> Queued:
        """Queues a run's next ten passages for each of its misses whose cause is unknown."""
        with self.scope.read() as tx:
            pairs = scoring_queries.deeper_pairs(tx, scoring.study(tx, runs))
        return scoring_queries.queue(self.scope, pairs)
