"""The sidebar: the pages that the visitor may open, and the choice of project."""

from urllib.parse import urlsplit

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from annotation import Visitor
from annotation.errors import AnnotationError
from annotation.web import widgets
from annotation.web.auth import session

# The file in pages/, the title, the icon.
_JUDGE = ("judge", "Judge", "keyboard")
_NEW = ("new_project", "New project", "add")
_OVERVIEW = ("overview", "Overview", "home")
_EVALUATE = ("evaluate", "Evaluate", "leaderboard")
_FOR_LEADS = {
    "": [_OVERVIEW, _JUDGE],
    "Labels": [("agreement", "Agreement", "handshake"), ("review", "Review", "gavel")],
    "Results": [_EVALUATE, ("export", "Export", "download")],
    "Project": [
        ("data", "Data", "upload_file"),
        ("assist", "Assistant", "smart_toy"),
        ("team", "Team", "group"),
        ("settings", "Settings", "settings"),
        _NEW,
    ],
}
_FOR_ROLE = {
    "lead": _FOR_LEADS,
    "judge": {"": [_JUDGE]},
    "viewer": {"": [_OVERVIEW, _EVALUATE]},
    None: {"": [_NEW]},
}


def choose_page() -> StreamlitPage:
    who = session.visitor()
    project_key = session.chosen(who)
    role = who.role(project_key) if project_key else None
    groups = _FOR_ROLE[role]
    if role == "judge" and len(session.reachable(who)) == 1:  # It would offer them no choice.
        st.set_page_config(initial_sidebar_state="collapsed")
    pages = {
        group: [
            st.Page(f"pages/{file}.py", title=title, icon=f":material/{icon}:")
            for file, title, icon in listed
        ]
        for group, listed in groups.items()
    }
    page = st.navigation(pages, expanded=True)
    is_out_of_reach = "project" in st.query_params and not session.addressed(session.reachable(who))
    if is_out_of_reach:
        st.query_params.clear()
    with st.sidebar:
        if project_key is not None:
            _project_picker(who, project_key)
        widgets.signed_in_as(who.name)
        if who.sees_results:
            widgets.watch_from_browser(project_key, role)
    widgets.begin_page()
    with st.empty():
        if is_out_of_reach:
            widgets.notice(
                "That link is to a project that you are not part of. This is another one.", "warning"
            )
        elif project_key is not None and (title := _closed_page(groups)):
            widgets.notice(f"That link is to the page {title}, which a {role} cannot open.")
    return page


def _closed_page(groups: dict[str, list[tuple[str, str, str]]]) -> str | None:
    """The title of the page that the address names, if it is not in these groups. Streamlit shows their first."""
    asked = urlsplit(st.context.url or "").path.strip("/")
    every, own = ({page for listed in each.values() for page in listed} for each in (_FOR_LEADS, groups))
    return next((title for file, title, _ in every - own if file == asked), None)


def explain(error: Exception) -> bool:
    """Shows an error that a user can act on in place of Streamlit's box."""
    if isinstance(error, AnnotationError):
        widgets.notice(error.message, "error")
    return isinstance(error, AnnotationError)


def _project_picker(who: Visitor, project_key: int) -> None:
    entries = session.reachable(who)
    titles = {key: entry.name + " (archived)" * entry.archived for key, entry in entries.items()}
    # The browser knows its choice by the title. The callback still gets a pick that was made under the last key.
    key = session.key(f"sidebar.project.{titles[project_key]}")
    picked = st.selectbox(
        "Project",
        list(titles),
        index=list(titles).index(project_key),
        format_func=titles.__getitem__,
        key=key,
        on_change=lambda: session.choose(st.session_state[key]),
    )
    if picked != project_key:  # After a restart there is no callback yet.
        session.choose(picked)
        st.rerun()
    # A reload or a link then comes back to it, whatever is added or renamed.
    is_named = st.query_params.get("project", "").startswith(f"{project_key}-")
    if (len(entries) > 1 or who.sees_results) and not is_named:
        st.query_params["project"] = session.address_of(entries[project_key])
