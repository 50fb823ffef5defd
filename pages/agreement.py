"""Can I trust these labels, and what do I do next? The other views show why."""

import streamlit as st

from annotation.web import address
from annotation.web.agreement import disagreements, judges, model, runs, statistics, summary
from annotation.web.agreement.live import kept_current
from annotation.web.auth import session

project = session.lead_project()
st.title("Agreement")

views = {
    "Summary": summary.show,
    "Judges": judges.show,
    "Grades": disagreements.by_grade,
    "Queries": disagreements.by_query,
    "Runs": runs.show,
    "Statistics": statistics.show,
    "Model": model.show,
}
view = address.views(list(views), clears=["judge", "boundary", "query", "measure", "model"])
with kept_current(project):
    views[view](project)
