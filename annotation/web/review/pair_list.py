"""Lists of pairs that show their texts, can be searched by them, and link to each pair."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any
from urllib.parse import urlencode

import pandas as pd
import streamlit as st

from annotation import Project, Scale
from annotation.folding import fold
from annotation.web import address, markup, widgets

_ROWS_AT_ONCE = 10
_FEW_PASSAGES = 20_000
"""So many are read and searched here. For more, the database searches each corpus."""
_MOST_FOUND, _MOST_IN_SEVERAL_CORPORA = 2_000, 200
"""With several corpora, the project's id of each passage that is found has to be looked up."""
_ALL = 2**31 - 1


def trace_href(query_id: str, doc_id: str) -> str:
    """For a link to a pair from another page."""
    named = {"project": address.get("project"), "view": "trace", "query": query_id, "passage": doc_id}
    return f"review?{urlencode({name: value for name, value in named.items() if value})}"


def query_titles(project: Project) -> dict[str, str]:
    """For a select box, whose options must differ: each query's text, with its id if another has the same."""
    texts = {query_id: markup.excerpt(text or query_id) for query_id, text in project.query_texts().items()}
    uses = Counter(texts.values())
    return {query_id: f"{text} ({query_id})" if uses[text] > 1 else text for query_id, text in texts.items()}


def passage_texts(project: Project, doc_ids: Sequence[str]) -> dict[str, str]:
    """Each one's title and text, or its id if it has neither."""
    found = project.passages(doc_ids).fillna("")
    columns = (found[name].tolist() for name in ("doc_id", "title", "text"))
    texts = {doc_id: ": ".join(filter(None, parts)) for doc_id, *parts in zip(*columns, strict=True)}
    return {doc_id: texts.get(doc_id) or doc_id for doc_id in doc_ids}


def grade(scale: Scale, label: Any) -> str:
    """From a cell of a data frame, which is empty if the pair is not in the qrels."""
    return "No label" if pd.isna(label) else markup.grade(scale, int(label))


def search_box() -> str:
    typed = address.search("Search", clears=["start"], placeholder="Query, passage or id", max_chars=200)
    return typed.strip()


def matching(project: Project, pairs: pd.DataFrame, typed: str) -> pd.DataFrame:
    """The rows that have each of these words in their query, their passage or an id."""
    if not typed:
        return pairs
    doc_ids = pairs["doc_id"].drop_duplicates().tolist()
    are_few = len(doc_ids) <= _FEW_PASSAGES
    texts = {doc_id: fold(text) for doc_id, text in passage_texts(project, doc_ids * are_few).items()}
    is_found = pd.Series(True, pairs.index)
    for word in set(typed.split()):
        query_ids, folded = project.browse_queries(word, limit=_ALL)["query_id"], fold(word)
        is_found &= (
            pairs["query_id"].isin(query_ids)
            | pairs["doc_id"].str.contains(word, case=False, regex=False)
            | pairs["doc_id"].isin([doc_id for doc_id, text in texts.items() if folded in text])
        )
    return pairs[is_found if are_few else is_found | pairs["doc_id"].isin(_passages_with(project, typed))]


def show(
    project: Project,
    pairs: pd.DataFrame,
    details: Callable[[Any], Sequence[str]] = lambda row: (),
    *,
    with_query: bool = True,
) -> None:
    """One page of these rows. A passage's link opens its pair, and the row's `details` stand under it."""
    if pairs.empty:
        widgets.notice("No pair matches this search.")
        return
    first = _first_row(len(pairs))
    page = pairs.iloc[first : first + _ROWS_AT_ONCE]
    queries, passages = project.query_texts(), passage_texts(project, page["doc_id"].tolist())
    # Not a table, whose columns would be too narrow for text on a phone.
    for row in page.itertuples():
        query_id, doc_id = str(row.query_id), str(row.doc_id)
        with st.container(border=True, gap="xsmall"):
            if with_query:
                widgets.text(markup.excerpt(queries.get(query_id) or query_id))
            href = address.href(query=query_id, passage=doc_id)
            markup.line(markup.link(markup.excerpt(passages[doc_id]), href))
            if parts := details(row):
                markup.line(*parts)
    if len(page) < len(pairs):
        last = first + len(page)
        markup.line(
            markup.muted(f"Pairs {first + 1:,} to {last:,} of {len(pairs):,}"),
            markup.link("Previous", address.href(start=str(max(first - _ROWS_AT_ONCE, 0)))) if first else "",
            markup.link("Next", address.href(start=str(last))) if last < len(pairs) else "",
        )


def _first_row(rows: int) -> int:
    asked = address.get("start") or ""
    return int(asked) if asked.isdecimal() and len(asked) < 10 and int(asked) < rows else 0


def _passages_with(project: Project, typed: str) -> list[str]:
    """Those that have all of the words."""
    corpora = project.corpora()["name"].tolist()[::-1]
    most = _MOST_FOUND if len(corpora) == 1 else _MOST_IN_SEVERAL_CORPORA
    found: list[str] = []
    for corpus in corpora:
        own_ids = project.browse_passages(typed, corpus=corpus, limit=most - len(found))["doc_id"]
        found += [project.doc_id(own_id, corpus) if len(corpora) > 1 else own_id for own_id in own_ids]
        if len(found) >= most:
            widgets.caption(f"This list covers only the first {most:,} matching passages. Add more words.")
            break
    return found
