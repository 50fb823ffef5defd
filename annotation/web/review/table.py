"""Traces, answers that are kept aside, and snapshots as a table."""

import pandas as pd
import streamlit as st

from annotation.web import widgets

MOST_ROWS = 1000
_HEADERS = {"doc_id": "Passage id", "query_id": "Query id", "judge": "Who", "at": "When (UTC)"}
_KINDS = {"cannot": "can't judge"}


def show(rows: pd.DataFrame) -> None:
    shown = rows.head(MOST_ROWS).replace({"kind": _KINDS})
    if "evidence" in shown:
        quotes = shown.pop("evidence").map(lambda each: " … ".join(each), na_action="ignore")
        shown = shown.assign(evidence=quotes) if quotes.notna().any() else shown
    shown = shown.rename(columns=lambda name: _HEADERS.get(name, name.capitalize()))
    times = {_HEADERS["at"]: st.column_config.DatetimeColumn(format="YYYY-MM-DD HH:mm:ss")}
    st.dataframe(shown, hide_index=True, column_config=times, placeholder="")
    if len(rows) > MOST_ROWS:
        widgets.caption(f"These are the first {MOST_ROWS:,} of {len(rows):,} rows.")
