"""The Overview's figures and charts."""

from typing import TYPE_CHECKING

import streamlit as st

from annotation import Project, Status
from annotation.web import widgets
from annotation.wording import counted

if TYPE_CHECKING:
    from annotation import WorkToGo

_MOST_JUDGES = 15


def figures(status: Status, to_go: "WorkToGo | None", in_rounds: bool) -> None:
    """An order that asks `in_rounds` will need more labels than its queue holds."""
    share = status.finished_pairs / max(status.pairs, 1)
    pool = f"{counted(status.pairs, 'pair')} judged, across {counted(status.queries, 'query')}"
    state = "have had only some of their judges" if status.stopped else "wait for more judges"
    waiting = f" Another {status.begun_pairs:,} {state}." if status.begun_pairs else ""
    widgets.text(f"{status.finished_pairs:,} of {pool}.{waiting}")
    st.progress(min(share, 1.0))
    left = "Labels in the queue" if in_rounds and status.labels_needed and not to_go else "Labels to go"
    shown = {
        "Labels given": status.judgments,
        left: status.labels_needed,
        "Judges": status.judges,
        "To review": status.to_review,
        "Runs": status.runs,
    }
    with st.container(horizontal=True):
        for label, value in shown.items():
            st.metric(label, f"about {to_go.labels:,}" if to_go and label == left else f"{value:,}")


def next_steps(project: Project, settled: bool) -> None:
    st.header("What to do next")
    for step in project.next_steps(settled=settled):
        sentence, way = st.columns([4, 1], vertical_alignment="center")
        with sentence:
            widgets.text(step.sentence)
        with way:
            widgets.link(step.page, step.page.capitalize())


def charts(project: Project) -> None:
    import altair as alt

    team, growth = project.team(), project.labels_over_time()
    team = team[team["labels"] > 0].nlargest(_MOST_JUDGES, "labels")
    left, right = st.columns(2, gap="large")
    left.header("Labels by judge")
    by_judge = alt.Chart(team[["judge", "labels", "seconds"]]).mark_bar()
    left.altair_chart(
        by_judge.encode(
            alt.X("labels:Q", title=None, axis=alt.Axis(tickCount=4, tickMinStep=1)),
            alt.Y("judge:N", title=None, sort=None, axis=alt.Axis(labelLimit=180)),
            tooltip=["judge:N", "labels:Q", alt.Tooltip("seconds:Q", title="seconds a label")],
        ).properties(height=alt.Step(32))
    )
    if len(growth) > 2:
        right.header("Labels over time")
        over_time = alt.Chart(growth, height=200).mark_line(interpolate="step-after")
        right.altair_chart(
            over_time.encode(
                alt.X("time:T", title=None, axis=alt.Axis(format="%-d %b %H:%M", tickCount=4)),
                alt.Y("labels:Q", title=None),
            )
        )
