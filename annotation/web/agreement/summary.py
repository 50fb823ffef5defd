"""The verdict on the labels, and what to do next."""

import streamlit as st

from annotation import AgreementReport, Project, Reliability, figure, span
from annotation.web import address, markup, widgets
from annotation.web.agreement import judges

_NOTICES: dict[str, widgets.NoticeKind] = {"good": "success", "poor": "warning"}
_VIEWS = {"flag": [("judges", "See the evidence")], "grades": [("grades", "See examples")]}
_PAGES: dict[str, list[tuple[str, str | None, str]]] = {
    "judging": [("judge", None, "Judge pairs")],
    "overlap": [("settings", "judges", "Set the judges per pair"), ("team", None, "Invite a judge")],
    "gold": [("review", None, "Make gold pairs"), ("settings", "judges", "Open Settings")],
    "grades": [("settings", None, "Edit the guidelines")],
    "review": [("review", None, "Open Review")],
}
"""By topic: the page, its view and the link's words."""
_HOW_TO_READ = (
    "Alpha is 1 for perfect agreement and 0 for chance. It is measured on shared pairs, which are the pairs "
    "that two or more judges labelled."
)


def show(project: Project) -> None:
    # The quick part comes first, so that a large project shows its verdict at once.
    _verdict(project.alpha())
    report = project.agreement(score_runs=False)
    with st.container():
        for sentence in report.findings.trust:
            if sentence.topic == "caveat":
                widgets.text(sentence)
        for check in project.carrying_checks():
            if check.stopped:
                widgets.notice(check.sentence(), "warning")
    _next_steps(report)
    judges.leave_out(project, report)
    background = [sentence for sentence in report.findings.trust if sentence.topic == "background"]
    widgets.folded("How to read this", [_HOW_TO_READ, *background, *report.notes])


def _verdict(found: Reliability) -> None:
    widgets.notice(found.trust_sentence, _NOTICES.get(found.trust_level, "info"))
    with st.container(horizontal=True, gap="medium"):
        if found.pairs:
            alpha = "undefined" if found.alpha is None else figure(found.alpha, found.style)
            st.metric(f"Krippendorff's alpha, {found.level}", alpha, width="content")
            st.metric("95% interval", span(found.interval, found.style, "–"), width="content")
            st.metric("Shared pairs", f"{found.pairs:,}", width="content")


def _next_steps(report: AgreementReport) -> None:
    st.header("What to do next", anchor=False)
    with st.container():
        for number, step in enumerate(report.findings.next_steps, 1):
            links = [
                markup.link(words, address.href(view=view)) for view, words in _VIEWS.get(step.topic, ())
            ]
            links += [
                markup.link(words, f"{page}{address.href(view=view)}")
                for page, view, words in _PAGES.get(step.topic, ())
            ]
            markup.line(f"{number}. {step}", *links)
