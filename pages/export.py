"""How do I take the labels to another tool?"""

import streamlit as st

from annotation import EXPORT_FORMATS, AnnotationError
from annotation.web import widgets
from annotation.web.auth import session
from annotation.web.export import download, options, summary

project = session.lead_project()
st.title("Export")

if not project.has_labels():
    widgets.notice("Nobody has labelled a pair yet, so the qrels are empty.")
    widgets.link("judge", "Go to Judge")

name, chosen = options.choose(project)

# Drawn first, so that the link to the last choice does not stay while a large project is described.
place = st.container(key="export-download").empty()
place.link_button(
    "Download", download.address(project, name, chosen), type="primary", icon=":material/download:"
)
try:
    summary.show(project, project.describe_export(name, **chosen), is_snapshot=bool(chosen.get("snapshot")))
except AnnotationError as error:
    with place:
        widgets.notice(error.message, "error")

if EXPORT_FORMATS[name].restores_project:
    widgets.link("new_project", "Import an archive as a new project")
