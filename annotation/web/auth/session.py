"""Who is looking at a page, and at which project. Checked against the database on every run."""

from typing import NoReturn

import streamlit as st

from annotation import Project, ProjectEntry, Visitor, Workspace
from annotation.web import site

_CHOSEN = "session.project"


def workspace() -> Workspace:
    return site.current().workspace


def token() -> str:
    return st.context.cookies.get(site.current().cookie, "")


def visitor() -> Visitor:
    """Stops the page if nobody is signed in."""
    found = workspace().access.visitor(token())
    if found is None:
        st.warning("You are signed out. Ask your project's lead for a new link.")
        st.stop()
    return found


def reachable(who: Visitor) -> dict[int, ProjectEntry]:
    """The visitor's projects by their keys, oldest first."""
    return {entry.key: entry for entry in workspace().entries() if who.role(entry.key)}


def chosen(who: Visitor) -> int | None:
    """The key of the project that is open: the one in the address, else the last that was, else the newest."""
    entries, last = reachable(who), st.session_state.get(_CHOSEN)
    newest = [key for key in reversed([*entries, *who.roles]) if not entries[key].archived]
    for key in (addressed(entries), last, *newest, *entries):
        if key is not None and key in entries:
            if last not in (None, key):
                st.session_state.clear()
            st.session_state[_CHOSEN] = key
            return int(key)
    return None


def address_of(entry: ProjectEntry) -> str:
    """`3-shop`. The key finds the project after it is renamed, and the name is for whoever reads the link."""
    return f"{entry.key}-{entry.name}"


def addressed(entries: dict[int, ProjectEntry]) -> int | None:
    """Which of these the address names, as `address_of` does or by its name alone."""
    asked = st.query_params.get("project", "")
    by_name = (key for key, entry in entries.items() if entry.name == asked)
    by_key = (key for key in entries if asked.startswith(f"{key}-"))
    return next(by_name, None) or next(by_key, None)


def choose(project_key: int) -> None:
    """Opens another project, and forgets what was typed or uploaded for the last."""
    st.session_state.clear()
    st.session_state[_CHOSEN] = project_key
    st.query_params.from_dict({"project": address_of(reachable(visitor())[project_key])})


def key(name: str) -> str:
    """A widget's key in the open project. A browser would carry what was typed under a plain one into the next."""
    return f"{name}@{st.session_state.get(_CHOSEN)}"


def project(role: str = "judge") -> Project:
    """The open project. Stops the page unless the visitor has this role in it, or leads it."""
    who = visitor()
    project_key = chosen(who)
    if project_key is None or who.role(project_key) not in (role, "lead"):
        _refuse("judges and leads" if role == "judge" else "leads")
    return workspace().project_by_key(project_key)


def lead_project() -> Project:
    return project("lead")


def may_change() -> bool:
    """Whether the visitor leads the open project. A page that viewers reach asks before it offers any change."""
    who = visitor()
    project_key = chosen(who)
    return project_key is not None and who.role(project_key) == "lead"


def require_lead() -> None:
    """Stops the page unless the visitor leads some project."""
    if not visitor().leads:
        _refuse()


def _refuse(people: str = "leads") -> NoReturn:
    st.warning(f"This page is for a project's {people}.")
    st.stop()
