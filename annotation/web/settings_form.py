"""The fields that New project and Settings share."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from annotation import MAX_GUIDELINES, ORDERS, Settings
from annotation.scale import PRESETS, Grade, Scale
from annotation.web import widgets
from annotation.web.draft import FormDraft

_SCALES = {"graded": "Graded, 0–3", "binary": "Binary, 0–1", "likert": "Likert, 0–4", "custom": "Custom"}
_CUSTOM = "0=No: does not answer the query\n1=Partly: answers some of it\n2=Yes: answers it"
_PROPOSED_OVERLAP = 0.2


def choose_scale(draft: FormDraft) -> Callable[[], Scale]:
    """Returns a function, so that a half-typed scale is only complained of when it is submitted."""
    preset = st.radio(
        "Scale",
        list(_SCALES),
        format_func=_SCALES.__getitem__,
        horizontal=True,
        key=draft.key("New scale", "graded"),
    )
    if preset == "custom":
        typed = st.text_area(
            "Grades, one a line",
            _CUSTOM,
            key=draft.key("New grades", _CUSTOM),
            persist_state="page",
            help="Count from 0. What follows a colon is the grade's meaning, which judges see.",
        )
        threshold = st.number_input(
            "Relevant from grade",
            1,
            9,
            2,
            help="For MRR, precision and recall.",
            key=draft.key("New threshold", 2),
        )
        return lambda: Scale.parse(typed, threshold)
    scale = PRESETS[preset]
    widgets.caption("\n".join(_described(scale)))
    chosen = _threshold(draft, scale)
    return lambda: Scale.parse(scale, chosen)


def change_scale(draft: FormDraft, scale: Scale, has_labels: bool) -> Callable[[], Scale]:
    """A first label leaves another scale on screen once it is chosen, so that saving says why it is too late."""
    key = draft.replacing("Scale", "\n".join([*_described(scale), f"Relevant from {scale.relevant_from}"]))
    if has_labels and not st.session_state.get(key):
        widgets.caption("Labels have been given, so the grades stay. You can still explain them better.")
    elif st.toggle("Use another scale", key=key):
        return choose_scale(draft)
    return _edit_scale(draft, scale)


def _described(scale: Scale) -> list[str]:
    return [f"{number} · {grade.name}: {grade.description}" for number, grade in enumerate(scale.grades)]


def _edit_scale(draft: FormDraft, scale: Scale) -> Callable[[], Scale]:
    """For a scale that has labels: their meaning may be explained better, but not changed."""
    grades = []
    for number, grade in enumerate(scale.grades):
        name, meaning = st.columns([1, 3], vertical_alignment="center")
        with name:
            widgets.text(f"{number} · {grade.name}")
        typed = meaning.text_input(
            f"Meaning of grade {number}",
            grade.description,
            label_visibility="collapsed",
            key=draft.key(f"Meaning of {number} · {grade.name}", grade.description),
        )
        grades.append(Grade(grade.name, typed))
    threshold = _threshold(draft, scale)
    return lambda: Scale(tuple(grades), threshold, scale.level)


def guidelines(draft: FormDraft, current: str) -> str:
    return st.text_area(
        "Guidelines",
        current,
        key=draft.key("Guidelines", current),
        height=220 if current else 100,
        max_chars=MAX_GUIDELINES,
        placeholder="What counts as an answer, with an example for each hard case.",
        help="Plain text, one key away while judging.",
    )


def ask_evidence(draft: FormDraft, current: bool) -> bool:
    return st.toggle(
        "On a relevant grade, ask for the words that answer",
        current,
        key=draft.key("Asking for evidence", current),
        help="It takes one more key, and lets more labels carry over when the chunking changes.",
    )


def team(draft: FormDraft, current: Settings) -> dict[str, Any]:
    """same_judges, judges_per_pair, overlap and tiebreak."""
    same_judges = st.toggle(
        "Keep each query with the same judges",
        current.same_judges,
        key=draft.key("Keeping the same judges", current.same_judges),
        help="One person's standard then holds for a whole query, as at TREC. Its pairs wait while they are away.",
    )
    return {"same_judges": same_judges, **_judges_per_pair(draft, current)}


def _judges_per_pair(draft: FormDraft, current: Settings) -> dict[str, Any]:
    judges = st.number_input(
        "Judges per pair",
        1,
        100,
        current.judges_per_pair,
        key=draft.key("Judges per pair", current.judges_per_pair),
        help="With two or more you can measure agreement.",
        width=220,
    )
    if judges == 1:
        widgets.caption(
            "With a team, choose 2: a fifth of the pairs judged twice is enough to measure agreement."
        )
        return {"judges_per_pair": 1}
    share = current.overlap if current.judges_per_pair > 1 else _PROPOSED_OVERLAP
    overlap = percent(draft, "Overlap", f"Share of pairs that get {judges} judges; the others get one", share)
    tiebreak = st.checkbox(
        "Ask one more judge where they disagree",
        current.tiebreak,
        key=draft.key("Tie-break", current.tiebreak),
    )
    return {"judges_per_pair": judges, "overlap": overlap, "tiebreak": tiebreak}


def order(draft: FormDraft, current: str) -> str:
    return st.radio(
        "What do you want from the labels?",
        list(ORDERS),
        list(ORDERS).index(current),
        format_func=lambda name: ORDERS[name].question,
        key=draft.key("Order of judging", current),
        captions=[order.description for order in ORDERS.values()],
        help="This sets the order of judging. You can change it at any time, and keep every label.",
    )


def percent(draft: FormDraft, title: str, label: str, share: float, most: int = 100) -> float:
    """A slider in whole percent. Left alone, it gives back `share` unrounded."""
    whole = round(share * 100)
    chosen = st.slider(label, 0, most, whole, format="%d%%", key=draft.key(f"{title}, in percent", whole))
    return share if chosen == whole else chosen / 100


def _threshold(draft: FormDraft, scale: Scale) -> int:
    return st.selectbox(
        "Relevant from grade",
        range(1, len(scale)),
        scale.relevant_from - 1,
        key=draft.key(f"First relevant grade of {', '.join(scale.names)}", scale.relevant_from),
        format_func=lambda number: f"{number} · {scale.grades[number].name}",
        help="For MRR, precision and recall. nDCG uses the grades as they are.",
        width=320,
    )
