"""All runs on measures of the lead's choice, then one measure by tag and by query."""

import streamlit as st

from annotation import Project
from annotation.web import charts, widgets
from annotation.web.auth import session
from annotation.web.evaluate import controls, queries, segments


def show(project: Project, run: str, weighted: bool) -> None:
    st.header("All runs")
    offered = controls.measures(project)
    if not project.cut_alike(*controls.current_with(project, run)):
        offered.append(controls.ANSWERS)
    measures = st.multiselect(
        "Measures",
        offered,
        offered[:2],
        key=session.key("evaluate.measures"),
        accept_new_options=True,
        help=f"{controls.MEASURE_HELP} The charts and the list of queries follow the first.",
    )
    with widgets.errors():
        report = project.evaluate(measures, runs=controls.current_with(project, run), weighted=weighted)
        measure = report.measures[0]
        scores = report.scores
        fair = [
            name
            for name in report.study.runs
            if measure.family.reads_text or report.study.cut_alike(name, run)
        ]
        if len(shown := scores[(scores["measure"] == measure.name) & scores["run"].isin(fair)]) > 1:
            runs = shown.assign(run=shown["run"].map(report.study.marked))
            st.altair_chart(
                charts.intervals(runs, report.study.title(measure), ranked=not report.study.has_series)
            )
        st.caption("In brackets, the 95% interval: where the mean over all such queries is likely to lie.")
        if len(report.runs) < len(project.runs()):
            st.caption(
                "A series stands here for its newest runs and its baseline. The view Trend has all of them."
            )
        if not report.study.cut_alike():
            st.caption(
                "These runs are of different chunkings, and each is scored within its own corpus. "
                "Only Answers puts them in a fair order: see Compare runs."
            )
        if scores["score"].isna().any():
            st.caption(
                "A run whose top is not judged has no score yet. It has a range, from the least to the most that "
                "the missing labels could give on the queries that are begun. Its band in the chart also allows "
                "for these being only some queries."
            )
        if len({int(scored.queries.sum()) for scored in report.runs}) > 1:
            st.caption(
                "The runs were asked different queries. Compare runs uses those that two of them share."
            )
        controls.table(report.layout.scores(), report.layout.plain_scores(), "scores")
        if any(
            score.range not in (None, score.so_far) for each in report.runs for score in each.scores.values()
        ):
            st.caption("The labels that are still to come can move these scores:")
            st.dataframe(report.layout.ranges().frame(), hide_index=True)
        for reason in dict.fromkeys(reason for scored in report.runs for reason in scored.withheld.values()):
            st.caption(f"Withheld, because {reason}.")
        segments.scores(report, run)
        queries.show(project, report, [run])
