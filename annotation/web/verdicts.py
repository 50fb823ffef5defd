"""The verdict on all runs, as Overview and Evaluate both show it."""

from typing import TYPE_CHECKING

import streamlit as st

from annotation import Project
from annotation.web import widgets
from annotation.web.auth import session

if TYPE_CHECKING:
    from annotation import Estimate, Standings


def of_standings(standings: "Standings") -> None:
    widgets.notice(standings.sentence, "success" if standings.has_winner else "info")


def of_estimate(estimate: "Estimate") -> None:
    widgets.notice(
        f"{estimate.sentence()} {estimate.lead()}".strip(),
        "success" if len(estimate.best or ()) == 1 else "info",
    )


def go_on_or_stop(project: Project, estimate: "Estimate") -> None:
    settings = project.settings
    if (
        estimate.exact
        or settings.archived
        or not (session.may_change() and project.order.works_for_a_verdict)
    ):
        return
    if stopped := project.status().stopped:
        label, about = "Go on judging", "Judging has stopped at the verdict. Go on if you need exact scores."
    elif estimate.settled and not settings.stop_at_verdict:
        label, about = "Stop at the verdict", "Judging goes on, to get exact scores."
    else:
        return
    with st.container(horizontal=True, vertical_alignment="center"), widgets.errors():
        if st.button(label, key=session.key(f"verdict.stopped.{stopped}")):
            project.configure(stop_at_verdict=not stopped)
            st.rerun()
        widgets.caption(about)
