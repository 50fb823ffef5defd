"""Assistant: have a cross-encoder score the pool, or a language model label it."""

import streamlit as st

from annotation.web import widgets
from annotation.web.assist import cross_encoder, last_job, models, new_job, prompt
from annotation.web.auth import session

project = session.lead_project()
st.title("Assistant")
widgets.text(
    "A model can read the pool, so that a verdict needs fewer labels from people. "
    "Judges never see its scores or labels, and they stay out of the qrels."
)
if not project.status().pairs:
    widgets.empty("There are no pairs to label yet. Import some first.", "data")

job, scoring = project.assist_job(), project.scoring_job()
with st.container():
    cross_encoder.show(project, scoring, waits=bool(job and job.active))

st.header("Label with a language model")
widgets.caption("It labels pairs as a judge would, and people's labels say what its work is worth.")
with st.container():
    if job:
        last_job.show(project, job)
with st.container():
    if scoring and scoring.active:
        widgets.text("A project runs one job at a time. Wait for the cross-encoder, or stop it.")
    elif not (job and job.active):
        new_job.show(project, job)
prompt.show(project)
models.show(project)
