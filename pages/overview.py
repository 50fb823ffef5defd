"""Overview: how far the project has come, and what to do next."""

import streamlit as st

from annotation.web import widgets
from annotation.web.auth import session
from annotation.web.overview import progress, verdict

project = session.project("viewer")
st.title("Overview")
widgets.heading(project.name, level=2)


@st.fragment(run_every=10)
def live() -> None:
    session.project("viewer")  # A fragment runs again without the lines above.
    status, leads = project.status(), session.may_change()
    estimate = verdict.on_all_runs(project, status)
    stops = project.settings.stop_at_verdict
    if estimate and estimate.settled and stops and not status.stopped:
        status = project.status()  # The queue follows the estimate that was just made.
    if status.pairs:
        progress.figures(
            status, estimate.to_go if estimate and stops else None, project.order.works_for_a_verdict
        )
    if leads:
        progress.next_steps(project, bool(estimate and estimate.settled))
    verdict.show(project, status)
    if not leads:
        verdict.for_viewer(project, status)
    elif status.judgments:
        progress.charts(project)


live()
