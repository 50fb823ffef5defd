"""The judgments and decisions behind each line of the qrels."""

from typing import Any

import pandas as pd
import streamlit as st

from annotation import Project
from annotation.web import address, markup, widgets
from annotation.web.review import pair, pair_list, table


def show(project: Project) -> None:
    st.title("Trace")
    names = [each.name for each in project.snapshots()]
    snapshot = address.get("snapshot") if address.get("snapshot") in names else None
    if pair.show_addressed(project, "Back to the list", snapshot):
        return
    widgets.text("Open a passage to see who gave which label and when, or to decide its label.")
    pairs = project.traceable()
    if pairs.empty:
        widgets.empty("Nothing has been judged yet.", "judge")
    with st.container(horizontal=True):
        typed = pair_list.search_box()
        query_id = _choose_query(project, pairs, disabled=bool(typed))
        if names:
            address.select("As of snapshot", "snapshot", names, None, placeholder="Now", width=200)
    with widgets.errors():
        if typed:
            pair_list.show(project, pair_list.matching(project, pairs, typed))
        else:
            _query(project, project.trace(query_id, snapshot=snapshot))


def _choose_query(project: Project, pairs: pd.DataFrame, *, disabled: bool) -> str | None:
    """A search finds the queries that the box has no room for."""
    query_ids, titles = pairs["query_id"].drop_duplicates(), pair_list.query_titles(project)
    offered = query_ids[query_ids.isin([*query_ids.head(table.MOST_ROWS), address.get("query")])].tolist()
    return address.select(
        "Query",
        "query",
        offered,
        offered[0],
        clears=["start"],
        format_func=lambda query_id: titles.get(query_id, query_id),
        disabled=disabled,
    )


def _query(project: Project, history: pd.DataFrame) -> None:
    if history.empty:
        widgets.notice("This query had no labels at that time.")
        return
    scale = project.settings.scale
    counting = history[(history["status"] == "counts") & history["label"].notna()]
    said: dict[str, list[str]] = {}
    for doc_id, judge, label in zip(
        counting["doc_id"], counting["judge"].fillna("carried"), counting["label"], strict=True
    ):
        said.setdefault(doc_id, []).append(f"{judge}: {label}")

    def details(row: Any) -> list[str]:
        return [pair_list.grade(scale, row.relevance), markup.muted(", ".join(said.get(row.doc_id, ())))]

    best_first = history.drop_duplicates("doc_id").sort_values("relevance", ascending=False, kind="stable")
    pair_list.show(project, best_first, details, with_query=False)
    with st.expander("Every judgment and decision on this query"):
        passages = pair_list.passage_texts(project, best_first["doc_id"].tolist())
        table.show(history.drop(columns="query_id").assign(passage=history["doc_id"].map(passages)))
