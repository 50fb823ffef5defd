"""A new project's name and scale, which follow its files until they are edited."""

import os
from collections.abc import Sequence

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from annotation import File, Scale
from annotation.web import scale_form, widgets
from annotation.web.data import archive
from annotation.web.draft import FormDraft

_SHORTEST = 3


def name(uploads: Sequence[UploadedFile]) -> str:
    """What the files' names begin with, or else the first one's name."""
    stems = [File(upload.name, b"").stem for upload in uploads]
    if not stems:
        return ""
    shared = os.path.commonprefix(stems).rstrip(" ._-")  # noqa: RUF071 - these are not paths
    return archive.unused_project_name(shared if len(shared) >= _SHORTEST else stems[0])


def scale(draft: FormDraft, fitting: Scale, is_from_files: bool) -> Scale | None:
    """None while what is typed is not a scale."""
    summary = st.container(gap="xxsmall")
    with st.expander("Edit the scale"):
        typed = scale_form.edit(draft, fitting)
        with widgets.errors():
            chosen = typed()
            with summary:
                origin = "Scale, to fit your labels" if is_from_files and chosen == fitting else "Scale"
                widgets.caption(f"{origin} (✓ counts as relevant)")
                scale_form.show(chosen)
            return chosen
    with summary:
        widgets.notice("Complete the scale below before you create the project.", "warning")
    return None
