"""The fields that add a query, or edit one."""

from collections.abc import Mapping
from functools import partial

import streamlit as st

from annotation import Project, parse_tags
from annotation.web import address, widgets
from annotation.web.auth import session
from annotation.web.draft import FormDraft
from annotation.web.memory import once

_DESCRIPTION = "Description: what the searcher wants. Judges see it."
_TAGS = "Tags: one name=value per line"
_WEIGHT = "Weight: how much the query counts in a mean, such as how often it is asked"
_HOLD = {
    "Yes. It is the same question, for example with a typo corrected.": True,
    "No. Its pairs must be judged again. The trace keeps the old labels.": False,
}


def add(project: Project) -> None:
    added = session.key("data.query.added")
    form = session.key(f"data.query.new.{st.session_state.get(added, 0)}")
    with st.expander("Add a query", key=session.key("data.query.adding")), st.form(form, border=False):
        text = st.text_input("New query", key=f"{form}.text")
        query_id = st.text_input("Its id", placeholder="Made from the text", key=f"{form}.id").strip()
        description = st.text_area(_DESCRIPTION, height=68, key=f"{form}.description")
        tags = st.text_area(_TAGS, height=68, key=f"{form}.tags")
        weight = st.text_input(_WEIGHT, key=f"{form}.weight")
        with widgets.errors():
            if st.form_submit_button("Add the query", type="primary", key=f"{form}.save"):
                given = {"query_id": query_id or None, "description": description, "weight": weight}
                act = partial(project.add_query, text, tags=parse_tags(tags.splitlines()), **given)
                query = once(f"{added}.once", (form, text, given, tags), act)
                st.session_state[added] = st.session_state.get(added, 0) + 1
                widgets.flash(
                    f'Added query "{query.query_id}". It gets pairs from the next run that has it, '
                    "or under Find a passage.",
                    "data.added",
                )
                st.rerun()
    with st.container():
        widgets.flashed("data.added")


def edit_button(query_id: str, disabled: bool) -> None:
    key = session.key(f"data.query.edit.{query_id!r}")
    st.button("Edit", disabled=disabled, on_click=partial(address.put, query=query_id), key=key)


def edit(project: Project, query_id: str) -> None:
    """Shows the fields, if the address names this query."""
    name = f"data.query.{query_id.encode().hex()}"
    if query_id != address.get("query"):
        return
    query, draft = project.query(query_id), FormDraft(name)
    stored = {"Text": query.text or "", "Description": query.description or "", "Tags": _lines(query.tags)}
    typed = {
        title: st.text_area(
            label, stored[title], height=68, key=draft.key(title, stored[title]), persist_state="page"
        )
        for title, label in {"Text": "Text", "Description": _DESCRIPTION, "Tags": _TAGS}.items()
    }
    stored["Weight"] = "" if query.weight is None else f"{query.weight:.15g}"
    typed["Weight"] = st.text_input(
        _WEIGHT, stored["Weight"], key=draft.key("Weight", stored["Weight"]), persist_state="page"
    )
    with st.container():
        # An answer holds only for the wording that was on screen.
        key = session.key(f"{name}.hold.{hash((query.text, query.description))}")
        question = "If you change the text or the description, are its labels still right?"
        answer = st.radio(question, _HOLD, index=None, key=key) if query.has_labels else None
    with st.container(horizontal=True):
        saves = st.button("Save the query", type="primary", key=session.key(f"{name}.save"))
        cancels = st.button("Cancel", key=session.key(f"{name}.cancel"))
    draft.show_conflicts()
    with widgets.errors():
        if saves:
            draft.check()
            changed = {title: value for title, value in typed.items() if value != stored[title]}
            edited = project.edit_query(
                query_id,
                text=changed.get("Text"),
                description=changed.get("Description"),
                tags=parse_tags(changed["Tags"].splitlines()) if "Tags" in changed else None,
                weight=changed.get("Weight"),
                labels_hold=_HOLD[answer] if answer else None,
                seen=query,
                by=session.visitor().name,
            )
            widgets.flash(edited.sentence_since(query))
            draft.saved()
        elif cancels:
            draft.discard()
        if saves or cancels:
            address.put(query=None)
            st.rerun()


def _lines(tags: Mapping[str, str]) -> str:
    return "\n".join(f"{name}={' '.join(value.splitlines())}" for name, value in tags.items())
