"""A table of runs by measures and a paragraph on methods, to take into a paper."""

import streamlit as st

from annotation import Project
from annotation.web import widgets
from annotation.web.auth import session
from annotation.web.evaluate import controls


def show(project: Project, runs: list[str]) -> None:
    offered = [controls.ANSWERS] * (not project.cut_alike()) + controls.measures(project)
    left, right = st.columns(2)
    measures = left.multiselect(
        "Measures",
        offered,
        offered[:2],
        accept_new_options=True,
        help=controls.MEASURE_HELP,
        key=session.key("evaluate.paper.measures"),
    )
    chosen = right.multiselect(
        "Runs",
        runs,
        placeholder="All but the past runs of a series",
        help="The first is the baseline.",
        key=session.key("evaluate.paper.runs"),
    )
    with widgets.errors():
        paper = project.paper(measures, runs=chosen, weighted=controls.weighted(project))
        st.dataframe(paper.table.as_text().frame(), hide_index=True)
        widgets.caption(paper.table.caption)
        st.header("Methods")
        widgets.text(paper.methods)
        controls.downloads("paper", {"Markdown": paper.markdown(), "LaTeX": paper.latex()})
