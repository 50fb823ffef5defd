"""Whether the newest run of a series is a regression: the question that CI asks."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import compress

import numpy as np
import polars as pl

from annotation.advice import Advice
from annotation.corpus import baselines
from annotation.corpus.runs import Outcome
from annotation.corpus.series import before_newest
from annotation.errors import InputError
from annotation.frames import IDS
from annotation.metrics.awaited import Awaited
from annotation.metrics.changes import QueryChange, largest_changes
from annotation.metrics.difference import Difference, differences
from annotation.metrics.label_source import LabelSource
from annotation.metrics.measures import Measure
from annotation.metrics.notes import about_reworded
from annotation.metrics.series import check_summary
from annotation.metrics.series.measure import prepared
from annotation.metrics.series.vanished import Vanished, vanished
from annotation.metrics.study import Coverage, Forecaster, Measures, Study
from annotation.qrels.labels import ProjectLabels
from annotation.reports.base import Report
from annotation.reports.notebook import Block

_EXIT_CODES = {"passed": 0, "regression": 1, "labels needed": 3}
_LOSSES = 5


@dataclass(frozen=True, eq=False)
class Check(Report):
    series: str
    runs: int
    """How many the series has."""
    run: str
    baseline: str | None
    """None if there is no other run to compare with."""
    pinned: bool
    """Whether the baseline is the series' pinned one."""
    outcome: Outcome = "passed"
    comparisons: Sequence[Difference] = ()
    """One for each measure. An undecided one passes if no labels could make it `worse`."""
    vanished: Vanished | None = None
    losses: Sequence[QueryChange] = ()
    """The largest on the first measure, among the queries on which both tops are judged."""
    pairs: pl.DataFrame = field(default_factory=pl.Schema(dict.fromkeys(IDS, pl.String)).to_frame, repr=False)
    """query_id and doc_id of those whose labels are needed."""
    queued: int = 0
    """How many of them were put first in the queue."""
    needs: Sequence[str] = ()
    """What keeps others from the judges, a sentence each."""
    label_source: LabelSource = field(default_factory=LabelSource)
    disputed: int = 0
    held: bool = False
    """Whether the baseline is older than the run before, because an earlier check against it lacked labels."""
    follows_outage: bool = False
    """Whether it is older because the run before found nothing at all."""
    reworded: int = 0
    """How many queries are left out because a run was asked an earlier wording."""

    @property
    def exit_code(self) -> int:
        return _EXIT_CODES[self.outcome]

    def markdown(self) -> str:
        """A summary for a pull request."""
        return check_summary.markdown(self)

    def _blocks(self) -> list[Block]:
        return check_summary.blocks(self, '"{}"'.format)

    def _json(self) -> object:
        own = {name: value for name, value in vars(self).items() if name != "label_source"}
        more = {"pairs": self.pairs.to_dicts(), "exit_code": self.exit_code, "markdown": self.markdown()}
        return own | self.label_source.to_dict() | more


def check(
    labels: ProjectLabels,
    coverage: Coverage,
    forecaster: Forecaster | None,
    series: str,
    measures: Measures,
    baseline: str | None,
    weighted: bool,
) -> Check:
    """It fails if any of the measures has the verdict `worse`, or if results have vanished."""
    contents = labels.contents
    runs = contents.runs_of(series)
    other = baselines.usual(contents, series) if baseline is None else contents.run(baseline)
    is_older = baseline is None and not other.is_baseline and other not in runs[-2:]
    follows_outage = is_older and other == before_newest(runs)
    run, baseline, is_pinned = runs[-1].name, other.name, other == baselines.pinned(contents, series)
    study, parsed = prepared(labels, coverage, [baseline, run], measures)
    if baseline == run:
        return Check(series, len(runs), run, None, is_pinned)
    study = study if weighted else study.unweighted()
    study = replace(study, forecaster=forecaster) if forecaster else study

    gone = vanished(contents, study, run, baseline)
    found = Check(
        series,
        len(runs),
        run,
        baseline,
        is_pinned,
        vanished=gone,
        label_source=study.label_source,
        disputed=study.disputed,
        held=is_older and not follows_outage,
        follows_outage=follows_outage,
        reworded=study.reworded_queries,
    )
    if error := next(filter(None, (_refusal(study, measure, run, baseline) for measure in parsed)), None):
        if gone.is_regression:
            return replace(found, outcome="regression")
        raise error
    results = [differences(study, measure, baseline)[0] for measure in parsed]
    _, losses = largest_changes(study, parsed[0], run, baseline, contents.query_texts, _LOSSES)
    found = replace(found, comparisons=results, losses=losses)
    if gone.is_regression or any(result.verdict == "worse" for result in results):
        return replace(found, outcome="regression")
    undecided = compress(parsed, (result.verdict == "undecided" for result in results))
    if (awaited := _awaited(study, list(undecided), run, baseline)) is None:
        return found
    return replace(found, outcome="labels needed", pairs=awaited.ids, needs=awaited.obstacles)


def _refusal(study: Study, measure: Measure, run: str, baseline: str) -> InputError | None:
    """A check that cannot tell must not pass."""
    cannot = f'"{run}" cannot be checked against "{baseline}" on {measure.name}, because'
    if not (measure.family.reads_text or study.cut_alike()):
        return InputError(
            f"{cannot} their corpora are chunked differently.", advice=[Advice(measures="Answers")]
        )
    if reason := study.withheld(measure, run, baseline):
        return InputError(f"{cannot} {reason}.")
    if not study.final_queries(run, baseline).any():
        why = f" {about_reworded(study.reworded_queries)}" * bool(study.reworded_queries)
        return InputError(f"{cannot} they have no judged query in common.{why}")
    return None


def _awaited(study: Study, undecided: list[Measure], run: str, baseline: str) -> Awaited | None:
    """The pairs that could move a difference which could still turn out `worse`. None if there is no such."""
    found = []
    for measure in undecided:
        contest = study.contests(measure, baseline)[run]
        if contest.can_fall_behind:
            moving = np.zeros(len(study.query_ids), bool)
            moving[study.final_queries(run, baseline)] = contest.bounds.high > contest.bounds.low
            found.append(study.within(moving).awaited([measure]))
    return Awaited.union(found) if found else None
