"""The pairs that have been decided."""

import streamlit as st

from annotation import Project
from annotation.web import widgets
from annotation.web.auth import session
from annotation.web.review import pair, table
from annotation.wording import counted

_OPEN = "decisions.open"


def show(project: Project) -> None:
    st.title("Decisions")
    made = project.decisions()
    if made.empty:
        widgets.notice(
            "No pair has been decided yet. Decisions made under Review, and gold pairs, show here."
        )
        return
    gold = int((made["kind"] == "gold").sum())
    widgets.text(
        f"{counted(len(made), 'pair')} decided, {gold:,} of them gold. Select one to change or undo it."
    )
    listed = list(made.head(table.MOST_ROWS)[["query_id", "doc_id"]].itertuples(index=False, name=None))
    # A selection is a position. So each list of pairs has its own key, and what is kept is the pair's ids.
    key = session.key(f"decisions.table.{hash(tuple(listed))}")

    def open_ticked() -> None:
        st.session_state[session.key(_OPEN)] = next(
            (listed[row] for row in st.session_state[key].selection.rows), None
        )

    opened = st.session_state.get(session.key(_OPEN))
    ticked = {"selection": {"rows": [listed.index(opened)] if opened in listed else []}}
    made = made.replace({"kind": {"cannot": "leave out"}})
    with st.container():
        table.show(
            made, key=key, on_select=open_ticked, selection_mode="single-row", selection_default=ticked
        )
    if opened:
        pair.show(project, *opened)
