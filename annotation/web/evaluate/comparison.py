"""Is a run better than the baseline, and on which queries?"""

from collections.abc import Sequence
from contextlib import suppress

import streamlit as st

from annotation import AnnotationError, Comparison, Coverage, Difference, Project, span
from annotation.web import charts, widgets
from annotation.web.auth import session
from annotation.web.evaluate import controls, queries, segments
from annotation.wording import counted

_ANSWERS_HELP = " Answers@2000 reads 2,000 characters of each list."


def show(project: Project, runs: list[str], weighted: bool) -> None:
    left, middle, right = st.columns(3)
    listed = project.series()
    series = dict(zip(listed["run"], listed["series"], strict=True))
    first = runs.index(_first_baseline(project, runs, series))
    baseline = left.selectbox("Baseline", runs, first, key=session.key("evaluate.baseline"))
    rivals = [name for name in runs if name != baseline]
    first = len(rivals) - 1 if runs[-1] in series else _first_rival(project, rivals)
    run = middle.selectbox("Run", rivals, first, key=session.key("evaluate.rival"))
    across = not project.cut_alike(baseline, run)
    measure = right.selectbox(
        "Measure",
        [controls.ANSWERS] * across + _measures(project),
        accept_new_options=True,
        help=controls.MEASURE_HELP + _ANSWERS_HELP * across,
        key=session.key("evaluate.measure" + ".across" * across),
    )
    # Two runs of a series are compared alone, as in its trend and its check.
    alone = run in series and series[run] == series.get(baseline)
    of_two(project, baseline, run, measure, weighted, [] if alone else controls.current_with(project, run))


def of_two(
    project: Project, baseline: str, run: str, measure: str, weighted: bool, among: Sequence[str] = ()
) -> None:
    """The verdict is corrected for the runs that this one is `among`."""
    with widgets.errors():
        comparison = project.compare(measure, runs=among or [run], baseline=baseline, weighted=weighted)
        result = next((result for result in comparison.results if result.run == run), None)
        if result:
            _verdict(project, comparison, result)
            _curve(comparison, [baseline, run])
        elif not comparison.study.cut_alike(baseline, run):
            reason = comparison.withheld[run][comparison.measures[0].name]
            widgets.notice(f"{measure} is withheld for {run}, because {reason}.", "warning")
        widgets.caption("\n".join(comparison.notes))
        if result:
            segments.verdicts(comparison, run)
            _all_runs(comparison)
            queries.show(
                project,
                project.evaluate(comparison.measures[0].name, runs=[baseline, run], weighted=weighted),
                [baseline, run],
            )


def _first_baseline(project: Project, runs: list[str], series: dict[str, str]) -> str:
    """If the newest run is of a series, the run that `check` takes, or else the one before. Otherwise the first."""
    earlier = [run for run in runs[:-1] if runs[-1] in series and series.get(run) == series[runs[-1]]]
    if not earlier:
        return project.current_runs()[0]
    return usual if (usual := project.baseline_of(series[runs[-1]])) in earlier else earlier[-1]


def _first_rival(project: Project, runs: list[str]) -> int:
    """Under an order that works for a verdict, the run of which the Overview's verdict speaks."""
    if project.order.works_for_a_verdict and session.key("evaluate.rival") not in st.session_state:
        with suppress(AnnotationError):
            return next((runs.index(run) for run in project.estimate().best or () if run in runs), 0)
    return 0


def _measures(project: Project) -> list[str]:
    """Under `estimate`, the first is the one whose verdict the Overview gives."""
    own = [f"nDCG@{project.settings.cutoff}"] if project.order.coverage is Coverage.SAMPLE else []
    return list(dict.fromkeys([*own, *controls.measures(project)]))


def _verdict(project: Project, comparison: Comparison, result: Difference) -> None:
    widgets.verdict(result.verdict, result.sentence if session.may_change() else result.statement)
    if not (project.order.coverage is Coverage.SAMPLE and comparison.measures[0].family.has_gain):
        controls.queue_button(project, result.pairs_to_judge, comparison.measures, result.waits_for)
    if result.difference is None:
        return
    difference, chance, record, detectable = st.columns(4)
    controls.metric(
        difference,
        "Weighted difference" if comparison.study.weighting else "Difference",
        f"{result.difference:+.4f}",
        f"95% interval: {span(result.interval, '+.3f')}",
    )
    so_far = "On the labels so far" if result.verdict == "undecided" else "Under 0.05 counts as significant"
    test = "Paired randomisation test, with Holm's correction for the number of runs."
    controls.metric(
        chance,
        "p" if result.p_holm == result.p_value else "p, corrected",
        f"{result.p_holm:.2g}",
        so_far,
        test,
    )
    controls.metric(
        record,
        "Wins / ties / losses",
        f"{result.wins} / {result.ties} / {result.losses}",
        f"On the {counted(result.queries, 'query')} that both were asked",
    )
    if result.verdict == "not significant" and result.detectable:
        controls.metric(
            detectable, "Detectable difference", f"{result.detectable:.3f}", "Smaller ones need more queries"
        )


def _curve(comparison: Comparison, runs: list[str]) -> None:
    points = comparison.curve
    if len(points):
        judged = int(points["queries"].iloc[0])
        early = " The others may differ." * bool(judged < comparison.study.final_queries(*runs).sum())
        st.header("Answers found as more text is read")
        st.altair_chart(charts.answer_curves(points, runs))
        st.caption(
            "The higher line gives more of the answers for the same amount of text. Each band is a 95% interval, "
            f"over the {counted(judged, 'query')} judged far enough for every run.{early}"
        )


def _all_runs(comparison: Comparison) -> None:
    st.header("The differences as a table")
    rows = comparison.differences
    if not comparison.measures[0].family.reads_text:
        rows = rows[[comparison.study.cut_alike(run, comparison.baseline) for run in rows["run"]]]
    if len(rows) > 1:
        title = f"Difference in {comparison.study.title(comparison.measures[0])}"
        st.altair_chart(
            charts.intervals(
                charts.as_scores(rows), title, around_zero=True, ranked=not comparison.study.has_series
            )
        )
    controls.table(comparison.layout.differences(), comparison.layout.plain_differences(), "comparison")
