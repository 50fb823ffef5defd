"""Reading and editing the prompt."""

import streamlit as st

from annotation import DEFAULT_TEMPLATE, Project
from annotation.web import widgets
from annotation.web.auth import session
from annotation.web.draft import FormDraft


def show(project: Project) -> None:
    with st.expander("Read the prompt"):
        widgets.text("The prompt is built from the project's scale and guidelines.")
        st.code(project.prompt(), language=None, wrap_lines=True)
    template, draft = project.prompt_template(), FormDraft("prompt")
    with st.expander("Edit the prompt", key="prompt.editing"):
        widgets.text(
            "Any change makes a new version of the prompt. The labels of earlier versions are kept separately."
        )
        edited = st.text_area(
            "Template ({scale} and {guidelines} are filled in)",
            template,
            height=260,
            key=draft.key("Prompt", template),
        )
        with st.container(horizontal=True):
            saves = st.button("Save the prompt", key=session.key("prompt.save"))
            # It drops only the template that was on screen.
            key = session.key(f"prompt.reset.{hash(template)}")
            resets = st.button("Go back to the default", disabled=template == DEFAULT_TEMPLATE, key=key)
        draft.show_conflicts()
        with widgets.errors():
            if saves or resets:
                draft.check()
                project.set_prompt_template(edited if saves else None, seen=template)
                (draft.saved if saves else draft.discard)()
                widgets.flash("The prompt is saved.", "prompt")
                st.rerun()
        widgets.flashed("prompt")
