"""What a lead can do in a query's result lists: decide a label, or have more of them judged."""

import streamlit as st

from annotation import Project
from annotation.web import widgets
from annotation.web.auth import session
from annotation.web.review import pair
from annotation.wording import counted

_OPEN, _HERE = "evaluate.deciding", "evaluate.query"


def is_offered(project: Project) -> bool:
    return session.may_change() and not project.settings.archived


def queue_button(project: Project, query_id: str, runs: list[str]) -> None:
    with st.container(), widgets.errors():
        pairs = project.queue_query(query_id, runs=runs, dry_run=True).pairs
        if pairs and st.button(
            f"Put {counted(pairs, 'result')} first in the queue",
            help="They are each run's best results for this query that still need a judge.",
            key=session.key(f"evaluate.queue_query.{runs}.{query_id!r}"),
        ):
            widgets.notice(str(project.queue_query(query_id, runs=runs)), "success")


def decide(project: Project, run: str, query_id: str, own_id: str) -> None:
    """A button that opens the form of Review under one result. `own_id` is the id in the run's corpus."""
    state, result = st.session_state, (run, query_id, own_id)

    def toggle(opens: bool) -> None:
        state[_OPEN] = result if opens else None

    is_open = state.get(_OPEN) == result
    st.button(
        "Close" if is_open else "Decide this label",
        type="tertiary",
        icon=":material/close:" if is_open else ":material/edit:",
        key=session.key(f"evaluate.decide.{result!r}.{is_open}"),
        on_click=toggle,
        args=[not is_open],
    )
    if is_open:
        with widgets.errors():
            _form(project, run, query_id, own_id)
            widgets.flashed(_HERE)


def _form(project: Project, run: str, query_id: str, own_id: str) -> None:
    runs = project.runs().set_index("name")
    corpus = runs["corpus"][run] if "corpus" in runs else None
    query, doc_id = project.query(query_id), project.doc_id(own_id, corpus)
    pair.beyond_text(project.pair(query_id, doc_id))
    if project.has_pair(query_id, doc_id):
        pair.decide(project, query, doc_id, _HERE)
    else:  # It lies below the depth that was pooled.
        pair.form(
            project,
            query,
            doc_id,
            None,
            None,
            _HERE,
            lambda: project.add_pair(query_id, own_id, corpus=corpus),
        )
