"""Settings: how this project is judged."""

from typing import Any

import streamlit as st

from annotation import CONSENSUS_RULES, ORDERS
from annotation.web import display_form, settings_form, widgets
from annotation.web.auth import session
from annotation.web.draft import FormDraft

project = session.lead_project()
now, draft = project.settings, FormDraft("settings")
st.title("Settings")
new: dict[str, Any] = {
    "name": st.text_input("Name", now.name, max_chars=100, key=draft.key("Name", now.name))
}

st.header("What judges see")
new["guidelines"] = settings_form.guidelines(draft, now.guidelines)
new["highlight"] = st.toggle(
    "Mark the query's words in the passage", now.highlight, key=draft.key("Marking", now.highlight)
)
new["ask_evidence"] = settings_form.ask_evidence(draft, now.ask_evidence)
new |= display_form.choose(draft, project, now)

st.header("Scale")
with st.container():
    scale = settings_form.change_scale(draft, now.scale, project.has_labels())

st.header("The queue")
with st.container():
    new |= settings_form.team(draft, now)
new["order"] = settings_form.order(draft, now.order)
with st.container():
    if ORDERS[new["order"]].works_for_a_verdict:
        new["cutoff"] = st.number_input(
            "The k of MRR@k or nDCG@k", 1, 1000, now.cutoff, width=220, key=draft.key("Cut-off", now.cutoff)
        )
        new["margin"] = st.number_input(
            "A difference too small to matter",
            0.0,
            0.5,
            now.margin,
            0.01,
            "%g",
            width=320,
            key=draft.key("Margin", now.margin),
            help="Two runs that are closer than this count as equally good.",
        )
        new["stop_at_verdict"] = st.toggle(
            "Stop asking for labels once the verdict is in",
            now.stop_at_verdict,
            key=draft.key("Stopping at the verdict", now.stop_at_verdict),
        )
    new["reserve_minutes"] = st.number_input(
        "Minutes that a silent judge keeps their pairs",
        0.01,
        10_080.0,
        now.reserve_minutes,
        1.0,
        "%g",
        width=320,
        key=draft.key("Minutes reserved", now.reserve_minutes),
    )
new["carry"] = st.toggle(
    "Carry labels to new chunks",
    now.carry,
    key=draft.key("Carrying", now.carry),
    help="A passage gets its label with nobody asked where it holds a known answer, or was all judged irrelevant.",
)

st.header("Gold and consensus")
new["gold_rate"] = settings_form.percent(
    draft, "Gold", "Share of each judge's queue that is gold", now.gold_rate, 50
)
new["practice"] = st.number_input(
    "Practice pairs",
    0,
    100,
    now.practice,
    key=draft.key("Practice pairs", now.practice),
    help="Gold pairs that each judge begins with, and sees the answers to.",
    width=220,
)
new["consensus"] = st.radio(
    "Where labels differ, the qrels take the",
    CONSENSUS_RULES,
    CONSENSUS_RULES.index(now.consensus),
    key=draft.key("Consensus", now.consensus),
    horizontal=True,
)

st.header("Archive")
new["archived"] = st.toggle(
    "Archived: take no more labels, and freeze the qrels. Every label is kept.",
    now.archived,
    key=draft.key("Archived", now.archived),
)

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
