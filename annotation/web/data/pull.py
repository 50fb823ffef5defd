"""The Data page's retrievers: try one, or pull a run from it. They are defined on the server, and never here."""

from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from annotation import Project
from annotation.web import widgets
from annotation.web.auth import session
from annotation.web.memory import once

_ABOUT = (
    "Only new and changed results are queued for judging.",
    'The person who runs this server adds retrievers, with the command "annotation retriever".',
)
_HEADERS: dict[str, Any] = {
    "series": "Series",
    "run": "Run",
    "date": st.column_config.DatetimeColumn("Date (UTC)", format="YYYY-MM-DD HH:mm"),
    "no_results": "Queries with no results",
    "median_ms": st.column_config.NumberColumn("Median ms", format="%.0f"),
    "p95_ms": st.column_config.NumberColumn("95th percentile ms", format="%.0f"),
    "baseline": "Baseline",
}


def show(project: Project) -> None:
    widgets.caption(
        "A pull sends every query to a retriever, and adds the results to a series as a dated run."
    )
    with widgets.errors():
        _retrievers(project, project.retrievers())
    if len(runs := project.series()):
        st.header("Runs in each series")
        newest_first = runs.iloc[::-1].sort_values("date", ascending=False, kind="stable")
        st.dataframe(newest_first, hide_index=True, column_config=_HEADERS, placeholder="")
    widgets.folded("More about pulls", _ABOUT)


def _retrievers(project: Project, kinds: dict[str, str]) -> None:
    row = st.container(horizontal=True, vertical_alignment="bottom")
    name = row.selectbox(
        "Retriever",
        kinds,
        format_func=lambda name: name if name == kinds[name] else f"{name} ({kinds[name]})",
        width=260,
        key=session.key("data.retriever"),
    )
    series = row.text_input("Series", name, width=260, key=session.key(f"data.series.{name}"))
    pulls = row.button("Pull", type="primary", key=session.key(f"data.pull.{name}"))
    with st.container(), widgets.errors():
        if pulls:
            with widgets.progress_bar() as bar:
                bar("Sending the first query", 0.0)
                pull = partial(project.pull, series, name, progress=bar, by=session.visitor().name)
                pulled = once("data.pulled", (project.key, name, series), pull)
            widgets.flash(" ".join([pulled.sentence(), *pulled.notes]))
            st.rerun()
    _trial(project, name)


def _trial(project: Project, name: str) -> None:
    with st.form(session.key("data.trial"), border=False):
        row = st.container(horizontal=True, vertical_alignment="bottom")
        query = row.text_input(
            "Trial query",
            placeholder="The project's first query",
            width=536,
            key=session.key("data.trial.query"),
        )
        tries = row.form_submit_button("Try", key=session.key("data.trial.try"))
    if tries:
        with st.spinner("Searching"):
            trial = project.try_retriever(name, query.strip() or None)
        widgets.text(" ".join([trial.sentence(), *trial.notes]))
        if trial.hits:
            hits = pd.DataFrame([hit[:3] for hit in trial.hits], columns=["Id", "Text", "Title"])
            st.dataframe(hits[["Id", "Title", "Text"]].dropna(axis=1, how="all"), hide_index=True)
