"""New project: a name, a scale, and how the judging is shared out."""

from functools import partial

import streamlit as st

from annotation import draft_settings
from annotation.web import settings_form, widgets
from annotation.web.auth import session
from annotation.web.draft import FormDraft
from annotation.web.memory import once
from annotation.web.new_project import archive

session.require_lead()
st.title("New project")
defaults, draft = draft_settings("new"), FormDraft("new_project")
name = st.text_input("Name", max_chars=100, key=draft.key("Name", ""))
with st.container():
    scale = settings_form.choose_scale(draft)
guidelines = settings_form.guidelines(draft, "")
ask_evidence = settings_form.ask_evidence(draft, defaults.ask_evidence)
with st.container():
    team = settings_form.team(draft, defaults)
order = settings_form.order(draft, defaults.order)

if st.button("Create project", type="primary", key=session.key("new_project.create")):
    with widgets.errors():
        create = partial(
            session.workspace().create_project,
            order=order,
            guidelines=guidelines,
            ask_evidence=ask_evidence,
            **team,
        )
        session.adopt(once("new_project.last", name, lambda: create(name=name, scale=scale())))
        widgets.flash(f"Created {name.strip()}. Now bring in what is to be judged.")
        widgets.go("data")

archive.show()
