"""One query: the lists of up to two runs, side by side."""

from collections.abc import Hashable, Mapping
from typing import Any

import pandas as pd
import streamlit as st
from markupsafe import Markup

from annotation import TOP, Project
from annotation.web import address, markup, widgets
from annotation.web.evaluate import correcting

_EXCERPT = 600
Row = Mapping[Hashable, Any]


def show(project: Project, query_id: str, all_runs: list[str]) -> None:
    markup.line(markup.link("← Back to the list", address.href(query=None, show=None)))
    with widgets.errors():
        query = project.query(query_id)
        widgets.heading(query.text or query_id, level=2)
        widgets.caption(" · ".join(filter(None, [query.description, f"Id: {query_id}"])))
        usual = [run for name in ("baseline", "run") if (run := address.get(name)) in all_runs and run]
        runs = address.select_several("Runs", "show", all_runs, usual or all_runs[-1:], max_selections=2)[:2]
        with st.container():
            if correcting.is_offered(project):
                correcting.queue_button(project, query_id, runs)
        for column, run in zip(st.columns(len(runs)), runs, strict=True):
            with column:
                _list(
                    project,
                    run,
                    query_id,
                    next((each for each in runs if each != run), None),
                    run == runs[-1],
                )


def _list(project: Project, run: str, query_id: str, other: str | None, is_later: bool) -> None:
    widgets.heading(run)
    rows = _records(project.results(run, query_id, against=other))
    threshold = project.settings.scale.relevant_from
    # Always there, so that the results keep their places when a decision ends the miss.
    with st.container():
        if not any((row["relevance"] or 0) >= threshold for row in rows):
            _miss(project, run, query_id, len(rows))
    for row in rows:
        _result(project, run, query_id, row, _move(row, is_later) if other else "")


def _miss(project: Project, run: str, query_id: str, listed: int) -> None:
    opening = f"No result in the top {TOP} is known to be relevant." if listed else "This run has no result."
    first = next(iter(_records(project.first_relevant(run, query_id))), None)
    if first is None:
        widgets.notice(f"{opening} No relevant passage is known for this query.", "warning")
        return
    if first["rank"] is None:
        widgets.notice(f"{opening} The run does not find this relevant passage:", "warning")
    else:
        widgets.notice(f"{opening} The first relevant passage is at rank {first['rank']:,}:", "warning")
    _result(project, run, query_id, first)
    if listed:
        widgets.caption("The top results:")


def _result(project: Project, run: str, query_id: str, row: Row, move: str = "") -> None:
    with st.container(border=True, gap="xsmall"):
        grade = markup.grade(
            project.settings.scale, None if row["relevance"] is None else int(row["relevance"])
        )
        rank = "Not retrieved" if row["rank"] is None else f"Rank {row['rank']:,}"
        markup.line(Markup("<b>{}</b>").format(rank), grade, markup.muted(row["doc_id"]))
        if move:
            st.markdown(move)
        text = "\n".join(filter(None, [row["title"], row["text"] or "(No text yet.)"]))
        with st.container(height=160 if len(text) > _EXCERPT else "content", border=False):
            widgets.text(text)
        if row["text"] and correcting.is_offered(project):
            correcting.decide(project, run, query_id, row["doc_id"])


def _move(row: Row, is_later: bool) -> str:
    """Markdown for what became of a baseline's result, or for where the later run's result came from."""
    rank, other = row["rank"], row["other_rank"]
    if other is None or other > TOP:
        beyond = "" if other is None else f", {'from' if is_later else 'now at'} rank {other}"
        move = f":blue-badge[+ New{beyond}]" if is_later else f":orange-badge[− Lost{beyond}]"
    elif is_later and other != rank:
        move = f":gray-badge[{'↑ Moved up' if rank < other else '↓ Moved down'} from rank {other}]"
    else:
        move = ""
    return f"{move} :gray-badge[Text changed]" if is_later and row["text_changed"] else move


def _records(results: pd.DataFrame) -> list[dict[Hashable, Any]]:
    return results.astype(object).where(results.notna(), None).to_dict("records")
