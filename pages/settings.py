"""How is this project judged?"""

from typing import Any

import streamlit as st

from annotation.web import address, scale_form, settings_form, widgets
from annotation.web.auth import session
from annotation.web.draft import FormDraft, kept
from annotation.web.settings import display, queue

project = session.lead_project()
now, draft = project.settings, FormDraft("settings")
st.title("Settings")
widgets.text("This project is archived, so it takes no labels." if now.archived else queue.in_words(now))
scale_form.show(now.scale)

view = address.views(["General", "Scale", "Judges", "Order", "Display"])
new: dict[str, Any] = {}
with kept("general", view == "General"):
    new["name"] = settings_form.name(draft, now.name)
    new["guidelines"] = settings_form.guidelines(draft, now.guidelines)
    new["archived"] = st.toggle(
        "Archived",
        now.archived,
        key=draft.key("Archived", now.archived),
        help="An archived project takes no more labels, and its qrels cannot change. Every label is kept.",
    )
with kept("scale", view == "Scale"):
    scale = scale_form.edit(draft, now.scale, project.has_labels())
with kept("judges", view == "Judges"):
    new |= queue.judges(draft, now, project.has_labels())
with kept("order", view == "Order"):
    new |= queue.order(draft, now)
with kept("display", view == "Display"):
    new |= display.choose(draft, project, now)

with st.bottom:
    draft.show_conflicts()
    with st.container(horizontal=True, vertical_alignment="center"), widgets.errors():
        if st.button("Save settings", type="primary", key=session.key("settings.save")):
            draft.check()
            saved = project.configure(seen=now, scale=scale(), **new)
            draft.saved()
            is_same = (saved.image_fields, saved.link_fields) == (now.image_fields, now.link_fields)
            said = [
                "Saved. Judges get the change within a few seconds.",
                *([] if is_same else project.host_notices()),
            ]
            widgets.flash(" ".join(said), "settings")
            st.rerun()
        widgets.flashed("settings")
        if draft.is_edited():
            widgets.caption("Not saved yet")
