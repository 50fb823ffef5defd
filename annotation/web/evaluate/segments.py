"""Scores and verdicts for each value of a tag."""

import streamlit as st

from annotation import Comparison, ScoreReport
from annotation.web import charts, widgets
from annotation.web.auth import session
from annotation.web.evaluate import controls


def scores(report: ScoreReport, run: str) -> None:
    if not report.study.tags:
        return
    st.header("By tag")
    tag = st.selectbox("Tag", list(report.study.tags), width=360, key=session.key("evaluate.tag"))
    report, measure = report.by(tag), report.measures[0]
    rows = report.segments
    own = rows[(rows["run"] == run) & (rows["measure"] == measure.name)].head(charts.MOST_ROWS)
    if len(own):
        st.altair_chart(charts.segments(own, f"{report.study.title(measure)} of {run}"))
        st.caption("In brackets, the number of queries. Few queries make a wide interval.")
    with st.expander("Every run by this tag", key=session.key("evaluate.segments")):
        controls.table(report.layout.segments(), report.layout.plain_segments(), "segments")
        widgets.caption("\n".join(report.segment_notes))


def verdicts(comparison: Comparison, run: str) -> None:
    if not comparison.study.tags:
        return
    st.header("By tag")
    key = session.key("evaluate.compare.tag")
    tag = st.selectbox(
        "Tag", list(comparison.study.tags), None, placeholder="Choose a tag", width=360, key=key
    )
    if tag is None:
        return
    comparison = comparison.by(tag)
    widgets.text(comparison.segment_summary(run))
    rows = comparison.segments
    own = charts.as_scores(rows[rows["run"] == run].head(charts.MOST_ROWS))
    if len(own):
        title = f"Difference in {comparison.study.title(comparison.measures[0])}"
        st.altair_chart(charts.segments(own, title, around_zero=True))
    widgets.caption("\n".join(["In brackets, the number of queries.", *comparison.segment_notes]))
    controls.table(comparison.layout.segments(), comparison.layout.plain_segments(), "segment-verdicts")
