"""The Evaluate page's view of what the fully judged pool would give."""

from typing import TYPE_CHECKING

import streamlit as st

from annotation import Project
from annotation.web import charts, estimate_verdict, widgets

if TYPE_CHECKING:
    from annotation import Estimate


def show(project: Project) -> None:
    with widgets.errors():
        with st.spinner("Estimating…"):
            found = project.estimate()
        estimate_verdict.show(project, found)
        if found.has_intervals:
            _charts(project, found)
            for table in found.tables():
                st.dataframe(table.frame(), hide_index=True)
            widgets.caption(found.reading())
        for note in found.notes:
            widgets.caption(note)


def _charts(project: Project, found: "Estimate") -> None:
    shown = found.scores.head(charts.MOST_ROWS).rename(columns={"estimate": "score"})
    st.header("Scores on the fully judged pool")
    st.altair_chart(
        charts.intervals_by_date(project, shown, f"{found.title}; 95% interval for the unjudged pairs")
    )
    if len(shown) > 1 and shown["score"].notna().all():
        gaps = found.differences.head(len(shown) - 1)
        gaps = gaps.assign(
            run=gaps["other"], score=gaps["estimate"], low=gaps["queries_low"], high=gaps["queries_high"]
        )
        widgets.heading(f"How far {shown['run'][0]} is ahead")
        title = f"Lead in {found.title}; 95% interval for the unjudged pairs and for other queries"
        st.altair_chart(charts.intervals(gaps, title, around_zero=True))
