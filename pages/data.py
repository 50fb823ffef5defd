"""What is in the project, and how do I add to it or change it?"""

import streamlit as st

from annotation.web import address, widgets
from annotation.web.auth import session
from annotation.web.data import browse, importing, imports, pull, runs, search
from annotation.web.draft import kept
from annotation.wording import counted

VIEWS = {
    "Queries": browse.queries,
    "Passages": browse.passages,
    "Runs": runs.show,
    "Pull": pull.show,
    "Find a passage": search.show,
    "Past imports": imports.show,
}

project = session.lead_project()
st.title("Data")

status = project.status()
if status.queries or status.passages:
    widgets.text(
        f"The pool has {counted(status.pairs, 'pair')}, from {counted(status.queries, 'query')}, "
        f"{counted(status.passages, 'passage')} and {counted(status.runs, 'run')}."
    )
else:
    widgets.text("The project is empty. Import a table of pairs, a RAG log, or queries, passages and runs.")

with st.container():  # Always there, so that the views keep their place while others change the data.
    if status.waiting_for_text:
        browse.waiting_for_text(project, status.waiting_for_text)
    if status.queries and status.passages and not status.pairs:
        widgets.notice("There is nothing to judge yet. Import runs, or let keyword search (BM25) make one.")
        runs.bm25_button(project, "first", primary=True)

view = address.views(["Import", *VIEWS], clears=["search", "show", "page", "query"])
with kept("import", view == "Import"):
    if view == "Import" or importing.has_uploads():
        importing.show(project, status)
if view in VIEWS:
    VIEWS[view](project)
