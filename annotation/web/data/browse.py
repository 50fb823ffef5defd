"""The Data page's lists of queries and passages, where either is retired or restored."""

from collections.abc import Callable, Hashable, Iterable
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from annotation import AnnotationError, Project, Retirement
from annotation.web import address, widgets
from annotation.web.auth import session
from annotation.web.data import query_form
from annotation.web.memory import remembered
from annotation.wording import counted

_PAGE = 15
_CHARACTERS_SHOWN = 400
_MOST_WAITING = 10_000
_STATES = {"all": None, "in-use": False, "retired": True}
_RETIRE = (
    "Retire",
    "It leaves the queue, the scores and later pools. Its labels are kept, and you can restore it.",
)
_RESTORE = "Restore", "Its labels count again, and its pairs return to the pool."

Row = dict[Hashable, Any]


def waiting_for_text(project: Project, count: int) -> None:
    with st.expander(
        f"{counted(count, 'pair')} cannot be judged: text is missing", icon=":material/hourglass:"
    ):
        widgets.caption("Import the text of these queries and passages, with the same ids.")
        pairs = project.waiting_for_text().head(_MOST_WAITING)
        table = {
            "Query": pairs["query_id"].map(project.query_texts()),
            "Query id": pairs["query_id"],
            "Passage id": pairs["doc_id"],
        }
        st.dataframe(pd.DataFrame(table), hide_index=True, placeholder="No text")


def queries(project: Project) -> None:
    closed = _says_if_archived(project)
    if not closed:
        query_form.add(project)

    def show(row: Row) -> None:
        query_id = row["query_id"]
        tags = (f"{name}: {value}" for name, value in row["tags"].items())
        weight = "" if row["weight"] == "" else f"Weight {row['weight']:,.15g}"
        text, buttons = _row()
        with text:
            _text(row["text"], session.key(f"data.query.{query_id!r}"))
            for name, before in (("description", ""), ("history", ""), ("reference", "Reference answer: ")):
                if row[name]:
                    widgets.caption(before + row[name][:_CHARACTERS_SHOWN])
            _details(["Retired" * row["retired"], query_id, weight, *tags])
        with buttons:
            query_form.edit_button(query_id, disabled=closed)
            _retire_button(partial(project.retire_query, query_id), f"query.{query_id!r}", row, closed)
        if not closed:
            query_form.edit(project, query_id)

    _list(project, "queries", project.browse_queries, show, opened=address.get("query"))


def passages(project: Project) -> None:
    closed, corpus = _says_if_archived(project), None
    if len(names := project.corpora()["name"].tolist()) > 1:
        corpus = address.select("Corpus", "corpus", names[::-1], names[-1], clears=["page"], width=360)

    def show(row: Row) -> None:
        name = f"passage.{corpus!r}.{row['doc_id']!r}"
        text, buttons = _row()
        with text:
            _text("\n".join(filter(None, [row["title"], row["text"]])), session.key(f"data.{name}"))
            _details(["Retired" * row["retired"], row["doc_id"]])
        with buttons:
            _retire_button(partial(project.retire_passage, row["doc_id"], corpus=corpus), name, row, closed)

    _list(project, "passages", partial(project.browse_passages, corpus=corpus), show, corpus)


def _list(
    project: Project,
    plural: str,
    browse: Callable[..., pd.DataFrame],
    show: Callable[[Row], None],
    corpus: str | None = None,
    opened: str | None = None,
) -> None:
    """`opened` is an id to list even if it is not on this page, as when a link names it."""
    name = session.key(f"data.{plural}")
    search, state, page = _choices(plural, name)

    def find() -> tuple[list[Row], bool]:
        rows = _rows(browse(search, retired=_STATES[state], offset=(page - 1) * _PAGE, limit=_PAGE + 1))
        listed = rows[:_PAGE]
        if opened and opened not in map(_id, listed):
            listed[:0] = (row for row in _rows(browse(opened[:200])) if _id(row) == opened)
        return listed, len(rows) > _PAGE

    with st.container():
        with st.spinner("Searching", show_time=True):
            version = search, state, page, corpus, opened, project.version(labels=False)
            rows, has_more = remembered(f"{name}.rows", version, find)
        if not rows:
            is_all = (search, state, page) == ("", "all", 1)
            widgets.caption(f"There are no {plural} yet." if is_all else f"No {plural} were found.")
    with st.container():
        for row in rows:
            with st.container(border=True, key=f"{name}.row.{_id(row).encode().hex()}"):
                show(row)
    if page > 1 or has_more:
        with st.container(horizontal=True, vertical_alignment="center"):
            for label, to, is_there in (("Previous", page - 1, page > 1), ("Next", page + 1, has_more)):
                turn = partial(address.put, page=str(to), query=None)
                st.button(label, disabled=not is_there, on_click=turn, key=f"{name}.{label}")
            widgets.caption(f"Page {page:,}")


def _choices(plural: str, name: str) -> tuple[str, str, int]:
    """The search, which rows to show, and the page."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        search = address.search(f"Search the {plural}", placeholder="Some words, or an id", max_chars=200)
        state = address.select(
            "Show",
            "show",
            list(_STATES),
            "all",
            clears=["page"],
            format_func=lambda each: each.replace("-", " ").capitalize(),
            width=140,
        )
    if st.session_state.get(f"{name}.searched", search) != search and address.get("page"):
        address.put(page=None)
    st.session_state[f"{name}.searched"] = search
    page = address.get("page") or ""
    return search, state or "all", max(1, int(page[:9])) if page.isdecimal() else 1


def _rows(found: pd.DataFrame) -> list[Row]:
    return found.astype(object).fillna("").to_dict("records")


def _id(row: Row) -> str:
    return str(next(iter(row.values())))


def _says_if_archived(project: Project) -> bool:
    if archived := project.settings.archived:
        widgets.caption("This project is archived, so nothing here can change. Reopen it under Settings.")
    return archived


def _row() -> tuple[DeltaGenerator, DeltaGenerator]:
    """Places for a text and its buttons, which go under it on a phone."""
    left, right = st.columns([3, 1], vertical_alignment="center")
    return left.container(gap=None), right.container(horizontal=True, horizontal_alignment="right")


def _details(parts: Iterable[str]) -> None:
    widgets.caption(" · ".join(filter(None, parts)))


def _text(text: str, key: str) -> None:
    place, is_long = st.container(), len(text) > _CHARACTERS_SHOWN
    is_cut = is_long and not st.toggle("Show the whole text", key=f"{key}.whole")
    with place:
        widgets.text(f"{text[:_CHARACTERS_SHOWN]}…" if is_cut else text or "Its text has not been imported.")


def _retire_button(retire: Callable[..., Retirement], name: str, row: Row, disabled: bool) -> None:
    """It asks first, since the list may move: the second half of a double click would meet another row."""

    def act() -> None:
        session.lead_project()
        try:
            widgets.flash(retire(undo=row["retired"]).sentence())
        except AnnotationError as error:
            widgets.notice(error.message, "error", sticky=True)

    verb, effect = _RESTORE if row["retired"] else _RETIRE
    key = session.key(f"data.{verb}.{name}")
    with st.popover(verb, disabled=disabled, width=110, key=key):
        widgets.text(effect)
        st.button(f"{verb} it", type="primary", on_click=act, key=f"{key}.yes")
