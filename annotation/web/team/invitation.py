"""Inviting someone, and showing their link."""

import streamlit as st

from annotation import ROLES, Project
from annotation.settings import MAX_NAME
from annotation.web import site, widgets
from annotation.web.auth import session
from annotation.web.memory import once


def show(project: Project) -> None:
    with st.form("invite", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input(
            "Invite someone", placeholder="Their name", max_chars=MAX_NAME, key=session.key("team.name")
        )
        role = st.selectbox(
            "Role",
            ROLES,
            width=140,
            help="A judge sees only the pairs and their own history. A lead sees every page. "
            "A viewer sees results and can change nothing.",
            key=session.key("team.role"),
        )
        invited = st.form_submit_button("Make a link", type="primary", key="team.invite")
    with st.container(), widgets.errors():
        if invited:
            link = once(
                "team.link",
                (project.key, name, role),
                lambda: project.invite(name, role, site.current().url, new=True),
            )
            show_link(name.strip(), link)


def show_link(name: str, link: str) -> None:
    widgets.notice(f"Send this link to {name}. It works once, within 7 days.", "success")
    st.code(link, language=None, wrap_lines=True)
    if site.current().is_private:
        widgets.caption(
            "The link works only on this computer. For a team, serve the app with --host and --url."
        )
