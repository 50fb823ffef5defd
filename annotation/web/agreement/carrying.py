"""How far the carried labels can be trusted."""

import streamlit as st

from annotation import Project
from annotation.web import widgets

_NEWEST = 5


def show(project: Project) -> None:
    checks = project.carrying_checks()[::-1]
    if not checks:
        return
    st.subheader("Carried labels")
    for check in (each for place, each in enumerate(checks) if place < _NEWEST or each.stopped):
        if check.stopped:
            widgets.notice(check.sentence(), "warning")
        else:
            widgets.text(check.sentence())
    widgets.caption(
        "A few go to judges unmarked. To match is to agree on whether the passage is relevant. "
        "Carried labels are not part of alpha."
    )
