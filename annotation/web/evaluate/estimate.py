"""The Evaluate page's view of what the fully judged pool would give."""

from typing import TYPE_CHECKING

import streamlit as st

from annotation import Project
from annotation.web import charts, markup, verdicts, widgets
from annotation.web.evaluate import controls

if TYPE_CHECKING:
    from annotation import Estimate


def show(project: Project) -> None:
    with widgets.errors():
        with st.spinner("Estimating…"):
            found = project.estimate()
        verdicts.of_estimate(found)
        if found.to_go:
            widgets.text(found.to_go.sentence())
        verdicts.go_on_or_stop(project, found)
        if found.has_intervals:
            _scores(project, found)
            _differences(found)
            _history(project)
        else:
            markup.line("Runs:", *map(controls.run_link, found.scores["run"]))
        widgets.caption(found.basis())
        widgets.folded("Notes on this estimate", [*[found.reading()] * found.has_intervals, *found.notes])


def _scores(project: Project, found: "Estimate") -> None:
    shown = found.scores.head(charts.MOST_ROWS).rename(columns={"estimate": "score"})
    st.header("Scores" if found.exact else "Expected scores with all pairs judged")
    if shown["low"].notna().any() and not found.exact:
        st.altair_chart(charts.intervals_by_date(project, shown, found.title))
    table = found.tables()[0]
    markup.table(table.header, [[controls.run_link(run), *rest] for run, *rest in table.rows], label="Runs")


def _differences(found: "Estimate") -> None:
    if len(found.scores) < 2:
        return
    with st.expander("How far the leader is ahead"):
        gaps = found.differences.head(min(len(found.scores) - 1, charts.MOST_ROWS))
        if gaps["estimate"].notna().all():
            gaps = gaps.assign(
                run=gaps["other"], score=gaps["estimate"], low=gaps["queries_low"], high=gaps["queries_high"]
            )
            st.altair_chart(charts.intervals(gaps, f"Lead in {found.title}", around_zero=True))
            widgets.caption("Each line is the 95% interval for similar queries.")
        st.dataframe(found.tables()[1].frame(), hide_index=True)


def _history(project: Project) -> None:
    with widgets.fold("How the estimate has changed") as is_open:
        if not is_open:
            return
        with st.spinner("Estimating…"):
            history = project.estimate_history()
        if len(history) < 2:
            widgets.text("There are too few labels for an earlier estimate.")
            return
        st.altair_chart(charts.narrowing(history))
        widgets.caption("Each band is a 95% interval for these queries. It closes as their pairs are judged.")
