"""An uploaded archive. It is a whole project, so it becomes a new one."""

from functools import partial

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from annotation import File, archived_name
from annotation.settings import MAX_NAME, unused_name
from annotation.web import widgets
from annotation.web.auth import session
from annotation.web.memory import remembered
from annotation.web.new_project import opening


def name_in(upload: UploadedFile) -> str | None:
    """The name of its project; None for any other file."""
    return remembered(
        f"data.file.{upload.file_id}.archive",
        None,
        lambda: archived_name(File(upload.name, upload.getvalue())),
    )


def unused_project_name(wanted: str) -> str:
    return unused_name(wanted, {entry.name for entry in session.workspace().entries()})


def offer(upload: UploadedFile, name: str) -> None:
    key = f"data.file.{upload.file_id}"
    with st.container(border=True):
        widgets.heading(upload.name, level=2)
        widgets.notice(
            f'This is an archive of the whole project "{name}", with its settings, judges and labels. '
            "It opens as a new project, and changes no other."
        )
        row = st.container(horizontal=True, vertical_alignment="bottom")
        chosen = row.text_input(
            "Name of the new project", unused_project_name(name), MAX_NAME, width=360, key=f"{key}.project"
        )
        if row.button("Open as a new project", type="primary", key=f"{key}.restore"):
            _restore(upload, chosen)


def _restore(upload: UploadedFile, name: str) -> None:
    with widgets.errors(), st.spinner("Importing"):
        file = File(upload.name, upload.getvalue())
        restore = partial(session.workspace().import_archive, file, name.strip() or None)
        project = opening.add((upload.file_id, name), restore)
        done = f'Imported the project "{project.name}". Its judges need new invitations.'
        widgets.flash(" ".join([done, *project.host_notices()]))
        widgets.go("overview")
