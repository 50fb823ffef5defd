"""An uploaded table's columns: the first cells of each, and what it means."""

from html import escape

import streamlit as st

from annotation import ROLES_OF, Kind, Role, TablePreview
from annotation.web import markup, widgets

ROLE_NAMES = {
    Role.QUERY_ID: "Query id",
    Role.QUERY: "Query",
    Role.DESCRIPTION: "Query's description",
    Role.WEIGHT: "Query's weight",
    Role.HISTORY: "Earlier turns, shown",
    Role.REFERENCE: "Reference answer, shown",
    Role.TAG: "Tag on the query",
    Role.DOC_ID: "Passage id",
    Role.PASSAGE: "Passage",
    Role.TITLE: "Passage's title",
    Role.IMAGE: "Image",
    Role.LINK: "Link",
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
    Role.EVIDENCE: "Quotes that answer it",
    Role.IGNORE: "Leave out",
}


def choose(table: TablePreview, key: str, is_open: bool) -> list[tuple[str, Role]]:
    """What each column is read as. Folded under that are its first cells, and the choice of another role."""
    options, chosen = ROLES_OF[table.kind], []
    name = "gold labels" if table.kind is Kind.GOLD else table.kind.replace("_", " ")
    summary = st.container()
    with st.expander(f"Columns of the {name}", expanded=is_open):
        row = st.container(horizontal=True)
        for place, column in enumerate(table.columns):
            with row.container(width=188, gap="xsmall"):
                role = st.selectbox(
                    f"Column {place + 1}",
                    options,
                    options.index(column.role),
                    format_func=ROLE_NAMES.__getitem__,
                    key=f"{key}.{place}",
                    label_visibility="collapsed",
                )
                cells = [" ".join(cell[:200].split()) for cell in column.cells]
                st.html(_cells_as_html(column.header, cells))
            chosen.append((column.header, role))
    with summary:
        widgets.caption(
            " · ".join(f"{markup.excerpt(header, 40)} → {ROLE_NAMES[role]}" for header, role in chosen)
        )
    return chosen


def _cells_as_html(header: str, cells: list[str]) -> str:
    line = '<div dir="auto" style="white-space: nowrap; overflow: hidden; text-overflow: ellipsis; {}">{}&nbsp;</div>'
    lines = [
        line.format("font-weight: 600", escape(header)),
        *(line.format("opacity: 0.75", escape(c)) for c in cells),
    ]
    return f'<div style="font-size: 0.875rem; padding: 0 0.5rem">{"".join(lines)}</div>'
