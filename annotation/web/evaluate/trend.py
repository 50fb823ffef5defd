"""How has a series fared over time, and what changed from one run to the next?"""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from annotation import Project, Trend
from annotation.web import widgets
from annotation.web.auth import session
from annotation.web.evaluate import comparison, controls

_PERIODS = {"All runs": None, "Newest 90": 90, "Newest 30": 30, "Newest 7": 7, "Newest 2": 2}
_CLICK = "point"


def show(project: Project, weighted: bool) -> None:
    listed = project.series()
    left, middle, right = st.columns(3)
    newest_first = listed.sort_values("date", ascending=False, kind="stable")["series"].unique().tolist()
    series = left.selectbox("Series", newest_first, key=session.key("evaluate.series"))
    runs = listed.loc[listed["series"] == series, "run"].tolist()
    measure = middle.selectbox(
        "Measure",
        [*controls.measures(project), controls.ANSWERS],
        None,
        placeholder="The usual one",
        accept_new_options=True,
        help=controls.MEASURE_HELP,
        key=session.key(f"evaluate.trend.measure.{series}"),
    )
    period = right.selectbox("Period", _PERIODS, key=session.key("evaluate.trend.period"))
    with widgets.errors():
        with st.spinner("Scoring the runs…"):
            trend = project.trend(series, measure, last=_PERIODS[period], weighted=weighted)
        _line(trend)
        _point(project, trend, runs, weighted)


def _line(trend: Trend) -> None:
    widgets.text(trend.sentence)
    key = session.key(f"evaluate.trend.chart.{trend.series}")

    def open_point() -> None:
        for point in st.session_state[key]["selection"].get(_CLICK) or ():
            st.session_state[session.key(f"evaluate.trend.run.{trend.series}")] = point["Run"]

    st.altair_chart(trend.chart(selection=_CLICK), key=key, on_select=open_point)
    st.caption(
        "Each run is scored by today's labels, on the queries that all share. The band is the 95% interval. "
        "A change within it may still be significant: click on a run to test it against the one before."
    )
    if any(point.no_results for point in trend.points):
        st.altair_chart(trend.no_results_chart())
    else:
        st.caption("Every run has results for every query that it was asked.")
    widgets.caption("\n".join(trend.notes))
    with st.expander("The runs as a table"):
        st.dataframe(trend.table().frame()[::-1], hide_index=True)


def _point(project: Project, trend: Trend, runs: list[str], weighted: bool) -> None:
    st.header("From one run to the next")
    row = st.container(horizontal=True, vertical_alignment="bottom")
    run = row.selectbox("Run", runs[::-1], width=360, key=session.key(f"evaluate.trend.run.{trend.series}"))
    pinned = project.pinned_baseline(trend.series)
    if session.may_change():
        _pin_buttons(project, row, trend.series, run, pinned)
    if pinned:
        widgets.caption(
            f"The pinned baseline is {pinned}. The command check compares the newest run with it."
        )
    before = runs[runs.index(run) - 1] if run != runs[0] else None
    if pinned not in (None, run, before):
        against = st.segmented_control(
            "Against",
            ["The run before", "The pinned baseline"],
            default="The run before",
            required=True,
            key=session.key("evaluate.trend.against"),
        )
        before = pinned if against == "The pinned baseline" else before
    if before is None:
        widgets.text(f"{run} is the first run of the series, so there is none before it.")
    else:
        comparison.of_two(project, before, run, trend.measure, weighted)


def _pin_buttons(project: Project, row: DeltaGenerator, series: str, run: str, pinned: str | None) -> None:
    """Their keys name the run, so that a click never pins one that has come since."""
    pins = run != pinned and row.button("Pin as the baseline", key=session.key(f"evaluate.pin.{run}"))
    clears = pinned and row.button("Clear the baseline", key=session.key(f"evaluate.unpin.{pinned}"))
    if pins or clears:
        project.pin_baseline(series, run if pins else None)
        widgets.flash(f"The newest run of {series} is checked against {run if pins else 'the one before'}.")
        st.rerun()
