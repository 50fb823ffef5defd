"""Can I trust these labels, who or what is the problem, and what do I do next?"""

import streamlit as st

from annotation.web.agreement import carrying, model, next_steps, problems, trust
from annotation.web.agreement.live import kept_current
from annotation.web.auth import session

project = session.lead_project()
st.title("Agreement")

with kept_current(project):
    # The quick parts come first, so that a large project shows something at once.
    trust.show_figures(project.alpha())
    report = project.agreement(score_runs=False)
    trust.show(report)
    carrying.show(project)
    runs = st.container()
    problems.show(project, report)
    next_steps.show(project, report)
    with runs, st.spinner("Scoring the runs under each judge's labels…"):
        trust.show_runs(project, project.agreement())
    model.show(project)
