"""What is in the project, and how do I add to it or change it?"""

import streamlit as st

from annotation.web import widgets
from annotation.web.auth import session
from annotation.web.data import browse, imports, pull, runs, search, upload
from annotation.wording import counted

project = session.lead_project()
st.title("Data")

status = project.status()
if status.queries or status.passages:
    widgets.text(
        f"The pool has {counted(status.pairs, 'pair')}, from {counted(status.queries, 'query')}, "
        f"{counted(status.passages, 'passage')} and {counted(status.runs, 'run')}."
    )
else:
    widgets.text("Nothing is here yet. Upload queries, passages and runs, a table of pairs, or a RAG log.")

notices = st.container()  # Always there, so that the tabs keep their place while others change the data.
if status.waiting_for_text:
    with notices.expander(
        f"{counted(status.waiting_for_text, 'pair')} waiting for text", icon=":material/hourglass:"
    ):
        st.caption(
            "Judges get these once you import the text of their queries and passages, under the same ids."
        )
        st.dataframe(project.waiting_for_text().head(10_000), hide_index=True)

if status.queries and status.passages and not status.pairs:
    with notices:
        widgets.notice(
            "There is nothing to judge yet. Upload runs, or let keyword search pick passages for each query."
        )
        runs.bm25_button(project, "first", primary=True)

import_tab, pull_tab, past_tab, queries_tab, passages_tab, runs_tab, search_tab = st.container().tabs(
    ["Import", "Pull", "Past imports", "Queries", "Passages", "Runs", "Find a passage"],
    key="data.tab",
    on_change="rerun",
)
with import_tab:
    upload.show(project, status)
if pull_tab.open:
    with pull_tab:
        pull.show(project)
if past_tab.open:
    with past_tab:
        imports.show(project)
if queries_tab.open:
    with queries_tab:
        browse.queries(project)
if passages_tab.open:
    with passages_tab:
        browse.passages(project)
with runs_tab:
    runs.show(project)
if search_tab.open:
    with search_tab:
        search.show(project)
