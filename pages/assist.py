"""Assistant: have a cross-encoder score the pool, or a language model label it."""

import streamlit as st

from annotation.web import widgets
from annotation.web.assist import cross_encoder, last_job, models, new_job, prompt
from annotation.web.auth import session

project = session.lead_project()
st.title("Assistant")
widgets.text(
    "With a model's help, you need fewer labels from people. "
    "Its scores and labels are hidden from judges, and are not part of the qrels."
)
if not project.status().pairs:
    widgets.empty("There are no pairs to label yet. Import some first.", "data")

with st.container():
    models.show(project)

job, scoring = project.assist_job(), project.scoring_job()
with st.container():
    cross_encoder.show(project, scoring, waits=bool(job and job.active))

st.header("Label with a language model")
with st.container():
    if job:
        last_job.show(project, job)
with st.container():
    if scoring and scoring.active:
        widgets.text("A project runs one job at a time. Wait for the cross-encoder, or stop it.")
    elif not (job and job.active):
        new_job.show(project, job)
prompt.show(project)
models.offer_to_delete(project)
