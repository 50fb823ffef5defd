"""One uploaded file on the Data page: what it holds, and what each of its columns means."""

import re
from dataclasses import replace
from html import escape

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from annotation.errors import InputError
from annotation.formats.kinds import guess_kind
from annotation.formats.reading import first_rows_of
from annotation.formats.request import Input
from annotation.formats.roles import RETRIEVED, ROLES_OF, Kind, Role
from annotation.formats.tables.table import Table
from annotation.formats.text import File
from annotation.scale import Scale
from annotation.web import widgets

_KINDS = {
    Kind.QUERIES: "Queries",
    Kind.PASSAGES: "Passages",
    Kind.PAIRS: "Pairs to judge",
    Kind.RUN: "A run or RAG log",
    Kind.LABELS: "People's labels",
    Kind.GOLD: "Gold labels",
    Kind.MODEL_LABELS: "A model's labels",
}
_ROLES = {
    Role.QUERY_ID: "Query id",
    Role.QUERY: "Query",
    Role.DESCRIPTION: "Query's description",
    Role.TAG: "Tag on the query",
    Role.DOC_ID: "Passage id",
    Role.PASSAGE: "Passage",
    Role.TITLE: "Passage's title",
    Role.FIELD: "Shown to judges",
    Role.HIDDEN: "Hidden from judges",
    Role.SCORE: "Score",
    Role.RANK: "Rank",
    Role.RUN: "Run's name",
    Role.LABEL: "Label",
    Role.JUDGE: "Judge's name",
    Role.NOTE: "Judge's note",
    Role.RATER: "One judge's labels",
    Role.RETRIEVED: "Retrieved passages",
    Role.RETRIEVED_IDS: "Retrieved ids",
    Role.RELEVANT: "Relevant passages",
    Role.RELEVANT_IDS: "Relevant ids",
    Role.IGNORE: "Leave out",
}
_ROWS_SHOWN = 4


def choose(upload: UploadedFile, scale: Scale) -> Input | None:
    """None while something about the file is unsettled."""
    file, key = File(upload.name, upload.getvalue()), f"data.file.{upload.file_id}"
    if f"{key}.guess" not in st.session_state:
        st.session_state[f"{key}.guess"] = guess_kind(file)
    with st.container(border=True):
        row = st.container(horizontal=True, vertical_alignment="bottom")
        with row.container():
            widgets.heading(file.name)
        guess = list(_KINDS).index(st.session_state[f"{key}.guess"])
        kind = row.selectbox(
            "Holds", _KINDS, guess, format_func=_KINDS.__getitem__, key=f"{key}.kind", width=200
        )
        given, key = Input(kind, file), f"{key}.{kind}"
        try:
            guessed = _tables(given, scale, f"{key}.guessed")
            roles = {number: _columns(table, f"{key}.{number}") for number, table in enumerate(guessed)}
            changed = roles != {
                number: [*table.reading.roles.items()] for number, table in enumerate(guessed)
            }
            # Taking the guess as it stands leaves the import to repeat it, with its notes on what to check.
            given = replace(given, roles=roles) if changed else given
            tables = _tables(given, scale, f"{key}.chosen") if changed else guessed
        except InputError as error:
            widgets.notice(without_flags(str(error)), "error")
            return None
        if label := _what_to_name(tables):
            given = replace(given, name=row.text_input(label, file.stem, key=f"{key}.name", width=200))
        questions = [table.reading.question for table in tables if table.reading.question]
        for question in questions:
            widgets.notice(without_flags(question[0].upper() + question[1:]), "warning")
    return None if questions else given


def without_flags(message: str) -> str:
    """A message without the advice for the command line."""
    return re.sub(r" \(--(column|map) .*\)$", "", message)


def _tables(given: Input, scale: Scale, key: str) -> list[Table]:
    if st.session_state.get(key, [None])[0] != given.roles:
        st.session_state[key] = given.roles, first_rows_of(given, scale, _ROWS_SHOWN)
    tables: list[Table] = st.session_state[key][1]
    return tables


def _columns(table: Table, key: str) -> list[tuple[str, Role]]:
    """Each column with its first cells, and a choice of role above them."""
    options, chosen = ROLES_OF[table.kind], []
    is_plain = (
        not table.reading.question
        and (table.kind is Kind.RUN or table.kind.is_labels)
        and len(table.sheet.header) <= 3
    )
    with st.expander(f"Columns of the {table.kind.replace('_', ' ')}", expanded=not is_plain):
        row = st.container(horizontal=True)
        for place, (header, role) in enumerate(table.reading.roles.items()):
            with row.container(width=200, gap="xsmall"):
                role = st.selectbox(
                    f"Column {place + 1}",
                    options,
                    options.index(role),
                    format_func=_ROLES.__getitem__,
                    key=f"{key}.{place}",
                    label_visibility="collapsed",
                )
                cells = [" ".join(cell[:200].split()) for cell in table.sheet.raw(header).to_pylist()]
                st.html(_preview(header, cells))
            chosen.append((header, role))
    return chosen


def _preview(header: str, cells: list[str]) -> str:
    line = '<div dir="auto" style="white-space: nowrap; overflow: hidden; text-overflow: ellipsis; {}">{}&nbsp;</div>'
    lines = [
        line.format("font-weight: 600", escape(header)),
        *(line.format("opacity: 0.75", escape(c)) for c in cells),
    ]
    return f'<div style="font-size: 0.875rem; padding: 0 0.5rem">{"".join(lines)}</div>'


def _what_to_name(tables: list[Table]) -> str | None:
    for table in tables:
        if (table.kind is Kind.RUN and not table.has(Role.RUN)) or table.has(*RETRIEVED):
            return "Run's name"
        if table.kind in (Kind.LABELS, Kind.MODEL_LABELS) and not table.has(Role.JUDGE, Role.RATER):
            return "Judge's name" if table.kind is Kind.LABELS else "Model's name"
    return None
