"""One uploaded file: which sheets to read, what each holds, and where its header is."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from streamlit.runtime.uploaded_file_manager import UploadedFile

from annotation import (
    File,
    FilePreview,
    Input,
    Kind,
    Role,
    SheetLayout,
    TablePreview,
    guess_kind,
    preview,
    sheet_layouts,
)
from annotation.errors import InputError
from annotation.scale import Scale
from annotation.web import widgets
from annotation.web.data import grades, questions
from annotation.web.memory import remembered

_KINDS = {
    Kind.QUERIES: "Queries",
    Kind.PASSAGES: "Passages",
    Kind.PAIRS: "Pairs to judge",
    Kind.RUN: "A run or RAG log",
    Kind.LABELS: "People's labels",
    Kind.GOLD: "Gold labels",
    Kind.MODEL_LABELS: "A model's labels",
}
_ROWS_SHOWN = 4
_MOST_VALUES = 40
_FIND_HEADER = -1


class UploadedTable(NamedTuple):
    """A file or a sheet whose columns are settled."""

    given: Input
    label_values: list[str]
    key: str
    place: DeltaGenerator
    """For the questions on its labels."""


def read(upload: UploadedFile, scale: Scale) -> list[UploadedTable | None]:
    """Each chosen sheet, or the file's one table. None is one with an error or an open question."""
    key, tables = f"data.file.{upload.file_id}", []
    with st.container(border=True):
        widgets.heading(upload.name, level=2)
        with widgets.errors():
            file = File(upload.name, upload.getvalue())
            layouts = remembered(f"{key}.layouts", None, lambda: sheet_layouts(file))
            if len(layouts) > 1:
                tables = [_one_sheet(file, layout, scale, key) for layout in _sheets(layouts, key)]
            else:
                tables = [_settle(file, next(iter(layouts), None), scale, key)]
    return tables or [None]


def graded(table: UploadedTable, scale: Scale) -> Input | None:
    """With its labels mapped to this scale. None while one of them has no grade."""
    if not table.label_values:
        return table.given
    with table.place, widgets.errors():
        label_map = grades.choose(_look(table.given, scale, table.key).labels, scale, table.key)
        return None if None in label_map.values() else replace(table.given, label_map=label_map)
    return None


def _look(given: Input, scale: Scale, key: str) -> FilePreview:
    name = f"{key}.seen.{given.roles}.{given.all_relevant}.{scale.names}"
    return remembered(name, None, lambda: preview(given, scale, _ROWS_SHOWN))


def _sheets(layouts: Sequence[SheetLayout], key: str) -> list[SheetLayout]:
    by_name = {layout.name: layout for layout in layouts}
    tables = [layout.name for layout in layouts if layout.has_known_header]
    chosen = st.multiselect("Sheets to import", by_name, tables, key=f"{key}.sheets", select_all=False)
    if not chosen:
        widgets.notice("Choose the sheets to import.", "warning")
    return [by_name[name] for name in chosen]


def _one_sheet(file: File, layout: SheetLayout, scale: Scale, key: str) -> UploadedTable | None:
    widgets.heading(f"Sheet: {layout.name}")
    try:
        return _settle(replace(file, sheet=layout.name), layout, scale, f"{key}.sheet.{layout.name}")
    except InputError as error:
        widgets.notice(error.message, "error")
        return None


def _settle(file: File, layout: SheetLayout | None, scale: Scale, key: str) -> UploadedTable | None:
    row = st.container(horizontal=True, vertical_alignment="bottom")
    contents = row.container(width=200)
    if layout:
        with row:
            file = replace(file, header_row=_header_row(layout, key))
    guess = remembered(f"{key}.guess", file.header_row, lambda: _guess(file))
    kind = contents.selectbox(
        "Contents", _KINDS, list(_KINDS).index(guess), format_func=_KINDS.__getitem__, key=f"{key}.kind"
    )
    given, key = Input(kind, file), f"{key}.{kind}.{file.header_row}"
    given = questions.settle(given, lambda asked: _look(asked, scale, key), key)
    seen = _look(given, scale, key)
    if label := _what_to_name(seen.tables):
        given = replace(
            given, name=row.text_input(label, file.sheet or file.stem, key=f"{key}.name", width=200)
        )
    if any(table.question for table in seen.tables):
        return None
    values = [label.value for label in seen.labels] if len(seen.labels) <= _MOST_VALUES else []
    return UploadedTable(given, values, key, st.container() if values else row)


def _guess(file: File) -> Kind:
    """A sheet's own name says more about it than its workbook's."""
    return guess_kind(replace(file, name=f"{file.sheet}{file.suffix}") if file.sheet else file)


def _header_row(layout: SheetLayout, key: str) -> int | None:
    choices = {_FIND_HEADER: "Find it for me", 0: "There is no header"}
    choices |= {number: f"Row {number}: {cells}" for number, cells in layout.rows.items()}
    chosen = st.selectbox(
        "Header row", choices, format_func=choices.__getitem__, key=f"{key}.header", width=320
    )
    return None if chosen == _FIND_HEADER else chosen


def _what_to_name(tables: Sequence[TablePreview]) -> str | None:
    for table in tables:
        if (table.kind is Kind.RUN and not table.has(Role.RUN)) or table.has(
            Role.RETRIEVED, Role.RETRIEVED_IDS
        ):
            return "Run's name"
        if table.kind in (Kind.LABELS, Kind.MODEL_LABELS) and not table.has(Role.JUDGE, Role.RATER):
            return "Judge's name" if table.kind is Kind.LABELS else "Model's name"
    return None
