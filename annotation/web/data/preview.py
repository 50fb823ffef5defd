"""What an import would do, on the Data page: pairs as a judge would get them, and the labels to be added."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import pandas as pd
import streamlit as st

from annotation import ImportPreview, LabelCount, Pair
from annotation.scale import Scale
from annotation.web import widgets

_CHARACTERS_SHOWN = 400
_KINDS = {"labels": "A person's", "gold": "Gold", "model_labels": "A model's"}


def show(preview: ImportPreview, scale: Scale) -> None:
    if preview.pairs:
        widgets.heading("As a judge would get them", level=2)
        for column, pair in zip(st.columns(len(preview.pairs), border=True), preview.pairs, strict=True):
            with column, st.container(gap="xsmall"):
                _pair(pair)
    if preview.labels:
        widgets.heading("Labels to be added", level=2)
        st.dataframe(_labels(preview.labels, scale), hide_index=True)


def _pair(pair: Pair) -> None:
    widgets.caption("Query")
    widgets.text(_cut(pair.query))
    if pair.description:
        widgets.caption(_cut(pair.description))
    _parts({"Earlier turns": pair.history, "Reference answer": pair.reference})
    widgets.caption("Passage")
    widgets.text("\n".join(_cut(text) for text in (pair.title, pair.passage) if text))
    # Only by its address: no browser reaches another host before the lead has agreed to that.
    _parts({**pair.fields, "Image from": pair.image, "Link to": pair.link})


def _parts(parts: Mapping[str, str | None]) -> None:
    if lines := [_cut(f"{name}: {value}") for name, value in parts.items() if value]:
        widgets.caption("\n".join(lines))


def _labels(counts: Sequence[LabelCount], scale: Scale) -> pd.DataFrame:
    """A row for each judge, and a column for each grade."""
    grades: dict[int | None, str] = {n: f"{n}: {grade.name}" for n, grade in enumerate(scale.grades)}
    if any(count.label is None for count in counts):
        grades[None] = "Can't judge"
    rows: dict[tuple[str, str], dict[str, int]] = defaultdict(lambda: dict.fromkeys(grades.values(), 0))
    for count in counts:
        rows[count.judge, _KINDS[count.kind]][grades[count.label]] = count.labels
    return pd.DataFrame([{"From": judge, "Kind": kind, **row} for (judge, kind), row in rows.items()])


def _cut(text: str) -> str:
    return text[:_CHARACTERS_SHOWN] + "…" * (len(text) > _CHARACTERS_SHOWN)
