"""Alpha at each level and over time, and the checks on carried labels."""

import streamlit as st

from annotation import RELIABLE_ALPHA, TENTATIVE_ALPHA, TREC_REJUDGED_ALPHA, AgreementReport, Project
from annotation.web import widgets
from annotation.web.agreement import charts

_NEWEST_CHECKS = 5


def show(project: Project) -> None:
    report = project.agreement(score_runs=False)
    if report.alpha is None:
        widgets.notice(f"Alpha is undefined. {report.note}")
    else:
        _levels(report)
    if len(report.timeline) > 1:
        _timeline(report)
    _carried(project)


def _levels(report: AgreementReport) -> None:
    st.header("Alpha at each level", anchor=False)
    st.altair_chart(charts.levels_chart(report))
    widgets.caption(
        f"The dashed lines are the alpha of researchers on TREC passages ({TREC_REJUDGED_ALPHA}), and "
        f"Krippendorff's bounds for tentative ({TENTATIVE_ALPHA}) and reliable ({RELIABLE_ALPHA}) labels."
    )
    st.dataframe(report.layout.levels().frame(), hide_index=True)
    widgets.text(report.layout.fleiss())
    widgets.folded(
        "What the levels mean",
        [
            "Nominal counts all disagreements the same.",
            "Ordinal and interval count a large difference more than a small one.",
            f"Binary asks only whether the passage is relevant (grade {report.relevant_from} or more).",
            "Raw agreement is the chance that two labels of a pair are the same.",
        ],
    )


def _timeline(report: AgreementReport) -> None:
    st.header("Alpha over time", anchor=False)
    st.altair_chart(charts.timeline_chart(report))
    widgets.caption(
        "A pair belongs to the period of its last label. A period with fewer than ten queries has no interval."
    )
    if report.guideline_changes:
        widgets.caption(
            f"The guidelines last changed on {report.guideline_changes[-1]:%d %b %Y at %H:%M} UTC."
        )


def _carried(project: Project) -> None:
    checks = project.carrying_checks()[::-1]
    if not checks:
        return
    st.header("Carried labels", anchor=False)
    for place, check in enumerate(checks):
        if check.stopped:
            widgets.notice(check.sentence(), "warning")
        elif place < _NEWEST_CHECKS:
            widgets.text(check.sentence())
    widgets.caption(
        "Judges get a few pairs with carried labels, and are not told which. Two labels match if both are "
        "relevant or both are not. Carried labels are not part of alpha."
    )
