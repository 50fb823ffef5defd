"""The Data page's lists of queries and passages, where either is retired or restored."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from annotation import Project, Retirement
from annotation.web import widgets
from annotation.web.auth import session
from annotation.web.data import query_form
from annotation.web.memory import remembered

_PAGE = 15
_CHARACTERS_SHOWN = 400
_STATES = {"All": None, "In use": False, "Retired": True}
_RETIRE = (
    "Retire",
    "It leaves the queue, the scores and later pools. Its labels are kept, and it can be restored.",
)
_RESTORE = "Restore", "Its labels count again, and its pairs return to the pool."

Row = dict[Hashable, Any]


def queries(project: Project) -> None:
    closed = _says_if_archived(project)
    if not closed:
        query_form.add(project)

    def show(row: Row) -> None:
        query_id = row["query_id"]
        with st.container(horizontal=True, vertical_alignment="center"):
            with st.container(gap=None):
                tags = (f"{name}: {value}" for name, value in row["tags"].items())
                weight = [] if row["weight"] == "" else [f"Weight {row['weight']:,.15g}"]
                widgets.caption(" · ".join([query_id, *["Retired"] * row["retired"], *weight, *tags]))
                _text(row["text"], session.key(f"data.query.{query_id!r}"))
                for name, before in (
                    ("description", ""),
                    ("history", ""),
                    ("reference", "Reference answer: "),
                ):
                    if row[name]:
                        widgets.caption(before + row[name][:_CHARACTERS_SHOWN])
            query_form.edit_button(query_id, disabled=closed)
            _retire_button(partial(project.retire_query, query_id), f"query.{query_id!r}", row, closed)
        if not closed:
            query_form.edit(project, query_id)

    _list(project, "queries", project.browse_queries, show)


def passages(project: Project) -> None:
    closed, corpus = _says_if_archived(project), None
    if len(names := project.corpora()["name"].tolist()) > 1:
        corpus = st.selectbox("Corpus", names[::-1], width=360, key=session.key("data.passages.corpus"))

    def show(row: Row) -> None:
        name = f"passage.{corpus!r}.{row['doc_id']!r}"
        with st.container(horizontal=True, vertical_alignment="center"):
            with st.container(gap=None):
                widgets.caption(
                    " · ".join(filter(None, [row["doc_id"], "Retired" * row["retired"], row["title"]]))
                )
                _text(row["text"], session.key(f"data.{name}"))
            _retire_button(partial(project.retire_passage, row["doc_id"], corpus=corpus), name, row, closed)

    _list(project, "passages", partial(project.browse_passages, corpus=corpus), show, corpus)


def _list(
    project: Project,
    plural: str,
    browse: Callable[..., pd.DataFrame],
    show: Callable[[Row], None],
    corpus: str | None = None,
) -> None:
    name = session.key(f"data.{plural}")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        search = st.text_input(
            f"Search the {plural}", placeholder="An id, or some words", max_chars=200, key=f"{name}.search"
        )
        state = st.selectbox("Show", _STATES, width=140, key=f"{name}.state")
    asked = search, state, corpus
    earlier, offset = st.session_state.get(f"{name}.offset", (asked, 0))
    offset = offset if earlier == asked else 0

    def find() -> list[Row]:
        return (
            browse(search, retired=_STATES[state], offset=offset, limit=_PAGE + 1)
            .astype(object)
            .fillna("")
            .to_dict("records")
        )

    with st.container():
        widgets.flashed("data.list")
        with st.spinner("Searching", show_time=True):
            rows = remembered(f"{name}.rows", (asked, offset, project.version(labels=False)), find)
        if not rows:
            st.caption(
                f"No {plural} found." if search or offset or state != "All" else f"There are no {plural} yet."
            )
    with st.container():
        for row in rows[:_PAGE]:
            with st.container(border=True, key=f"{name}.row.{next(iter(row.values())).encode().hex()}"):
                show(row)

    def turn(to: int) -> None:
        st.session_state[f"{name}.offset"] = asked, to

    if offset or len(rows) > _PAGE:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button(
                "Previous", disabled=not offset, on_click=turn, args=[offset - _PAGE], key=f"{name}.back"
            )
            st.button(
                "Next", disabled=len(rows) <= _PAGE, on_click=turn, args=[offset + _PAGE], key=f"{name}.on"
            )
            widgets.caption(f"Page {offset // _PAGE + 1:,}")


def _says_if_archived(project: Project) -> bool:
    if archived := project.settings.archived:
        st.caption("This project is archived, so nothing here can change. Reopen it under Settings.")
    return archived


def _text(text: str, key: str) -> None:
    place, is_long = st.container(), len(text) > _CHARACTERS_SHOWN
    is_cut = is_long and not st.toggle("Show all of it", key=f"{key}.whole")
    with place:
        widgets.text(f"{text[:_CHARACTERS_SHOWN]}…" if is_cut else text or "Its text has not been imported.")


def _retire_button(retire: Callable[..., Retirement], name: str, row: Row, disabled: bool) -> None:
    """It asks first, since the list may move: the second half of a double click would meet another row."""

    def act() -> None:
        session.lead_project()
        with widgets.errors():
            widgets.flash(retire(undo=row["retired"]).sentence(), "data.list")

    verb, effect = _RESTORE if row["retired"] else _RETIRE
    key = session.key(f"data.{verb}.{name}")
    with st.popover(verb, disabled=disabled, width=110, key=key):
        widgets.text(effect)
        st.button(f"{verb} it", type="primary", on_click=act, key=f"{key}.yes")
