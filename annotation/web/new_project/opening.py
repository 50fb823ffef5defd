"""Adds a project once, and opens it with the visitor as its lead."""

from collections.abc import Callable

from annotation import Project
from annotation.web.auth import session
from annotation.web.memory import once


def add(asked: object, make: Callable[[], Project]) -> Project:
    who, token, access = session.visitor(), session.token(), session.workspace().access

    def act() -> Project:
        # With no call to Streamlit in between, so that no click can stop the page and leave a project with no lead.
        project = make()
        if not who.owner:
            access.admit_as_lead(project.key, who.name, token)
        return project

    project = once("new_project.last", asked, act)
    session.choose(project.key)
    return project
