"""An estimate's verdict, as Overview and Evaluate both show it."""

from typing import TYPE_CHECKING

import streamlit as st

from annotation import Project
from annotation.web import widgets
from annotation.web.auth import session

if TYPE_CHECKING:
    from annotation import Estimate


def show(project: Project, estimate: "Estimate") -> None:
    if estimate.to_go and not estimate.has_intervals:
        widgets.notice(estimate.to_go.sentence())
    else:
        widgets.notice(estimate.sentence(), "success" if len(estimate.best or ()) == 1 else "info")
        if estimate.to_go:
            widgets.text(estimate.to_go.sentence())
    widgets.caption(estimate.basis())
    if session.may_change() and not estimate.exact and project.order.works_for_a_verdict:
        _go_on_or_stop(project, estimate.settled)


def _go_on_or_stop(project: Project, settled: bool) -> None:
    settings, status = project.settings, project.status()
    if status.stopped:
        sentence, label = "Judging has stopped. Go on if you need exact scores.", "Go on judging"
    elif settled and not settings.stop_at_verdict:
        sentence, label = "Judging goes on, for exact scores.", "Stop at the verdict"
    else:
        return
    widgets.text(sentence)
    with widgets.errors():  # On the left, since the tools of a chart below would cover a button on the right.
        if not settings.archived and st.button(label, key=session.key(f"verdict.stopped.{status.stopped}")):
            project.configure(stop_at_verdict=not status.stopped)
            st.rerun()
