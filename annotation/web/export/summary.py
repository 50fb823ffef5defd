"""What an export holds, and how to use it."""

import streamlit as st

from annotation import ExportSummary, Project, decimals, span
from annotation.web import widgets
from annotation.wording import counted


def show(project: Project, summary: ExportSummary, *, is_snapshot: bool) -> None:
    contents, *others = summary.notes
    widgets.text(contents)
    if summary.caveats:
        widgets.notice("\n".join(summary.caveats), "warning")
    details = [note for note in others if note not in summary.caveats]
    widgets.folded("More about this file", [*details, "" if is_snapshot else _agreement(project)])
    if summary.usage:
        with st.expander("How to use it"):
            if "RUN." in summary.usage:
                widgets.caption(
                    "RUN is a run's file. Export the runs too, so that the other tool breaks ties as this app does."
                )
            st.code(summary.usage, language=None, wrap_lines=True)


def _agreement(project: Project) -> str:
    if (found := project.alpha()).alpha is None:
        return ""
    style = f"z.{decimals(found.interval)}f"
    interval = f" Its 95% interval is {span(found.interval, style)}." if found.interval else ""
    return (
        f"Publish the judges' agreement with it: Krippendorff's alpha ({found.level}) is {found.alpha:{style}} "
        f"on {counted(found.pairs, 'shared pair')}.{interval}"
    )
