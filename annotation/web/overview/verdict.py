"""The Overview's word on how near the judging order is to its answer."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, TypeVar

import streamlit as st

from annotation import AnnotationError, Coverage, Project, Status, clock
from annotation.web import estimate_verdict, widgets
from annotation.web.auth import session
from annotation.web.evaluate import report
from annotation.web.memory import remembered
from annotation.wording import counted, quoted

if TYPE_CHECKING:
    import altair as alt

    from annotation import Estimate

T = TypeVar("T")

_LARGE = 10_000
"""From this many pairs, an estimate takes too long to renew each time that the page does."""
_RENEWED_EVERY = 2 * clock.MINUTE
_RIVALS = 3


def show(project: Project, status: Status) -> None:
    if _has_estimate(project, status):
        with widgets.errors():
            _estimate(project, status)
    if not (status.runs and status.judged_pairs):
        return
    leads = session.may_change()
    for verdict, sentence in _recent(
        project, status, f"overview.checks.{leads}", lambda: [*_checks(project, leads)]
    ):
        widgets.verdict(verdict, sentence)
    if not project.cut_alike():
        with widgets.errors():
            _chunkings(project, status)
    if project.order.coverage is Coverage.FIRST_HITS and not status.stopped:
        _first_hit(project, status)


def _has_estimate(project: Project, status: Status) -> bool:
    """Before the first label, it says what the verdict will cost."""
    fewest_runs = 1 if status.judged_pairs else 2
    return bool(status.pairs and project.order.works_for_a_verdict and status.runs >= fewest_runs)


def for_viewer(project: Project, status: Status) -> None:
    if not (status.runs and status.judged_pairs):
        return widgets.notice("There are no results yet. They appear once the project has a run and labels.")
    with widgets.errors():
        for verdict, sentence in _recent(
            project, status, "overview.newest", lambda: _newest(project, status)
        ):
            widgets.verdict(verdict, sentence)
    with st.container(horizontal=True, vertical_alignment="center"):
        report.offer(project)
        return widgets.link("evaluate", "See the scores")


def _checks(project: Project, leads: bool) -> Iterator[tuple[str, str]]:
    """The verdict and the sentence of each series' check."""
    for name in project.series()["series"].unique().tolist():
        try:
            check = project.check(name, queue=False, remember=False)
        except AnnotationError as error:
            yield "undecided", error.message
            continue
        if check.vanished and check.vanished.is_regression:
            yield "worse", f"{check.run}: {check.vanished.sentence}"
        yield from ((each.verdict, each.sentence if leads else each.statement) for each in check.comparisons)


def _newest(project: Project, status: Status) -> list[tuple[str, str]]:
    """The same of the newest run's comparison, unless `show` has given a verdict."""
    is_shown = len(project.series()) or project.order.works_for_a_verdict or not project.cut_alike()
    results = [] if is_shown or status.runs < 2 else project.compare().results
    return [(each.verdict, each.statement) for each in results if each.run == results[-1].run]


def on_all_runs(project: Project, status: Status) -> "Estimate | None":
    """The estimate that `show` gives, unless it leaves out some runs."""
    if not _has_estimate(project, status):
        return None
    try:
        found = _recent(project, status, "overview.estimate", project.estimate)
    except AnnotationError:  # `show` says why.
        return None
    return found if len(found.scores) == len(project.current_runs()) else None


def _chunkings(project: Project, status: Status) -> None:
    """The default comparison's first measure, for the newest runs that are cut differently from its baseline."""
    st.header("Which chunking is better?")
    found = _recent(project, status, "overview.chunkings", lambda: project.compare("Answers"))
    across = [each for each in found.results if not found.study.cut_alike(each.run, each.baseline)]
    for result in across[-_RIVALS:]:
        widgets.verdict(result.verdict, result.sentence if session.may_change() else result.statement)
    for run, reasons in list(found.withheld.items())[-_RIVALS:]:
        widgets.caption(f"{run} is not compared, because {reasons[found.measures[0].name]}.")
    widgets.caption(
        "Each run is given the same amount of text. For the curve, choose the two under Compare runs, on Evaluate."
    )


def _first_hit(project: Project, status: Status) -> None:
    measure = f"MRR@{project.settings.cutoff}"
    if status.labels_needed:
        return
    report = project.evaluate(measure)
    runs, left_out = report.runs, report.study.summary()["queries_not_begun"]
    if inexact := [run.name for run in runs if measure not in run.scores or run.scores[measure].range]:
        widgets.notice(
            f"The queue is empty, but {measure} is not exact yet for {quoted(inexact, 5)}: a passage that is not "
            "pooled, has no text or could not be judged may be the first hit. Evaluate says what would help.",
            "warning",
        )
    elif left_out:
        widgets.notice(
            f"{measure} is exact, but leaves out {counted(left_out, 'query')} with nothing to judge."
        )
    else:
        widgets.notice(
            f"Every run is judged as far down as {measure} needs. See Evaluate for the scores.", "success"
        )


def _recent(project: Project, status: Status, name: str, make: Callable[[], T]) -> T:
    if status.pairs < _LARGE:
        return make()
    version = project.key, project.version(labels=False), status.stopped, clock.now() // _RENEWED_EVERY
    with st.spinner("Estimating…"):
        return remembered(name, version, make)


def _estimate(project: Project, status: Status) -> None:
    found = _recent(project, status, "overview.estimate", project.estimate)
    st.header("Which run is better?" if len(found.scores) > 1 else "How good is the run?")
    estimate_verdict.show(project, found)
    if not found.has_intervals:
        return
    if status.pairs >= _LARGE:
        widgets.caption("In a pool this large, the estimate is renewed every two minutes.")
        if not st.toggle("Chart the intervals so far", key=session.key("overview.intervals")):
            return
    history = _recent(project, status, "overview.estimates", project.estimate_history)
    if len(history) > 1:
        st.altair_chart(_narrowing(history))
        widgets.caption(
            "Each band is a 95% interval for what the fully judged pool would give, so it closes to a point. "
            "The verdict also allows for these being only some queries."
        )


def _narrowing(history: "list[Estimate]") -> "alt.LayerChart":
    import altair as alt

    from annotation import estimates_over_time

    rows, now = estimates_over_time(history, _RIVALS), history[-1]
    several = len(now.scores) > 1
    title = f"Difference in {now.title}" if several else now.title
    names = rows["name"].unique().tolist()
    legend = alt.Legend(title=None, orient="top", labelLimit=400, symbolOpacity=1)
    base = alt.Chart(rows).encode(
        alt.X("judged:Q", title="Pairs judged", scale=alt.Scale(zero=False), axis=alt.Axis(tickCount=8)),
        alt.Color("name:N", sort=names, legend=legend),
    )
    figures = [alt.Tooltip(f"{name}:Q", format=".4f") for name in ("estimate", "low", "high")]
    layers = [
        base.mark_area(opacity=0.2).encode(
            alt.Y("low:Q", title=title, scale=alt.Scale(zero=several)), y2="high:Q"
        ),
        base.mark_line().encode(y="estimate:Q"),
        base.mark_point(filled=True, size=70, opacity=1).encode(
            alt.Shape("name:N", sort=names, legend=legend),
            y="estimate:Q",
            tooltip=["name:N", "judged:Q", *figures],
        ),
    ]
    if several:
        layers.append(
            alt.Chart().mark_rule(strokeDash=[4, 4], color="gray", aria=False).encode(y=alt.datum(0))
        )
    return alt.LayerChart(layer=layers, height=320)
