"""New project: from files in one step, from an archive, or empty."""

import streamlit as st

from annotation import draft_settings
from annotation.scale import Scale
from annotation.web import settings_form
from annotation.web.auth import session
from annotation.web.data import examples, upload
from annotation.web.draft import FormDraft
from annotation.web.new_project import creating, suggested

session.require_lead()
st.title("New project")
uploads, has_archive = upload.ask("Drop your files here, or start with an empty project", "new_project.files")
if has_archive and not uploads:
    st.stop()

defaults, draft = draft_settings("new"), FormDraft("new_project")
form, outcome = st.container(), st.container()  # Above the files, of which there may be dozens.
files = upload.Files(uploads, defaults.scale)
fitting = Scale.fitting(files.label_values)

with form:
    choices: dict[str, object] = {"name": settings_form.name(draft, suggested.name(uploads))}
    scale = suggested.scale(draft, fitting, is_from_files=bool(files.label_values))
    with st.expander("More settings"):
        choices["guidelines"] = settings_form.guidelines(draft, defaults.guidelines)
        choices |= settings_form.team(draft, defaults)
        choices["order"] = settings_form.order(draft, defaults.order)
        choices["ask_evidence"] = settings_form.ask_evidence(draft, defaults.ask_evidence)
        with st.container(horizontal=True, vertical_alignment="bottom"):
            choices["depth"], only_named = upload.pooling(files.kinds, defaults.depth)

request = files.request(scale or fitting, outcome, only_named=only_named)
with outcome:
    if scale and request:
        creating.offer(request, files.ids, choices | {"scale": scale})
if not uploads:
    examples.show()
