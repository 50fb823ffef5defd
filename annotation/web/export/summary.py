"""What an export holds, and how to use it."""

import streamlit as st

from annotation import ExportSummary, Project, span
from annotation.web import widgets
from annotation.wording import counted


def show(project: Project, summary: ExportSummary, *, is_snapshot: bool) -> None:
    st.header("What it holds")
    widgets.text("\n".join(summary.notes))
    if not is_snapshot and (found := project.alpha()).alpha is not None:
        widgets.text(
            f"To publish with it: Krippendorff's alpha ({found.level}) is {found.alpha:z.4f} "
            f"on {counted(found.pairs, 'shared pair')}; 95% interval: {span(found.interval, 'z.2f', '–')}."
        )
    if summary.usage:
        st.header("To use it")
        if "RUN." in summary.usage:
            st.caption(
                "RUN is a run's file. Export the runs too, so that the other tool breaks ties as the app does."
            )
        st.code(summary.usage, language=None, wrap_lines=True)
