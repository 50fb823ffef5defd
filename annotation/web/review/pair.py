"""One pair with its history, and the form that decides it."""

from collections.abc import Callable
from html import escape
from typing import Any

import pandas as pd
import streamlit as st

from annotation import AnnotationError, InputError, Pair, Project, Query, Standing, UnseenAnswerError
from annotation.web import address, markup, widgets
from annotation.web.auth import session
from annotation.web.review import pair_list, table

_SAVES, _PROBLEM = "review.pair.saves", "review.pair.problem"


def show_addressed(project: Project, back: str, snapshot: str | None = None, **closing: None) -> bool:
    """Shows the pair that the address names, if it names one, under a link that takes `closing` out of it."""
    query_id, doc_id = address.get("query"), address.get("passage")
    if not (query_id and doc_id):
        return False
    markup.line(markup.link(f"← {back}", address.href(passage=None, **closing)))
    with widgets.errors():
        if snapshot is None:
            show(project, query_id, doc_id)
        else:
            history = project.trace(query_id, doc_id, snapshot=snapshot)
            _card(project, project.query(query_id), doc_id)
            widgets.text(f'These labels are from the time of the snapshot "{snapshot}".')
            _history(project, history)
    return True


def show(project: Project, query_id: str, doc_id: str) -> None:
    query = project.query(query_id)
    _card(project, query, doc_id)
    decide(project, query, doc_id)


def _card(project: Project, query: Query, doc_id: str) -> None:
    query_id = query.query_id
    pair = project.pair(query_id, doc_id)
    with st.container(border=True):
        widgets.heading(query.text or query_id, level=2)
        widgets.text("\n".join(filter(None, (pair.title, pair.passage))) or "This passage has no text.")
        beyond_text(pair)
        widgets.caption(f"Query {query_id}, passage {doc_id}")


def _history(project: Project, rows: pd.DataFrame) -> None:
    if len(rows):
        markup.line("In the qrels:", pair_list.grade(project.settings.scale, rows["relevance"].iloc[0]))
        first = ["judge", "label", "status"]  # On a phone, only these are in view.
        others = rows.columns.drop([*first, "query_id", "doc_id", "passage", "relevance"], errors="ignore")
        table.show(rows[[*first, *others]])


def beyond_text(pair: Pair) -> None:
    """What judges saw besides the query and the passage's text."""
    if pair.image:
        st.html(f'<img class="product" alt="The product" src="{escape(pair.image)}">')
    context = {"Earlier in the conversation": pair.history, "Reference answer": pair.reference}
    for name, value in [*pair.fields.items(), *context.items()]:
        if value:
            widgets.caption(f"{name}: {value}")
    if pair.link:
        st.link_button("Open the product's page", pair.link, type="tertiary", icon=":material/open_in_new:")


def decide(project: Project, query: Query, doc_id: str, place: str = "top") -> None:
    """Who said what, and the form. Word of a save is flashed at `place`."""
    # Read first, so that the table below shows any decision that the form takes as seen.
    decision = project.decision(query.query_id, doc_id)
    history = project.trace(query.query_id, doc_id)
    with st.container():
        _history(project, history)
    if project.settings.archived:
        widgets.caption("This project is archived, so its decisions cannot change.")
    elif "retired" in set(history["status"]):
        widgets.caption(
            "This pair is retired. To decide it, first restore its query or passage on the page Data."
        )
    else:
        form(project, query, doc_id, decision, next(iter(history["relevance"]), None), place)


def form(
    project: Project,
    query: Query,
    doc_id: str,
    decision: Standing | None,
    relevance: Any,
    place: str,
    before_saving: Callable[[], object] = lambda: None,
) -> None:
    grades, state, query_id = project.settings.scale.grades, st.session_state, query.query_id
    # The fields start afresh after this lead's own save, and keep what was typed after anybody else's.
    key = session.key(f"review.pair.{query_id!r}.{doc_id!r}.{state.get(_SAVES, 0)}")

    def submit(undo: bool) -> None:
        """Runs before the page does, so `decision` is the one that was on screen."""
        label, gold, note, typed = (
            state[f"{key}.{field}"] for field in ("label", "gold", "note", "evidence")
        )
        by, seen = session.visitor().name, decision.id if decision else ""
        try:
            session.lead_project()
            if undo:
                project.undo_decision(query_id, doc_id, by=by, seen=seen)
            elif label is None:
                raise InputError("Choose a grade first.")
            else:
                before_saving()
                project.decide(
                    query_id,
                    doc_id,
                    label,
                    gold=gold,
                    note=note,
                    by=by,
                    seen=seen,
                    evidence=typed.splitlines(),
                    wording=query.wording,
                )
        except UnseenAnswerError as error:
            state[_PROBLEM] = (
                f"{error.message} Nothing was changed. Press the button again to replace their decision."
            )
        except AnnotationError as error:
            state[_PROBLEM] = error.message
        else:
            state[_SAVES] = state.get(_SAVES, 0) + 1
            widgets.flash("The decision is undone." if undo else "The decision is saved.", place)

    with st.form(key):
        st.selectbox(
            "Grade",
            range(len(grades)),
            index=None if pd.isna(relevance) else int(relevance),
            format_func=lambda number: f"{number} {grades[number].name}",
            width=360,
            key=f"{key}.label",
        )
        st.text_input("Why", (decision and decision.note) or "", key=f"{key}.note")
        st.text_area(
            "Evidence: the words that answer, one quote per line",
            "\n".join(" ".join(quote.text.split()) for quote in (decision.evidence if decision else ())),
            height=68,
            help="Copy them from the passage. If this is empty, the judges' evidence counts.",
            key=f"{key}.evidence",
        )
        is_gold = decision is not None and decision.kind == "gold"
        st.checkbox("Gold: also give this pair to judges, to check them", is_gold, key=f"{key}.gold")
        with st.container():
            if problem := state.pop(_PROBLEM, None):
                with st.container(key="refusal"):  # pages.js scrolls to it.
                    widgets.notice(problem, "warning")
        with st.container(horizontal=True):
            st.form_submit_button(
                "Save decision", type="primary", on_click=submit, args=[False], key=f"{key}.save"
            )
            st.form_submit_button(
                "Undo decision", disabled=not decision, on_click=submit, args=[True], key=f"{key}.undo"
            )
