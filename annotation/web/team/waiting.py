"""Work that waits for an absent judge, and giving it to others."""

from collections.abc import Mapping

import pandas as pd
import streamlit as st

from annotation import Project
from annotation.web import address, markup, widgets
from annotation.web.auth import session
from annotation.web.team import assigning
from annotation.wording import counted, listed

_REASSIGNING = (
    "This moves all of their assignments, and the queries that they have not finished. Their labels stay."
)


def find(project: Project) -> pd.DataFrame:
    work = project.waiting_work()
    return work.head(0) if project.settings.archived else work


def mention(work: pd.DataFrame) -> None:
    if len(work) and address.get("view") != "assignments":
        queries = counted(work["query_id"].nunique(), "query")
        link = markup.link("See the assignments", address.href(view="assignments", person=None))
        markup.line(f"{queries} cannot be finished until a judge returns or you assign another.", link)


def show(project: Project, work: pd.DataFrame, team: pd.DataFrame) -> None:
    texts = project.query_texts()
    short = work[work["judge"].isna()]
    if len(short):
        widgets.notice(
            f"Too few judges are assigned for {_amount(short)}: {_queries(short, texts)}. "
            "Assign one more judge below.",
            "warning",
        )
    for name, theirs in work.groupby("judge", sort=False):
        _for_one(project, str(name), theirs, team, texts)


def _amount(work: pd.DataFrame) -> str:
    return f"{counted(int(work['pairs'].sum()), 'pair')} in {counted(len(work), 'query')}"


def _queries(work: pd.DataFrame, texts: Mapping[str, str | None]) -> str:
    return listed([assigning.title(query_id, texts) for query_id in work["query_id"]], most=3)


def _for_one(
    project: Project, name: str, work: pd.DataFrame, team: pd.DataFrame, texts: Mapping[str, str | None]
) -> None:
    key = session.key(f"team.waiting.{name}")
    with st.container(border=True, key=key):
        widgets.text(f"Waiting for {name}: {_amount(work)}.")
        widgets.caption(f"{_whereabouts(name, team)} Queries: {_queries(work, texts)}.")
        with st.container(horizontal=True, vertical_alignment="bottom"):
            heir = st.selectbox(
                "Who takes over",
                [each for each in assigning.able(team) if each != name],
                index=None,
                placeholder="The rest of the team",
                width=320,
                key=f"{key}.to",
            )
            pressed = st.button("Reassign", help=_REASSIGNING, key=f"{key}.hand_on")
        if pressed:
            assigning.change(lambda: project.hand_on(name, heir))


def _whereabouts(name: str, team: pd.DataFrame) -> str:
    person = team[team["judge"] == name]
    if person.empty:  # They joined while the page was being drawn.
        return ""
    state, left_out, last = person[["state", "left_out", "last_label_at"]].iloc[0]
    label = "No label yet." if pd.isna(last) else f"Last label: {last:%Y-%m-%d %H:%M} UTC."
    return f"{'Left out' if left_out else state.capitalize()}. {label}"
