"""The Data page's runs: how deep each is pooled, removing one, and making one with BM25."""

import streamlit as st

from annotation import MAX_DEPTH, Project
from annotation.web import widgets
from annotation.web.auth import session
from annotation.web.draft import FormDraft
from annotation.wording import counted


def show(project: Project) -> None:
    runs = project.runs()
    if len(runs):
        st.caption(
            "Each run's top passages, down to its depth, are in the pool. A run of depth 0 is only scored."
        )
        st.dataframe(runs.rename(columns=str.capitalize), hide_index=True)
        _change(project, dict(zip(runs["name"], runs["depth"], strict=True)))
    else:
        st.caption("There are no runs yet. A run is one system's ranking of passages for each query.")
    if len(corpora := project.corpora()) > 1:
        st.header("Corpora")
        st.caption(
            "Each holds the passages under one chunking, or in one week. A run is scored within its own."
        )
        names = {
            "name": "Name",
            "created_at": "Started",
            "cut_like": "Cut like",
            "passages": "Passages",
            "runs": "Runs",
        }
        st.dataframe(corpora.rename(columns=names), hide_index=True)
    st.header("A keyword baseline")
    st.caption("BM25 ranks this project's passages by the words that they share with each query.")
    bm25_button(project, "runs")


def bm25_button(project: Project, key: str, primary: bool = False) -> None:
    if st.button("Make a BM25 run", key=f"data.bm25.{key}", type="primary" if primary else "secondary"):
        with widgets.errors(), st.spinner("Indexing and searching the passages", show_time=True):
            # A run that is called bm25 already may be the team's own, so it is never replaced.
            taken = set(project.runs()["name"])
            name = next(
                name for name in ("bm25", *(f"bm25-{n + 2}" for n in range(len(taken)))) if name not in taken
            )
            added = project.add_bm25_run(name, by=session.visitor().name)
            widgets.flash(" ".join([added.sentence(), *added.notes]))
            st.rerun()


def _change(project: Project, depths: dict[str, int]) -> None:
    row = st.container(horizontal=True, vertical_alignment="bottom")
    name = row.selectbox("Run", depths, width=260, key=session.key("data.run"))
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
            widgets.text(f"Remove {name}, and the unjudged pairs that only it had pooled? All labels stay.")
            removes = st.button("Remove the run", type="primary", key=session.key(f"data.removes.{name}"))
        if removes:
            project.remove_run(name)
            _done(project, f"Removed {name}.")


def _done(project: Project, sentence: str) -> None:
    widgets.flash(f"{sentence} The pool has {counted(project.status().pairs, 'pair')}.")
    st.rerun()
