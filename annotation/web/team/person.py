"""What a lead can change about one person on the team."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import pandas as pd
import streamlit as st

from annotation import OWNER, ROLES, Project
from annotation.web import address, site, widgets
from annotation.web.auth import session
from annotation.web.team import invitation

_HERE = "team.person"


class _PersonChange(NamedTuple):
    button: str
    apply: Callable[[], None]
    outcome: str
    takes_access: bool = False


def manage(project: Project, team: pd.DataFrame) -> None:
    name = address.select(
        "Manage a person", "person", team["judge"].tolist(), None, placeholder="Choose a person", width=320
    )
    if name is None:
        return
    who, key = session.visitor(), session.key(f"team.person.{name}")
    role, state, left_out, labels = team[team["judge"] == name][["role", "state", "left_out", "labels"]].iloc[
        0
    ]
    is_owner = name.casefold() == OWNER and state in ("runs the server", "judging now")
    changes = [] if is_owner else list(_access(project, name, role, state))
    if role != "viewer" or left_out or labels:
        changes.append(_counting(project, name, left_out))
    is_locked = False
    with st.container():
        if is_owner:
            widgets.text(f"{name} runs the server and leads every project, which cannot be changed here.")
        elif name.casefold() == who.name.casefold():
            is_locked = not st.checkbox("This is me, and I want to reduce my own access", key=f"{key}.sure")
    with st.container(horizontal=True):
        new_link = not is_owner and st.button("New link", key=f"{key}.link")
        # A key names the person and the change, so a click never does what someone else has made of the button.
        pressed = [
            each
            for each in changes
            if st.button(each.button, key=f"{key}.{each.button}", disabled=is_locked and each.takes_access)
        ]
    with st.container():
        widgets.flashed(_HERE)
    with widgets.errors():
        if new_link:
            invitation.show_link(name, project.invite(name, url=site.current().url))
        for change in pressed:
            change.apply()
            widgets.flash(f"{name} {change.outcome}", _HERE)
            st.rerun()
    widgets.caption(
        "None of these deletes a label. Labels that are left out do not count in agreement or the qrels."
    )


def _access(project: Project, name: str, role: str, state: str) -> Iterator[_PersonChange]:
    """Only the changes that would do something."""
    for other in ROLES:
        if other != role:
            yield _PersonChange(
                f"Make {other}", partial(project.set_role, name, other), f"is now a {other}.", True
            )
    if state in ("judging now", "signed in", "invited"):
        outcome = "is signed out of this project, and needs a new link."
        yield _PersonChange("Sign out everywhere", lambda: project.sign_out(name), outcome, True)
    if state != "removed":
        outcome = "is removed. Their labels stay, and a new link brings them back."
        yield _PersonChange("Remove", lambda: project.remove_judge(name), outcome, True)


def _counting(project: Project, name: str, left_out: bool) -> _PersonChange:
    if left_out:
        outcome = "is no longer left out. Their labels count again."
        return _PersonChange("Count labels again", lambda: project.leave_out(name, False), outcome)
    outcome = "is left out, and their pairs are back in the queue."
    return _PersonChange("Leave labels out", lambda: project.leave_out(name), outcome)
