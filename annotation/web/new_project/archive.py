"""Adds a project from an uploaded archive."""

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from annotation import File
from annotation.web import widgets
from annotation.web.auth import session
from annotation.web.memory import once


def show() -> None:
    with st.expander("Or import a project from an archive"), st.form("import archive", border=False):
        upload = st.file_uploader("Archive", type="zip", key=session.key("archive.file"))
        name = st.text_input(
            "Name of the new project",
            placeholder="The name that it had",
            width=360,
            key=session.key("archive.name"),
        )
        submitted = st.form_submit_button("Import", key="archive.import")
    if submitted and upload:
        restore(upload, name)
    elif submitted:
        widgets.notice("Choose an archive first.", "warning")


def restore(upload: UploadedFile, name: str) -> None:
    """Adds the project and opens it."""
    with widgets.errors(), st.spinner("Importing"):
        file = File(upload.name, upload.getvalue())
        project = once(
            "archive.last",
            (upload.file_id, name),
            lambda: session.workspace().import_archive(file, name.strip() or None),
        )
        session.adopt(project)
        done = f'Imported the project "{project.name}". Its judges need new invitations.'
        widgets.flash(" ".join([done, *project.host_notices()]))
        widgets.go("overview")
