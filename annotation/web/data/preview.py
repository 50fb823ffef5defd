"""What an import would do: its counts and notes, pairs as a judge would see them, and the labels to be added."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence

import streamlit as st

from annotation import AnnotationError, HostNotice, ImportPreview, LabelCount, Pair
from annotation.scale import Scale
from annotation.web import markup, widgets
from annotation.web.memory import remembered

_CHARACTERS_SHOWN = 300
_KINDS = {"labels": "", "gold": " (gold)", "model_labels": " (model)"}


def check(look: Callable[..., ImportPreview], version: object) -> ImportPreview | None:
    """Says what would be added, or why nothing can be. The button by which the lead agrees comes next."""

    def attempt() -> ImportPreview | str:
        try:
            with widgets.progress_bar() as bar:
                return look(progress=bar)
        except AnnotationError as error:
            return error.message

    seen = remembered("data.preview", version, attempt)
    if isinstance(seen, str):
        widgets.notice(seen, "error")
        return None
    widgets.notice(seen.imported.sentence(dry_run=True))
    if notes := [note for note in seen.imported.notes if not isinstance(note, HostNotice)]:
        widgets.caption("\n".join(notes))
    if hosts := [note for note in seen.imported.notes if isinstance(note, HostNotice)]:
        widgets.notice(" ".join(hosts), "warning")
    return seen


def show(preview: ImportPreview, scale: Scale) -> None:
    if preview.pairs:
        widgets.heading("What judges will see", level=2)
        for column, pair in zip(st.columns(len(preview.pairs), border=True), preview.pairs, strict=True):
            with column, st.container(gap="xsmall"):
                _pair(pair)
    if preview.labels:
        widgets.heading("Labels to be added", level=2)
        _labels(preview.labels, scale)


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


def _labels(counts: Sequence[LabelCount], scale: Scale) -> None:
    """A row for each judge, and a column for each grade."""
    grades: dict[int | None, str] = {number: markup.grade(scale, number) for number in range(len(scale))}
    if any(count.label is None for count in counts):
        grades[None] = "Can't judge"
    rows: dict[str, dict[int | None, int]] = defaultdict(lambda: dict.fromkeys(grades, 0))
    for count in counts:
        rows[count.judge + _KINDS[count.kind]][count.label] = count.labels
    cells = ([judge, *(f"{number:,}" for number in row.values())] for judge, row in rows.items())
    markup.table(["From", *grades.values()], cells, label="Labels to be added")


def _cut(text: str) -> str:
    return text[:_CHARACTERS_SHOWN] + "…" * (len(text) > _CHARACTERS_SHOWN)
