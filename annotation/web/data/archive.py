"""A project's archive that was dropped on the Data page. It is a whole project, so it becomes a new one."""

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from annotation import File, archived_name
from annotation.web import widgets
from annotation.web.auth import session
from annotation.web.memory import remembered
from annotation.web.new_project import archive


def name_in(upload: UploadedFile) -> str | None:
    """The name of its project; None for any other file."""
    return remembered(
        f"data.file.{upload.file_id}.archive",
        None,
        lambda: archived_name(File(upload.name, upload.getvalue())),
    )


def offer(upload: UploadedFile, name: str) -> None:
    key, taken = f"data.file.{upload.file_id}", {entry.name for entry in session.workspace().entries()}
    free = next(each for each in (name, *(f"{name} {n + 2}" for n in range(len(taken)))) if each not in taken)
    with st.container(border=True):
        widgets.heading(upload.name, level=2)
        widgets.notice(
            f'This is an archive of the whole project "{name}", with its settings, judges and labels. '
            "It opens as a new project, and this one stays as it is."
        )
        row = st.container(horizontal=True, vertical_alignment="bottom")
        chosen = row.text_input("Name of the new project", free, width=360, key=f"{key}.project")
        if row.button("Open as a new project", type="primary", key=f"{key}.restore"):
            archive.restore(upload, chosen)
