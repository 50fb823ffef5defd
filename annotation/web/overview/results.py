"""The Overview's answer: which run is ahead and how surely, and how each series is doing."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

import streamlit as st

from annotation import AnnotationError, Coverage, Project, Status
from annotation.web import verdicts, widgets
from annotation.web.auth import session
from annotation.web.overview.heading import question
from annotation.web.overview.recent import LARGE, recent
from annotation.wording import counted, quoted

if TYPE_CHECKING:
    from annotation import Estimate

_TRENDS, _RUNS_IN_TREND = 3, 30


def show(project: Project, status: Status) -> "Estimate | None":
    """Returns the estimate that it shows, if that is of all current runs."""
    groups, estimate = project.runs_by_chunking(), None
    has_results = bool(status.runs and status.judged_pairs)
    if _has_estimate(project, status, groups):
        with widgets.errors():
            estimate = recent(project, status, "estimate", project.estimate)
            if estimate.has_intervals or has_results:
                _question(groups[0], view="estimate")
                verdicts.of_estimate(estimate)
                widgets.caption(estimate.basis())
                verdicts.go_on_or_stop(project, estimate)
    elif (
        has_results
        and not _is_one_series(project, runs := max(groups, key=len))
        and (runs[1:] or not groups[1:])
    ):
        _standings(project, status, runs)
    if not has_results:
        if not session.may_change():
            widgets.notice("There are no results yet. They appear once the project has a run and labels.")
    else:
        if len(groups) > 1:
            _chunkings(project, status)
        _checks(project, status)
        if project.order.coverage is Coverage.FIRST_HITS and not (status.stopped or status.labels_needed):
            _first_hit(project)
        if status.pairs >= LARGE:
            widgets.caption("In a project this large, these results are renewed every two minutes.")
    return estimate if len(groups) == 1 else None


def trends(project: Project, status: Status) -> None:
    listed = project.series().sort_values("date", ascending=False, kind="stable")
    names = listed.loc[listed["series"].duplicated(keep=False), "series"].unique().tolist()
    for name in names[:_TRENDS] if status.judged_pairs else ():
        with widgets.errors():
            trend = recent(
                project, status, f"trend.{name}", partial(project.trend, name, last=_RUNS_IN_TREND)
            )
            question(f"The trend of {name}", "evaluate", "See what changed", view="trend", series=name)
            widgets.text(trend.sentence)
            st.altair_chart(trend.chart().properties(height=260))
            if any(point.range for point in trend.points):
                widgets.caption("A grey bar stands for a run that still lacks labels.")


def _has_estimate(project: Project, status: Status, groups: list[tuple[str, ...]]) -> bool:
    """Before the first label, it says what the verdict will cost."""
    fewest_runs = 1 if status.judged_pairs and len(groups) == 1 else 2
    return bool(
        status.pairs and project.order.works_for_a_verdict and groups and len(groups[0]) >= fewest_runs
    )


def _is_one_series(project: Project, runs: tuple[str, ...]) -> bool:
    """Then its check has the answer."""
    listed = project.series()
    names = listed.loc[listed["run"].isin(runs), "series"]
    return len(names) == len(runs) > 1 and names.nunique() == 1


def _question(runs: tuple[str, ...], **query: str) -> None:
    question(
        "Which run is ahead?" if runs[1:] else "How good is the run?", "evaluate", "See the scores", **query
    )


def _standings(project: Project, status: Status, runs: tuple[str, ...]) -> None:
    with widgets.errors():
        found = recent(project, status, "standings", lambda: project.standings(runs=runs))
        _question(runs, measure=found.measure.name)
        verdicts.of_standings(found)


def _chunkings(project: Project, status: Status) -> None:
    question("Which chunking is better?", "evaluate", "See all runs", view="all-runs")
    with widgets.errors():
        verdicts.of_standings(recent(project, status, "chunkings", project.standings).across_chunkings())


def _checks(project: Project, status: Status) -> None:
    leads = session.may_change()
    if found := recent(project, status, f"checks.{leads}", lambda: [*_check_sentences(project, leads)]):
        question("Is the newest run worse than before?", "evaluate", "See the scores", view="trend")
    for verdict, sentence in found:
        widgets.verdict(verdict, sentence)


def _check_sentences(project: Project, leads: bool) -> Iterator[tuple[str, str]]:
    """The verdict and the sentence of each series' check."""
    for name in project.series()["series"].unique().tolist():
        try:
            check = project.check(name, queue=False, remember=False)
        except AnnotationError as error:
            yield "undecided", error.message
            continue
        if check.vanished and check.vanished.is_regression:
            yield "worse", f"{check.run}: {check.vanished.sentence}"
        for each in check.comparisons:
            verdict = "not significant" if each.is_safe else each.verdict
            yield verdict, each.sentence if leads else each.statement


def _first_hit(project: Project) -> None:
    """Once the queue is empty."""
    measure = f"MRR@{project.settings.cutoff}"
    report = project.evaluate(measure)
    runs, left_out = report.runs, report.study.summary()["queries_not_begun"]
    if inexact := [run.name for run in runs if measure not in run.scores or run.scores[measure].range]:
        widgets.notice(
            f"The queue is empty, but {measure} is not exact yet for {quoted(inexact, 5)}. The first relevant passage "
            "may be one that is not pooled, has no text or could not be judged. Evaluate says what would help.",
            "warning",
        )
    elif left_out:
        widgets.text(
            f"{measure} is exact, but leaves out {counted(left_out, 'query')} with nothing to judge."
        )
    else:
        widgets.text(f"Every run is judged as far down as {measure} needs.")
