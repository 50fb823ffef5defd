"""Assigning queries to judges, and taking them back."""

from collections.abc import Callable, Mapping
from itertools import islice

import pandas as pd
import streamlit as st

from annotation import Project, Reassigned
from annotation.web import markup, widgets
from annotation.web.auth import session
from annotation.wording import counted, listed

_MOST_OFFERED = 1000
_TEXT_SHOWN = 60

Target = str | tuple[str, str]
"""A query's id, or a tag's name and value."""


def able(team: pd.DataFrame) -> list[str]:
    """Those who can be given pairs."""
    return team["judge"][
        (team["role"] != "viewer") & (team["state"] != "removed") & ~team["left_out"]
    ].tolist()


def title(query_id: str, texts: Mapping[str, str | None]) -> str:
    text = texts.get(query_id)
    return f"{markup.excerpt(text, _TEXT_SHOWN)} ({query_id})" if text else query_id


def change(act: Callable[[], Reassigned]) -> None:
    with widgets.errors():
        widgets.flash(str(act()))
        st.rerun()


def show(project: Project, team: pd.DataFrame) -> None:
    widgets.caption(
        "An assigned query goes only to its judges, before their other work. Other queries go to anyone."
    )
    texts = project.query_texts()
    _form(project, team, texts)
    for name, own in project.assignments().groupby("judge", sort=False):
        _of_judge(project, str(name), own, texts)
    _by_query(project, texts)


def _form(project: Project, team: pd.DataFrame, texts: Mapping[str, str | None]) -> None:
    key = session.key("team.assign")
    tags = sorted(
        {(name, value) for name, values in project.query_tags().items() for value in values.values()}
    )
    with st.form(key, border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.selectbox("Judge", able(team), index=None, width=200, key=f"{key}.judge")
        query_ids = st.multiselect(
            "Queries",
            list(islice(texts, _MOST_OFFERED)),
            format_func=lambda query_id: title(query_id, texts),
            accept_new_options=True,
            placeholder="Search, or type an id",
            key=f"{key}.queries",
        )
        chosen_tags = st.multiselect(
            "Tags",
            tags[:_MOST_OFFERED],
            format_func="=".join,
            placeholder="Choose tags" if tags else "No query has a tag",
            help="A query that gets one of these tags later is assigned too.",
            key=f"{key}.tags",
        )
        submitted = st.form_submit_button("Assign", key=f"{key}.submit")
    with st.container():
        if submitted and name is None:
            widgets.notice("Choose a judge first.", "error")
        elif submitted and name is not None:
            change(lambda: project.assign(name, query_ids, tags=_by_name(chosen_tags)))


def _of_judge(project: Project, name: str, own: pd.DataFrame, texts: Mapping[str, str | None]) -> None:
    key = session.key(f"team.assigned.{name}")
    by_tag, query_ids = own.dropna(subset="tag"), own["query_id"].dropna().tolist()
    tags = list(zip(by_tag["tag"], by_tag["value"], strict=True))
    parts = [
        f"{tag}={value} ({counted(count, 'query')})"
        for (tag, value), count in zip(tags, by_tag["queries"], strict=True)
    ]
    parts += [listed([title(query_id, texts) for query_id in query_ids])] if query_ids else []
    with st.container(border=True, key=key):
        widgets.text(f"{name}: {', '.join(parts)}")
        with st.container(horizontal=True, vertical_alignment="bottom"):
            targets: list[Target] = [*tags, *query_ids]
            chosen = st.multiselect(
                "What to unassign",
                targets,
                format_func=lambda each: (
                    title(each, texts) if isinstance(each, str) else f"tag {'='.join(each)}"
                ),
                placeholder="Choose what to unassign",
                label_visibility="collapsed",
                key=f"{key}.chosen",
            )
            pressed = st.button("Unassign", key=f"{key}.take_back")
        if pressed and not chosen:
            widgets.notice("First choose what to unassign.", "error")
        elif pressed:
            ids = [each for each in chosen if isinstance(each, str)]
            tagged = _by_name([each for each in chosen if not isinstance(each, str)])
            change(lambda: project.unassign(name, ids, tags=tagged))


def _by_name(tags: list[tuple[str, str]]) -> dict[str, list[str]]:
    return {name: [value for other, value in tags if other == name] for name, _ in tags}


def _by_query(project: Project, texts: Mapping[str, str | None]) -> None:
    rows = project.query_judges()
    if rows.empty:
        return
    table = rows[["query_id"]].drop_duplicates().rename(columns={"query_id": "Id"})
    table.insert(0, "Query", table["Id"].map(texts))
    for header, column in (("Assigned to", "assigned"), ("Stays with", "keeps")):
        if rows[column].any():
            table[header] = table["Id"].map(rows[rows[column]].groupby("query_id")["judge"].agg(", ".join))
    with st.expander("Each query's judges"):
        st.dataframe(table, hide_index=True, placeholder="–")
