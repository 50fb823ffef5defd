"""The settings for what judges see of a pair."""

from typing import Any

import streamlit as st

from annotation import Project, Settings
from annotation.web import settings_form, widgets
from annotation.web.draft import FormDraft
from annotation.web.memory import remembered

_SWITCHES = {
    "highlight": ("Mark the query's words in the passage", None),
    "markdown": (
        "Show passages as Markdown",
        "This includes tables and code. Nothing is loaded or run, and HTML stays as typed.",
    ),
    "show_history": (
        "Show a conversation's earlier turns with the query",
        "They come from a column that was imported as earlier turns.",
    ),
    "show_reference": (
        "Show the reference answer with the query",
        "It comes from a column that was imported as the reference answer.",
    ),
}


def choose(draft: FormDraft, project: Project, now: Settings) -> dict[str, Any]:
    new: dict[str, Any] = {
        name: st.toggle(label, getattr(now, name), key=draft.key(label, getattr(now, name)), help=about)
        for name, (label, about) in _SWITCHES.items()
    }
    new["ask_evidence"] = settings_form.ask_evidence(draft, now.ask_evidence)
    offered = list(dict.fromkeys([*project.address_fields(), *now.image_fields, *now.link_fields]))
    with st.container():
        if not offered:
            return new
        row = st.container(horizontal=True)
        for name, label in (("image_fields", "Show as the image"), ("link_fields", "Show as the link")):
            key = draft.key(label, list(getattr(now, name)))
            new[name] = row.multiselect(
                label,
                offered,
                getattr(now, name),
                key=key,
                placeholder="No field",
                select_all=False,
                width=320,
            )
        chosen = new["image_fields"], new["link_fields"]
        version = project.version(labels=False), repr(chosen)
        if notices := remembered("settings.hosts", version, lambda: project.host_notices(*chosen)):
            widgets.notice(" ".join(notices), "warning")
    return new
