"""Taking a snapshot, and those that were taken."""

import pandas as pd
import streamlit as st

from annotation import Project
from annotation.web import widgets
from annotation.web.auth import session
from annotation.web.memory import once
from annotation.web.review import table

_TAKEN = "snapshots.taken"


def show(project: Project) -> None:
    st.title("Snapshots")
    widgets.text(
        "A snapshot keeps the qrels under a name. Its export stays exactly the same, whatever is judged later."
    )
    with st.form("snapshot", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input("Name", placeholder="v1", width=360, key=session.key("snapshots.name"))
        wanted = st.form_submit_button("Take snapshot", type="primary", key="snapshots.take")
    if wanted:
        with widgets.errors():
            name = st.session_state[_TAKEN] = once(
                "snapshots.last", (project.key, name), lambda: project.take_snapshot(name)
            ).name
            widgets.flash(f'Snapshot "{name}" is taken.')
            st.rerun()
    if taken := project.snapshots():
        table.show(pd.DataFrame(each.summary() for each in reversed(taken)))
        _export([each.name for each in reversed(taken)])


def _export(names: list[str]) -> None:
    """Offers the newest, and moves on only to one that this visitor takes."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        key = session.key(f"snapshots.export.{st.session_state.get(_TAKEN)}")
        widgets.link(
            "export", "Export a snapshot", snapshot=st.selectbox("Snapshot", names, width=360, key=key)
        )
