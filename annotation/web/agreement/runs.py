"""Does the disagreement change the runs' scores?"""

import pandas as pd
import streamlit as st

from annotation import Project
from annotation.web import address, charts, widgets
from annotation.wording import counted

_MOST_RUNS = 10


def show(project: Project) -> None:
    with st.spinner("Scoring the runs under each judge's labels…"):
        report = project.agreement()
    measures = {
        each.measure: (each, sentence)
        for each, sentence in zip(report.stability, report.findings.runs, strict=True)
    }
    if measures:
        first, answer = next(iter(measures)), st.container()
        stability, sentence = measures[
            address.select("Measure", "measure", [*measures], first, width=200) or first
        ]
        with answer:
            widgets.notice(sentence)
        rows = pd.DataFrame(stability.runs[:_MOST_RUNS])
        st.altair_chart(charts.intervals_by_date(project, rows, stability.measure))
        widgets.caption(
            "A dot is the score under the consensus. Its line is the range under different judges."
        )
        with st.expander(f"Scores and ranks of {counted(len(stability.runs), 'run')}"):
            st.dataframe(report.layout.runs(stability).frame(), hide_index=True)
    else:
        widgets.notice(
            "This view shows whether the runs' scores depend on who judged. It needs a run whose top results "
            "are judged, and pairs that two judges have labelled."
        )
    for note in report.notes:
        widgets.caption(note)
