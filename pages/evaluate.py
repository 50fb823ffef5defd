"""How good are the runs, and is one better?"""

import streamlit as st

from annotation import Coverage
from annotation.web import address, widgets
from annotation.web.auth import session
from annotation.web.evaluate import all_runs, comparison, estimate, one_query, one_run, paper, report, trend

project = session.project("viewer")
st.title("Evaluate")

runs, status = project.runs()["name"].tolist(), project.status()
if not session.may_change() and not (runs and status.judged_pairs):
    widgets.empty("There are no results yet. They appear once the project has a run and labels.", None)
if not runs:
    widgets.empty("There is no run to score yet. Import one, or make one with BM25.", "data")
if not status.judged_pairs:
    widgets.empty("Scores need labels, and there are none yet.", "judge")

offered = {
    "All runs": True,
    "Trend": len(project.series()) > 0,
    "Compare runs": len(runs) > 1,
    "Estimate": True,
    "For a paper": True,
}
is_sampled = project.order.coverage is Coverage.SAMPLE or status.stopped
with st.container(horizontal=True, horizontal_alignment="distribute"):
    view = address.views(
        [view for view, applies in offered.items() if applies],
        "Estimate" if is_sampled else "All runs",
        clears=("run", "baseline", "query", "show", "search"),
    )
    report.offer(project)

if (query_id := address.get("query")) is not None:
    one_query.show(project, query_id, runs)
elif view == "Compare runs":
    comparison.show(project, runs)
elif view == "Trend":
    trend.show(project)
elif view == "Estimate":
    estimate.show(project)
elif view == "For a paper":
    paper.show(project, runs)
elif address.get("run") in runs:
    one_run.show(project, runs)
else:
    all_runs.show(project)
