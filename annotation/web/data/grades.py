"""An uploaded file's labels: which grade each value means."""

from collections.abc import Sequence

import streamlit as st

from annotation import CANNOT_JUDGE, SKIP, LabelValue
from annotation.scale import Scale
from annotation.web import widgets


def choose(values: Sequence[LabelValue], scale: Scale, key: str) -> dict[object, object]:
    """The values that are to mean something other than what they say; None for one that is still open."""
    choices: dict[object, str] = {n: f"{n}: {grade.name}" for n, grade in enumerate(scale.grades)}
    choices |= {CANNOT_JUDGE: "Can't judge", SKIP: "Leave out"}
    label_map: dict[object, object] = {}
    is_off_scale = any(label.grade is None for label in values)
    with st.expander("Grades", expanded=is_off_scale):
        if is_off_scale:
            widgets.notice(
                "Some labels are not on the project's scale. Say which grade each one means.", "warning"
            )
        row = st.container(horizontal=True)
        for place, label in enumerate(values, 1):
            # The browser knows its choice by the grade's name, so a renamed grade needs a new widget.
            chosen = f"{key}.grade.{label.value}.{len(scale)}.{label.proposed}"
            before = st.session_state.get(chosen, label.proposed)
            with row.container(width=200, gap=None):
                widgets.caption(label.value[:60])
                grade = st.session_state[chosen] = st.selectbox(
                    f"Grade for value {place}",
                    choices,
                    None if before is None else list(choices).index(before),
                    format_func=choices.__getitem__,
                    key=f"{chosen}.{scale.names}",
                    placeholder="Choose a grade",
                    label_visibility="collapsed",
                )
            if grade is None or grade != label.grade:
                label_map[label.value] = grade
    return label_map
