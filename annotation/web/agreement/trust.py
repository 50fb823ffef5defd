"""Can I trust these labels?"""

import pandas as pd
import streamlit as st

from annotation import USUAL_ALPHA, AgreementReport, Project, Reliability, figure, span
from annotation.web import charts, widgets
from annotation.web.agreement.charts import levels_chart
from annotation.web.auth import session
from annotation.wording import counted

_MOST_RUNS = 10


def show_figures(found: Reliability) -> None:
    st.header("Can I trust these labels?", anchor=False)
    if found.pairs:
        with st.container(horizontal=True, gap="large"):
            alpha = "undefined" if found.alpha is None else f"{found.alpha:.4f}"
            st.metric(f"Krippendorff's alpha, {found.level}", alpha)
            st.metric("95% interval", span(found.interval, "z.2f", "–"))
            st.metric("Raw agreement", figure(found.raw_agreement, ".0%"))
            st.metric("Shared pairs", f"{found.pairs:,}")


def show(report: AgreementReport) -> None:
    verdict, *others = report.findings.trust
    widgets.notice(verdict, "warning" if report.alpha is not None and report.alpha < USUAL_ALPHA else "info")
    for sentence in others:
        widgets.text(sentence)
    for note in report.notes:
        widgets.caption(note)
    if report.alpha is not None:
        st.altair_chart(levels_chart(report))
        widgets.caption(
            "Alpha is 1 for perfect agreement and 0 for chance. Nominal counts every difference alike; ordinal "
            "and interval count a far miss more than a near one; binary asks only whether the passage is "
            f"relevant (grade {report.relevant_from} or more)."
        )
        with st.expander("The figures"):
            st.dataframe(report.layout.levels().frame(), hide_index=True)
            widgets.text(report.layout.fleiss())


def show_runs(project: Project, report: AgreementReport) -> None:
    if not report.stability:
        return
    st.subheader("Does the disagreement matter?", anchor=False)
    measures = {
        each.measure: (each, sentence)
        for each, sentence in zip(report.stability, report.findings.runs, strict=True)
    }
    chosen = st.segmented_control(
        "Measure",
        list(measures),
        default=next(iter(measures)),
        required=True,
        label_visibility="collapsed",
        key=session.key("agreement.measure"),
    )
    stability, sentence = measures[chosen]
    widgets.text(sentence)
    rows = pd.DataFrame(stability.runs[:_MOST_RUNS])
    title = f"{chosen} under the consensus, and its range under other judges"
    st.altair_chart(charts.intervals_by_date(project, rows, title))
    with st.expander(f"Scores and ranks of {counted(len(stability.runs), 'run')}"):
        st.dataframe(report.layout.runs(stability).frame(), hide_index=True)
