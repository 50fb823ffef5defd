"""The Data page's runs: how deep each is pooled, removing one, and making one with BM25."""

import pandas as pd
import streamlit as st

from annotation import MAX_DEPTH, Project
from annotation.settings import unused_name
from annotation.web import address, widgets
from annotation.web.auth import session
from annotation.web.draft import FormDraft
from annotation.wording import counted


def show(project: Project) -> None:
    runs = project.runs()
    if len(runs):
        widgets.caption(
            "The depth is how many of a run's results per query are judged. With 0, it is only scored."
        )
        _table(runs.rename(columns={"rows": "results"}))
        _change(project, dict(zip(runs["name"], runs["depth"], strict=True)))
    else:
        st.caption("There are no runs yet. A run is one system's ranking of passages for each query.")
    if len(corpora := project.corpora()) > 1:
        st.header("Corpora")
        widgets.caption(
            "A corpus is the set of passages from one chunking or one week. Each run belongs to one."
        )
        corpora["created_at"] = corpora["created_at"].dt.strftime("%Y-%m-%d")
        _table(corpora.rename(columns={"created_at": "started", "cut_like": "same chunking as"}))
    st.header("A keyword baseline")
    st.caption("BM25 ranks this project's passages by the words that they share with each query.")
    bm25_button(project, "runs")


def bm25_button(project: Project, key: str, primary: bool = False) -> None:
    if st.button("Make a BM25 run", key=f"data.bm25.{key}", type="primary" if primary else "secondary"):
        with widgets.errors(), st.spinner("Indexing and searching the passages", show_time=True):
            # A run that is called bm25 already may be the team's own, so it is never replaced.
            name = unused_name("bm25", set(project.runs()["name"]), "-")
            added = project.add_bm25_run(name, by=session.visitor().name)
            widgets.flash(" ".join([added.sentence(), *added.notes]))
            st.rerun()


def _table(rows: pd.DataFrame) -> None:
    st.dataframe(rows.rename(columns=str.capitalize), hide_index=True)


def _change(project: Project, depths: dict[str, int]) -> None:
    row = st.container(horizontal=True, vertical_alignment="bottom")
    with row:
        first = next(iter(depths))
        name = address.select("Run", "run", list(depths), first, width=260) or first
    depth = row.number_input(
        "Depth",
        0,
        MAX_DEPTH,
        int(depths[name]),
        key=FormDraft("data.depth").key(name, depths[name]),
        width=140,
    )
    # The buttons' keys name the run: once someone else has removed it, a click must not go to the next.
    with widgets.errors():
        if row.button("Set depth", key=session.key(f"data.set_depth.{name}")):
            project.set_depth(name, depth)
            _done(project, f"{name} is pooled to depth {depth}.")
        with row.popover("Remove", key=f"data.remove.{name}"):
            widgets.text(f"Remove {name}, and the unjudged pairs that are in no other run? All labels stay.")
            removes = st.button("Remove the run", type="primary", key=session.key(f"data.removes.{name}"))
        if removes:
            project.remove_run(name)
            _done(project, f"Removed {name}.")


def _done(project: Project, sentence: str) -> None:
    widgets.flash(f"{sentence} The pool has {counted(project.status().pairs, 'pair')}.")
    st.rerun()
