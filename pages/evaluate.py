"""How good are the runs, and is one better?"""

import streamlit as st

from annotation import Coverage
from annotation.web import widgets
from annotation.web.auth import session
from annotation.web.evaluate import all_runs, comparison, controls, estimate, one_run, paper, report, trend

project = session.project("viewer")
st.title("Evaluate")

runs = project.runs()["name"].tolist()
if not session.may_change() and not (runs and project.status().judged_pairs):
    widgets.empty("There are no results yet. They appear once the project has a run and labels.", None)
if not runs:
    widgets.empty("There is no run to score yet. Import one, or make one with BM25.", "data")
status = project.status()
if not status.judged_pairs:
    widgets.empty("Runs are scored by their labels, and there are none yet.", "judge")

offered = {
    "Scores": True,
    "Trend": len(project.series()) > 0,
    "Compare runs": len(runs) > 1,
    "Estimate": True,
    "For a paper": True,
}
views = [view for view, applies in offered.items() if applies]
first = "Estimate" if project.order.coverage is Coverage.SAMPLE or status.stopped else "Scores"
row = st.container(horizontal=True, horizontal_alignment="distribute")
view = row.segmented_control(
    "View",
    views,
    default=first,
    required=True,
    label_visibility="collapsed",
    key=session.key("evaluate.view"),
)
with row:
    report.offer(project)
if view == "Compare runs":
    comparison.show(project, runs, controls.weighted(project))
elif view == "Trend":
    trend.show(project, controls.weighted(project))
elif view == "Estimate":
    estimate.show(project)
elif view == "For a paper":
    paper.show(project, runs)
else:
    weighted = controls.weighted(project)
    run = st.selectbox("Run", runs, len(runs) - 1, width=360, key=session.key("evaluate.run"))
    one_run.show(project, run, weighted)
    all_runs.show(project, run, weighted)
