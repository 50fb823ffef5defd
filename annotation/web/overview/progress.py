"""The Overview's next step, and how far the judging has come."""

from typing import TYPE_CHECKING

import streamlit as st

from annotation import Project, Status, Step
from annotation.web import address, widgets
from annotation.web.auth import session
from annotation.web.overview.heading import question
from annotation.wording import counted

if TYPE_CHECKING:
    from annotation import AgreementReport, Estimate

_MOST_JUDGES = 15


def next_step(project: Project, estimate: "Estimate | None", agreement: "AgreementReport | None") -> None:
    if not (steps := project.next_steps(estimate=estimate, agreement=agreement)):
        return
    first = steps[0]
    question("What to do next", first.page, f"Go to {first.page.capitalize()}", **_view(first))
    widgets.notice(first.sentence)
    if steps[1:]:
        with st.expander("After that"):
            for step in steps[1:]:
                _step(step)


def show(project: Project, status: Status) -> None:
    if not status.pairs:
        return
    with st.container(gap="xsmall"):
        waiting = f" Some of the judges' labels are missing for {counted(status.begun_pairs, 'pair')}."
        pool = f"{counted(status.pairs, 'pair')} judged, across {counted(status.queries, 'query')}"
        widgets.caption(f"{status.finished_pairs:,} of {pool}.{waiting * bool(status.begun_pairs)}")
        st.progress(min(status.finished_pairs / status.pairs, 1.0))
    if session.may_change() and status.judgments:
        with widgets.fold("Progress by judge and over time") as is_open:
            if is_open:
                _figures(status)
                _charts(project)


def _step(step: Step) -> None:
    sentence, way = st.columns([4, 1], vertical_alignment="center")
    with sentence:
        widgets.text(step.sentence)
    with way:
        widgets.link(step.page, step.page.capitalize(), **_view(step))


def _view(step: Step) -> dict[str, str]:
    return {"view": address.slug(step.view)} if step.view else {}


def _figures(status: Status) -> None:
    shown = {
        "Labels given": status.judgments,
        "Labels in the queue": status.labels_needed,
        "Judges": status.judges,
        "To review": status.to_review,
        "Runs": status.runs,
    }
    with st.container(horizontal=True):
        for label, value in shown.items():
            st.metric(label, f"{value:,}")


def _charts(project: Project) -> None:
    import altair as alt

    team, growth = project.team(), project.labels_over_time()
    team = team[team["labels"] > 0].nlargest(_MOST_JUDGES, "labels")
    left, right = st.columns(2, gap="large")
    left.header("Labels by judge")
    by_judge = alt.Chart(team[["judge", "labels", "seconds"]]).mark_bar()
    left.altair_chart(
        by_judge.encode(
            alt.X("labels:Q", title=None, axis=alt.Axis(tickCount=4, tickMinStep=1)),
            alt.Y("judge:N", title=None, sort=None, axis=alt.Axis(labelLimit=130)),
            tooltip=["judge:N", "labels:Q", alt.Tooltip("seconds:Q", title="seconds per label")],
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
