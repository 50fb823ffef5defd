"""Work that waits for an absent judge, and handing it on."""

import pandas as pd
import streamlit as st

from annotation import Project
from annotation.web import widgets
from annotation.web.auth import session
from annotation.web.team import assigning
from annotation.wording import counted, listed

_HANDING_ON = (
    "Moves all of their assignments, and the queries that they have left unfinished. Their labels stay."
)


def show(project: Project, team: pd.DataFrame) -> None:
    work = project.waiting_work()
    if work.empty or project.settings.archived:
        return
    st.header("Work that waits")
    short = work[work["judge"].isna()]
    if len(short):
        widgets.notice(
            f"Too few judges are assigned for {_amount(short)}: {listed(short['query_id'].tolist())}. "
            "Assign one more judge below.",
            "warning",
        )
    for name, theirs in work.groupby("judge", sort=False):
        _for_one(project, str(name), theirs, team)


def _amount(work: pd.DataFrame) -> str:
    return f"{counted(int(work['pairs'].sum()), 'pair')} in {counted(len(work), 'query')}"


def _for_one(project: Project, name: str, work: pd.DataFrame, team: pd.DataFrame) -> None:
    key = session.key(f"team.waiting.{name}")
    with st.container(border=True, key=key):
        widgets.text(f"Waiting for {name}: {_amount(work)}.")
        widgets.caption(f"{_whereabouts(name, team)} Queries: {listed(work['query_id'].tolist())}.")
        with st.container(horizontal=True, vertical_alignment="bottom"):
            heir = st.selectbox(
                "Who takes over",
                [each for each in assigning.able(team) if each != name],
                index=None,
                placeholder="The rest of the team",
                width=320,
                key=f"{key}.to",
            )
            pressed = st.button("Hand on", help=_HANDING_ON, key=f"{key}.hand_on")
        if pressed:
            assigning.change(lambda: project.hand_on(name, heir), "top")


def _whereabouts(name: str, team: pd.DataFrame) -> str:
    person = team[team["judge"] == name]
    if person.empty:  # They joined while the page was being drawn.
        return ""
    state, left_out, last = person[["state", "left_out", "last_label_at"]].iloc[0]
    label = "No label yet." if pd.isna(last) else f"Last label: {last:%Y-%m-%d %H:%M} UTC."
    return f"{'Left out' if left_out else state.capitalize()}. {label}"
