"""Between which grades, and on which queries, do the judges disagree?"""

import streamlit as st

from annotation import AgreementReport, Project
from annotation.web import widgets
from annotation.web.agreement import charts, examples
from annotation.web.review import pair_list
from annotation.wording import quoted

_MOST_ROWS = 200


def by_grade(project: Project) -> None:
    report = project.agreement(score_runs=False)
    if not _introduce(report, "grades"):
        return
    st.altair_chart(charts.boundaries_chart(report))
    widgets.caption(
        "Each bar is alpha with the scale cut in two at that boundary. The shortest is the least clear."
    )
    weakest_first = sorted(report.boundaries, key=lambda each: 1 if each.alpha is None else each.alpha)
    options = {f"{each.lower} | {each.upper}": each.examples for each in weakest_first}
    examples.choose(project, "Pairs with labels on both sides of", "boundary", options)


def by_query(project: Project) -> None:
    report = project.agreement(score_runs=False)
    if not _introduce(report, "queries"):
        return
    titles = pair_list.query_titles(project)
    options = {each.query_id: each.examples for each in report.by_query[:_MOST_ROWS]}
    with st.container():
        examples.choose(
            project, "Disagreements on", "query", options, lambda query_id: titles.get(query_id, query_id)
        )
    rows, texts = report.layout.queries(_MOST_ROWS).frame(), project.query_texts()
    st.dataframe(
        rows.assign(Query=[texts.get(query_id) or query_id for query_id in rows["Id"]]),
        hide_index=True,
        column_config={"Query": st.column_config.TextColumn(width=320)},
    )
    widgets.caption("The worst queries come first. They may need a description of what the user wants.")


def _introduce(report: AgreementReport, topic: str) -> bool:
    """Shows the findings on this topic. Returns whether there are figures to go with them."""
    with st.container():
        if not report.by_query:
            widgets.notice("This view needs pairs that two judges have labelled.")
        for sentence in report.findings.problems:
            if sentence.topic == topic:
                widgets.notice(sentence)
        if report.set_aside:
            widgets.caption(f"These figures leave out flagged judges: {quoted(report.set_aside, 5)}.")
    return bool(report.by_query)
