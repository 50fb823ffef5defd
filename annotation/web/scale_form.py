"""The fields in which a scale is edited: its grades, their meanings and its threshold."""

from collections.abc import Callable
from typing import Any, NamedTuple

import streamlit as st

from annotation.scale import MAX_GRADES, PRESETS, Grade, Scale, usual_threshold
from annotation.web import markup, widgets
from annotation.web.draft import FormDraft


class _TypedScale(NamedTuple):
    """What the fields hold, which need not be a valid scale yet."""

    grades: tuple[Grade, ...]
    relevant_from: int

    def __str__(self) -> str:
        lines = (f"{number} {grade.name}: {grade.description}" for number, grade in enumerate(self.grades))
        return "\n".join([*lines, f"Relevant from grade {self.relevant_from}"])


def show(scale: Scale) -> None:
    markup.line(*(markup.grade(scale, number) for number in range(len(scale))))


def edit(draft: FormDraft, scale: Scale, has_labels: bool = False) -> Callable[[], Scale]:
    """Returns a function, so that the caller decides when a half-typed scale is an error."""
    # To the draft, all the fields are one value: two people's edits of a scale are never mixed.
    key = draft.key("Scale", _TypedScale(scale.grades, scale.relevant_from))
    # If the first label comes after grades were changed here, they stay on screen, and saving says why it is too late.
    is_fixed = has_labels and not st.session_state.get(f"{key}.regraded")

    def noted(regrades: bool) -> dict[str, Any]:
        changes = {key: None} | ({f"{key}.regraded": True} if regrades else {})
        return {"on_change": lambda: st.session_state.update(changes), "persist_state": "page"}

    row = st.container(horizontal=True)
    start, fields, count = scale, key, len(scale)
    if is_fixed:
        with row:
            widgets.caption("This project has labels, so only the meanings and the threshold can change.")
    else:
        if preset := row.selectbox(
            "Start from a preset",
            PRESETS,
            None,
            format_func=lambda name: f"{name.capitalize()}, 0–{len(PRESETS[name]) - 1}",
            placeholder="No preset",
            width=200,
            key=f"{key}.preset",
            **noted(True),
        ):
            start, fields = PRESETS[preset], f"{key}.{preset}"
        count = row.number_input(
            "Number of grades", 2, MAX_GRADES, len(start), width=160, key=f"{fields}.count", **noted(True)
        )
    grades = []
    for number, grade in enumerate([*start.grades, *[Grade("")] * MAX_GRADES][:count]):
        left, right = st.columns([1, 3], gap="xsmall", vertical_alignment="center" if is_fixed else "bottom")
        name = grade.name
        with left:
            if is_fixed:
                markup.line(markup.grade(scale, number))
            else:
                name = st.text_input(
                    f"Grade {number}",
                    name,
                    placeholder="Its name",
                    key=f"{fields}.name.{number}",
                    **noted(True),
                )
        # With fewer or more grades, a new name is another grade, and the old meaning would mislead the judges.
        is_other_grade = count != len(start) and name.strip() != grade.name and bool(grade.description)
        meaning = right.text_input(
            f"Meaning of grade {number}",
            "" if is_other_grade else grade.description,
            placeholder="Its meaning, which judges see",
            label_visibility="collapsed",
            key=f"{fields}.meaning.{number}{'.new' * is_other_grade}",
            **noted(False),
        )
        grades.append(Grade(_tidied(name, grade.name), _tidied(meaning, grade.description)))
    threshold = st.selectbox(
        "Relevant from grade",
        range(1, count),
        (start.relevant_from if count == len(start) else usual_threshold(count)) - 1,
        help="This threshold is for MRR, precision and recall. nDCG uses the grades themselves.",
        width=200,
        key=f"{fields}.threshold.{count}",
        **noted(False),
    )
    typed = st.session_state[key] = _TypedScale(tuple(grades), threshold)
    return lambda: Scale(*typed, start.level) if count == len(start) else Scale.of(*typed)


def _tidied(typed: str, stored: str) -> str:
    return stored if typed == stored else typed.strip()
