"""How has a series fared over time, and what changed from one run to the next?"""

import streamlit as st

from annotation import Project, Trend
from annotation.web import address, widgets
from annotation.web.auth import session
from annotation.web.evaluate import comparison, controls

_PERIODS = {"All runs": None, "Newest 90": 90, "Newest 30": 30, "Newest 7": 7, "Newest 2": 2}
_CLICK = "point"
_READING = (
    "Each run is scored with today's labels, on the queries that all runs share. "
    "A change that stays within the band may still be significant."
)


def show(project: Project) -> None:
    listed = project.series()
    newest_first = listed.sort_values("date", ascending=False, kind="stable")["series"].unique().tolist()
    with controls.row():
        series = address.select("Series", "series", newest_first, newest_first[0], clears=["run"], width=260)
        measure = controls.measure_or_default()
        period = address.select("Period", "period", list(_PERIODS), "All runs", width=160)
        weighted = controls.weighted(project)
    with widgets.errors():
        with st.spinner("Scoring the runs…"):
            trend = project.trend(str(series), measure, last=_PERIODS[str(period)], weighted=weighted)
        _line(trend)
        _point(project, trend, listed.loc[listed["series"] == series, "run"].tolist(), weighted)


def _line(trend: Trend) -> None:
    widgets.notice(trend.sentence)
    key = session.key(f"evaluate.trend.chart.{trend.series}")

    def open_point() -> None:
        for point in st.session_state[key]["selection"].get(_CLICK) or ():
            address.put(run=point["Run"], baseline=None)

    st.altair_chart(trend.chart(selection=_CLICK), key=key, on_select=open_point)
    bars = " A grey bar stands for a run that still lacks labels." * any(
        point.range for point in trend.points
    )
    widgets.caption(f"The band is the 95% interval.{bars} Click on a run to see what changed.")
    has_gaps = any(point.no_results for point in trend.points)
    if has_gaps:
        st.altair_chart(trend.no_results_chart())
    with st.expander("The trend as a table, with notes"):
        st.dataframe(trend.table().frame()[::-1], hide_index=True)
        complete = ["Every run has results for every query that it was asked."] * (not has_gaps)
        for note in (_READING, *complete, *trend.notes):
            widgets.text(note)


def _point(project: Project, trend: Trend, runs: list[str], weighted: bool) -> None:
    st.header("What changed")
    pinned = project.pinned_baseline(trend.series)
    with controls.row():
        run = address.select("Run", "run", runs[::-1], runs[-1], clears=["baseline"], width=260) or runs[-1]
        before = runs[runs.index(run) - 1] if run != runs[0] else None
        # The newest run opens with the verdict of its check, which is the one on the Overview.
        checked = project.baseline_of(trend.series) if run == runs[-1] else pinned
        if before and checked and checked not in (run, before):
            first = checked if run == runs[-1] else before
            before = address.select("Baseline", "baseline", [before, checked], first, width=260)
        if session.may_change():
            _pin_buttons(project, trend.series, run, pinned)
    with st.container():
        if pinned:
            widgets.caption(f"The pinned baseline is {pinned}. The check for regressions compares with it.")
    if before is None:
        widgets.text(f"{run} is the first run of the series, so there is none before it.")
    else:
        comparison.of_two(project, before, run, trend.measure, weighted)


def _pin_buttons(project: Project, series: str, run: str, pinned: str | None) -> None:
    """Their keys name the run, so that a click never pins one that has come since."""
    pins = run != pinned and st.button("Pin as the baseline", key=session.key(f"evaluate.pin.{run}"))
    clears = pinned and st.button("Clear the baseline", key=session.key(f"evaluate.unpin.{pinned}"))
    if pins or clears:
        project.pin_baseline(series, run if pins else None)
        widgets.flash(f"The newest run of {series} is checked against {run if pins else 'the one before'}.")
        st.rerun()
