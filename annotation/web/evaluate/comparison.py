"""Is a run better than the baseline, and on which queries?"""

from collections.abc import Sequence
from contextlib import suppress

import streamlit as st

from annotation import AnnotationError, Comparison, Coverage, Difference, Project
from annotation.web import address, charts, widgets
from annotation.web.auth import session
from annotation.web.evaluate import controls, queries, segments
from annotation.wording import counted

_P_HELP = "How often chance alone would give a difference this large. Under 0.05, it counts as significant."


def show(project: Project, runs: list[str]) -> None:
    listed = project.series()
    series = dict(zip(listed["run"], listed["series"], strict=True))
    with controls.row():
        first = _first_baseline(project, runs, series)
        baseline = address.select("Baseline", "baseline", runs, first, width=260) or first
        rivals = [name for name in runs if name != baseline]
        first = (
            rivals[-1]
            if runs[-1] in series or address.get("run") in rivals
            else _first_rival(project, rivals)
        )
        run = address.select("Run", "run", rivals, first, width=260) or first
        measure, weighted = controls.measure(project, baseline, run), controls.weighted(project)
    # Two runs of a series are compared alone, as in its trend and its check.
    alone = run in series and series[run] == series.get(baseline)
    of_two(project, baseline, run, measure, weighted, [] if alone else controls.current_with(project, run))


def of_two(
    project: Project, baseline: str, run: str, measure: str, weighted: bool, among: Sequence[str] = ()
) -> None:
    """The verdict is corrected for the runs that this one is `among`."""
    with widgets.errors():
        comparison = project.compare(measure, runs=among or [run], baseline=baseline, weighted=weighted)
        name = comparison.measures[0].name
        if result := next((result for result in comparison.results if result.run == run), None):
            _verdict(project, comparison, result)
            _curve(comparison, [baseline, run])
            report = project.evaluate(name, runs=[baseline, run], weighted=weighted)
            queries.show(project, report, [baseline, run], compared=True)
            segments.verdicts(comparison, run)
            _all_runs(comparison)
        else:
            widgets.notice(
                f"{measure} is withheld for {run}, because {comparison.withheld[run][name]}.", "warning"
            )
        widgets.folded("Notes on this comparison", comparison.notes)


def _first_baseline(project: Project, runs: list[str], series: dict[str, str]) -> str:
    """If the newest run is of a series, the run that `check` takes, or else the one before. Otherwise the first."""
    earlier = [run for run in runs[:-1] if runs[-1] in series and series.get(run) == series[runs[-1]]]
    if not earlier:
        return project.current_runs()[0]
    return usual if (usual := project.baseline_of(series[runs[-1]])) in earlier else earlier[-1]


def _first_rival(project: Project, runs: list[str]) -> str:
    """The newest or, under an order that works for a verdict, the run of which that verdict speaks."""
    if project.order.works_for_a_verdict:
        with suppress(AnnotationError):
            return next((run for run in project.estimate().best or () if run in runs), runs[-1])
    return runs[-1]


def _verdict(project: Project, comparison: Comparison, result: Difference) -> None:
    widgets.verdict(result.verdict, result.sentence if session.may_change() else result.statement)
    with st.container():
        if caveat := comparison.close_call(result):
            widgets.text(caveat)
    if not (project.order.coverage is Coverage.SAMPLE and comparison.measures[0].family.has_gain):
        controls.queue_button(project, result.pairs_to_judge, comparison.measures, result.waits_for)
    if result.difference is None:
        return
    with st.container(horizontal=True):
        controls.metric(
            "Weighted difference" if comparison.study.weighting else "Difference",
            result.difference_text,
            f"95% interval: {result.interval_text}",
        )
        controls.metric(
            "Wins / ties / losses", result.record_text.replace("/", " / "), counted(result.queries, "query")
        )
        others = len(comparison.results)
        corrected = f", Holm-corrected for {others} runs" * (result.p_holm != result.p_value)
        so_far = ", on the labels so far" * (result.verdict == "undecided")
        controls.metric("p-value", result.p_text, f"Paired randomisation test{corrected}{so_far}", _P_HELP)


def _curve(comparison: Comparison, runs: list[str]) -> None:
    points = comparison.curve
    if len(points):
        judged = int(points["queries"].iloc[0])
        early = " The other queries may differ." * bool(judged < comparison.study.final_queries(*runs).sum())
        st.header("Answers found as more text is read")
        st.altair_chart(charts.answer_curves(points, runs))
        st.caption(
            "A higher line means more answers in the same amount of text. The bands are 95% intervals, "
            f"over the {counted(judged, 'query')} with enough labels.{early}"
        )


def _all_runs(comparison: Comparison) -> None:
    with widgets.fold("All runs against the baseline, and downloads") as is_open:
        if not is_open:
            return
        rows, study, measure = comparison.differences, comparison.study, comparison.measures[0]
        if not measure.family.reads_text:
            rows = rows[[study.cut_alike(run, comparison.baseline) for run in rows["run"]]]
        if len(rows) > 1:
            title, ranked = f"Difference in {measure.mean_name}", not study.has_series
            st.altair_chart(charts.intervals(charts.as_scores(rows), title, around_zero=True, ranked=ranked))
        controls.table(comparison.layout.differences(), comparison.layout.plain_differences(), "comparison")
