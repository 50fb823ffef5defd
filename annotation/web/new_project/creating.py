"""The button that makes a project, with what its files would bring."""

from functools import partial
from typing import Any

import streamlit as st

from annotation import ImportRequest
from annotation.web import widgets
from annotation.web.auth import session
from annotation.web.data import preview
from annotation.web.new_project import opening


def offer(request: ImportRequest, file_ids: list[str], choices: dict[str, Any]) -> None:
    scale, depth, seen = choices["scale"], choices["depth"], None
    with st.container():
        if request.inputs:
            look = partial(session.workspace().preview_import, request, scale=scale, depth=depth)
            version = file_ids, repr(request), scale.names, scale.relevant_from, depth
            if not (seen := preview.check(look, version)):
                return
    # The key names no project, so that a double click's second half still arrives once the new one is open.
    pressed = st.button("Create project", type="primary", key="new_project.create")
    with st.container(), widgets.errors():
        if pressed:
            _create(request, file_ids, choices)
    if seen:
        preview.show(seen, scale)


def _create(request: ImportRequest, file_ids: list[str], choices: dict[str, Any]) -> None:
    workspace, by = session.workspace(), session.visitor().name
    with widgets.progress_bar() as bar:
        create = partial(workspace.import_request, request, progress=bar, by=by)
        # For a double click's second half, the form may be blank, or suggest the next unused name.
        asked = file_ids or choices["name"] or None
        project = opening.add(
            asked, partial(create if request.inputs else workspace.create_project, **choices)
        )
    added = " ".join(project.imports()["summary"]) or "Now import the queries and passages to judge."
    widgets.flash(f"Created {project.name}. {added}")
    widgets.go("overview" if project.has_pairs() else "data")
