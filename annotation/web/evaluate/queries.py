"""The queries behind a score, and for any of them the runs' lists side by side."""

from collections.abc import Callable, Hashable, Mapping
from typing import Any

import pandas as pd
import streamlit as st

from annotation import CAUSES, TOP, Project, ScoreReport
from annotation.web import widgets
from annotation.web.auth import session
from annotation.web.evaluate import correcting

_EXCERPT = 600


def show(project: Project, report: ScoreReport, runs: list[str]) -> None:
    """`runs` is one run, or a baseline and a run."""
    key = session.key(f"evaluate.queries.{report.measures[0].name}.{runs}")
    if key not in st.session_state:  # The table is new on screen.
        st.session_state.pop(f"{key}.stays", None)
    queries = _as_ticked(_queries(project, report, runs), key)
    if queries.empty:
        return
    st.header("Queries")
    first = "Largest losses" if len(runs) > 1 else "Lowest scores"
    if report.study.weighting:
        first = (
            "Largest losses in the weighted mean"
            if len(runs) > 1
            else "Those that cost the weighted mean most"
        )
    held = ", as they stood before your changes" if st.session_state.get(f"{key}.stays") else ""
    st.caption(f"{first} first{held}. Tick a row to open its query.")
    picked = st.dataframe(
        queries,
        hide_index=True,
        height=min(283, 38 + 35 * len(queries)),
        column_config={
            "Query": st.column_config.TextColumn(width=280),
            "Miss": st.column_config.TextColumn(width=110),
            **dict.fromkeys(
                ("Effect", "Change", "Baseline", "Score"), st.column_config.NumberColumn(format="%.4f")
            ),
        },
        key=key,
        on_select="rerun",
        selection_mode="single-row",
        placeholder="",
    )
    query_id, text = queries[["Id", "Query"]].iloc[(picked["selection"]["rows"] or [0])[0]]
    widgets.heading(text)

    def stay() -> None:
        st.session_state[f"{key}.stays"] = True

    with st.container():
        if correcting.is_offered(project):
            correcting.queue_button(project, query_id, runs, stay)
    for column, run in zip(st.columns(len(runs)), runs, strict=True):
        with column:
            other = next((each for each in runs if each != run), None)
            _list(project, run, query_id, other, run == runs[-1], stay)


def _as_ticked(queries: pd.DataFrame, key: str) -> pd.DataFrame:
    """A tick names a row, so the rows keep their places for as long as there is one, whatever is judged.

    So do they once a lead works on the first row's query, which is open with no tick.
    """
    if st.session_state.get(key, {}).get("selection", {}).get("rows") or st.session_state.get(f"{key}.stays"):
        shown = pd.Index(st.session_state.get(f"{key}.order", ()))
        queries = queries.set_index("Id", drop=False).reindex(shown.union(queries["Id"], sort=False))
        queries = queries.assign(Id=queries.index, Query=queries["Query"].fillna("")).reset_index(drop=True)
    st.session_state[f"{key}.order"] = queries["Id"].tolist()
    return queries


def _queries(project: Project, report: ScoreReport, runs: list[str]) -> pd.DataFrame:
    measure, by_name = report.measures[0].name, {run.name: run for run in report.runs}
    *baseline, own = (pd.DataFrame(report.query_columns(by_name[run]), dtype=object) for run in runs)
    if baseline:
        own = own.merge(baseline[0][["query_id", measure]].rename(columns={measure: "baseline"}))
    texts = project.query_texts()
    table = pd.DataFrame({"Query": [texts.get(id_) or id_ for id_ in own["query_id"]]})
    change = own[measure].astype(float) - (own["baseline"].astype(float) if baseline else 1)
    if "weight" in own:
        table["Weight"] = own["weight"].astype(float)
        table["Effect"] = change * table["Weight"] / table["Weight"].sum()
    if baseline:
        table["Change"] = change
        table["Baseline"] = own["baseline"].astype(float)
    table["Score"] = own[measure].astype(float)
    table["First relevant"] = own["first_relevant_rank"].astype("Int64")
    table["Miss"] = own["miss"].map({key: cause.label for key, cause in CAUSES.items()}).fillna("")
    table["Judged"] = own["partly_judged"].map({True: "partly", False: "fully"})
    table["Id"] = own["query_id"]
    return table.sort_values(
        next(name for name in ("Effect", "Change", "Score") if name in table), kind="stable"
    )


def _move(row: Mapping[Hashable, Any], is_later: bool) -> str:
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


def _list(
    project: Project, run: str, query_id: str, other: str | None, is_later: bool, stay: Callable[[], None]
) -> None:
    scale, may_decide = project.settings.scale, correcting.is_offered(project)
    results = project.results(run, query_id, against=other)
    widgets.caption(run if len(results) else f"{run} has no result for this query.")
    for row in results.astype(object).where(results.notna(), None).to_dict("records"):
        with st.container(border=True, gap="xsmall"):
            if other and (move := _move(row, is_later)):
                st.markdown(move)
            grade = row["relevance"]
            if grade is None:
                label = "unjudged"
            else:
                label = f"{'✓' if grade >= scale.relevant_from else '✗'} {grade:.0f} {scale.grades[int(grade)].name}"
            widgets.caption(
                " · ".join(filter(None, [f"Rank {row['rank']}", label, row["doc_id"], row["title"]]))
            )
            text = row["text"] or "(No text yet.)"
            with st.container(height=160 if len(text) > _EXCERPT else "content", border=False):
                widgets.text(text)
            if may_decide and row["text"]:
                correcting.decide(project, run, query_id, row["doc_id"], stay)
