"""Decisions, traces and snapshots as a table."""

from typing import Any

import pandas as pd
import streamlit as st

from annotation.web import widgets

MOST_ROWS = 1000
_HEADERS = {"query_id": "Query", "doc_id": "Passage", "passage": "Text", "judge": "Who", "at": "When (UTC)"}
_KINDS = {"cannot": "can't judge"}


def show(rows: pd.DataFrame, **options: Any) -> Any:
    shown = rows.head(MOST_ROWS).replace({"kind": _KINDS})
    if "evidence" in shown:
        quotes = shown.pop("evidence").map(lambda each: " … ".join(each), na_action="ignore")
        shown = shown.assign(evidence=quotes) if quotes.notna().any() else shown
    shown = shown.rename(columns=lambda name: _HEADERS.get(name, name.capitalize()))
    times = {_HEADERS["at"]: st.column_config.DatetimeColumn(format="YYYY-MM-DD HH:mm:ss")}
    table = st.dataframe(shown, hide_index=True, column_config=times, placeholder="", **options)
    if len(rows) > MOST_ROWS:
        widgets.caption(f"The first {MOST_ROWS:,} of {len(rows):,} rows. `annotation trace` gives them all.")
    return table
