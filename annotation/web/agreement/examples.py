"""Pairs on which judges disagree, with their texts and each judge's grade."""

from collections.abc import Callable, Mapping, Sequence

import streamlit as st

from annotation import Example, Project
from annotation.web import address, markup, widgets
from annotation.web.review import pair_list

_MOST_CHARACTERS = 400


def choose(
    project: Project,
    label: str,
    name: str,
    options: Mapping[str, Sequence[Example]],
    title: Callable[[str], str] = str,
) -> None:
    """A choice among the options that have examples. The address keeps it under `name`."""
    if names := [option for option, examples in options.items() if examples]:
        chosen = address.select(label, name, names, names[0], format_func=title, width=520)
        _cards(project, options[chosen or names[0]])


def _cards(project: Project, examples: Sequence[Example]) -> None:
    scale, queries = project.settings.scale, project.query_texts()
    passages = pair_list.passage_texts(project, [each.doc_id for each in examples])
    for column, each in zip(st.columns(3), examples, strict=False):
        with column, st.container(border=True, height="stretch"):
            href = pair_list.trace_href(each.query_id, each.doc_id)
            markup.line(markup.link(queries.get(each.query_id) or each.query_id, href))
            widgets.text(markup.excerpt(passages[each.doc_id], _MOST_CHARACTERS))
            for judge, grade in each.labels.items():
                # In a project, a grade's name begins with its number.
                markup.line(markup.muted(f"{judge}:"), markup.grade(scale, int(grade.partition(" ")[0])))
