"""Overview: which run is ahead, whether the labels can be trusted, and what to do next."""

import streamlit as st

from annotation.web import widgets
from annotation.web.auth import session
from annotation.web.evaluate import report
from annotation.web.overview import progress, results, story, trust

project = session.project("viewer")
with st.container(horizontal=True, horizontal_alignment="distribute", vertical_alignment="center"):
    st.title("Overview", width="content")
    if len(project.current_runs()) and project.has_labels():
        report.offer(project)
widgets.caption(project.name)
story.show(project)


@st.fragment(run_every=10)
def live() -> None:
    session.project("viewer")  # A fragment runs again without the lines above.
    status, leads = project.status(), session.may_change()
    with st.container():
        estimate = results.show(project, status)
    if estimate and estimate.settled and not status.stopped:
        status = project.status()  # The queue follows the estimate that was just made.
    trends, labels, step = st.container(), st.container(), st.container()
    progress.show(project, status)
    # The slow parts come last.
    with labels:
        agreement = trust.show(project, status)
    if leads:
        with step:
            progress.next_step(project, estimate, agreement)
    with trends:
        results.trends(project, status)


live()
