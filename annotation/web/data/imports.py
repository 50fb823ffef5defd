"""The Data page's list of imports: who imported what and when, and the way to undo it."""

from functools import partial

import streamlit as st

from annotation import Project
from annotation.web import widgets
from annotation.web.auth import session
from annotation.web.memory import once

_NEWEST = 20


def show(project: Project) -> None:
    imports = project.imports().iloc[::-1].fillna({"undone_by": ""}).to_dict("records")
    if not imports:
        st.caption("There are no imports yet.")
        return
    st.caption(
        "Undoing an import removes what it added and restores what it replaced. Labels given in this app stay."
    )
    if len(imports) > _NEWEST and not st.toggle("Show older imports too", key=session.key("data.older")):
        imports = imports[:_NEWEST]
    for row in imports:
        number = row["number"]
        with st.container(
            border=True, horizontal=True, vertical_alignment="center", key=f"data.import.{number}"
        ):
            with st.container(gap=None):
                widgets.caption(f"Import {number} · {row['by']} · {row['at']:%Y-%m-%d %H:%M} UTC")
                widgets.text(row["sources"])
                widgets.caption(row["summary"])
                if row["undone_by"]:
                    widgets.text(f"Undone by {row['undone_by']}, {row['undone_at']:%Y-%m-%d %H:%M} UTC.")
            if not row["undone_by"]:
                _undo_button(project, number)


def _undo_button(project: Project, number: int) -> None:
    with st.popover("Undo", key=session.key(f"data.undo.{number}")):
        widgets.text(
            f"Undo import {number}? Pairs that people have judged stay, with their labels. "
            "Snapshots do not change."
        )
        confirmed = st.button(
            f"Undo import {number}", type="primary", key=session.key(f"data.undoes.{number}")
        )
    if confirmed:
        with widgets.errors(), st.spinner("Undoing", show_time=True):
            undo = partial(project.undo_import, number, by=session.visitor().name)
            widgets.flash(once("data.undone", (project.key, number), undo).sentence())
            st.rerun()
