"""The queries behind a score, worst first. Each opens to its result lists."""

from collections.abc import Hashable, Mapping
from typing import Any

import pandas as pd
import streamlit as st

from annotation import CAUSES, Project, ScoreReport, figure
from annotation.web import address, markup, widgets
from annotation.web.auth import session

_AT_FIRST, _MORE = 5, 20
_SIDE_BY_SIDE = 2


def show(project: Project, report: ScoreReport, runs: list[str], *, compared: bool = False) -> None:
    """By the report's first measure. If `compared`, the runs are a baseline and a run."""
    if not runs or (rows := _rows(project, report, runs, compared)).empty:
        return
    st.header("Queries")
    orders = ["Largest losses", "Largest wins"] if compared else ["Lowest scores", "Highest scores"]
    with st.container(horizontal=True):
        typed = address.search(
            "Find a query", placeholder="Find a query", label_visibility="collapsed", width=320
        )
        order = address.select("Order", "order", orders, orders[0], label_visibility="collapsed", width=200)
    rows = rows.sort_values("effect", ascending=order == orders[0], kind="stable")
    if typed.strip():
        with widgets.errors():
            rows = rows[rows["query_id"].isin(project.browse_queries(typed, limit=2**30)["query_id"])]
    if rows.empty:
        widgets.text("No scored query matches.")
        return

    key = session.key("evaluate.queries.shown")
    shown = st.session_state.get(key, _AT_FIRST)
    title = report.measures[0].mean_name
    cells = [_cells(row, runs, compared) for row in rows.head(shown).to_dict("records")]
    headers = [
        "Query",
        *(runs if len(runs) > 1 else [title]),
        *_more_columns(rows.iloc[0].to_dict(), runs, compared),
    ]
    markup.table(headers, cells, label="Queries")
    if len(rows) > shown:
        st.button(
            f"Show more ({len(rows):,} in all)",
            key=f"{key}.more",
            on_click=lambda: st.session_state.update({key: shown + _MORE}),
        )


def _rows(project: Project, report: ScoreReport, runs: list[str], compared: bool) -> pd.DataFrame:
    """The last run's columns, each run's score under its place, and the `effect` that orders them."""
    measure, by_name = report.measures[0].name, {run.name: run for run in report.runs}
    tables = [pd.DataFrame(report.query_columns(by_name[run])).set_index("query_id") for run in runs]
    scores = pd.concat(
        [table[measure].astype(float) for table in tables], axis=1, keys=range(len(runs)), join="inner"
    )
    rows = scores.join(tables[-1].drop(columns=[each.name for each in report.measures]))
    effect = scores[1] - scores[0] if compared else scores.mean(axis=1) - 1
    return rows.assign(
        change=effect, effect=effect * rows.get("weight", 1), text=rows.index.map(project.query_texts().get)
    ).reset_index()


def _cells(row: Mapping[Hashable, Any], runs: list[str], compared: bool) -> list[str]:
    text = row["query_id"] if pd.isna(row["text"]) else row["text"]
    link = markup.link(markup.excerpt(text), address.href(query=row["query_id"], show=runs[:_SIDE_BY_SIDE]))
    scores = [_figure(row[place]) for place in range(len(runs))]
    return [link, *scores, *_more_columns(row, runs, compared).values()]


def _more_columns(row: Mapping[Hashable, Any], runs: list[str], compared: bool) -> dict[str, str]:
    found = {"Change": _figure(row["change"], "+z.2f")} if compared else {}
    if len(runs) == 1:
        rank, miss = row["first_relevant_rank"], row["miss"]
        cause = "" if pd.isna(miss) else CAUSES[miss].label.capitalize()
        found["First relevant"] = cause if pd.isna(rank) else f"Rank {rank:,.0f}"
        found["First relevant"] = " ".join(
            [found["First relevant"], *["(partly judged)"] * row["partly_judged"]]
        )
    if "weight" in row:
        found["Weight"] = f"{row['weight']:,g}"
    return found


def _figure(value: float, style: str = "z.2f") -> str:
    return "unjudged" if pd.isna(value) else figure(value, style)
