"""A table of runs by measures and a paragraph on methods, to take into a paper."""

import streamlit as st

from annotation import Project
from annotation.web import address, widgets
from annotation.web.evaluate import controls


def show(project: Project, runs: list[str]) -> None:
    left, right = st.columns(2)
    with left:
        measures = controls.several_measures(project)
    with right:
        about = "By default, only the older runs of a series are left out."
        chosen = address.select_several("Runs", "runs", runs, [], placeholder="All", help=about)
    with controls.row():
        offered = chosen or project.current_runs()
        baseline = (
            address.select("Baseline", "baseline", offered, offered[0], width=260) if offered[1:] else None
        )
        about = "By default, a score has the decimals that its interval supports. trec_eval prints 4."
        digits = address.select(
            "Decimals", "digits", ["2", "3", "4"], None, placeholder="Default", help=about, width=160
        )
        weighted = controls.weighted(project)
    with widgets.errors():
        paper = project.paper(
            measures,
            runs=chosen,
            baseline=baseline,
            weighted=weighted,
            digits=int(digits) if digits else None,
        )
        st.dataframe(paper.table.as_text().frame(), hide_index=True)
        widgets.caption(paper.table.caption)
        controls.downloads("paper", {"Markdown": paper.markdown(), "LaTeX": paper.latex()})
        widgets.folded("The paragraph on methods, which the downloads include", [paper.methods])
