"""The Data page's search: find a passage that no run found, and add it to the pool."""

import streamlit as st

from annotation import Project
from annotation.web import address, markup, widgets
from annotation.web.auth import session

_CHARACTERS_SHOWN = 600


def show(project: Project) -> None:
    queries = dict(project.queries().fillna("")[["query_id", "text"]].values)
    if not queries:
        widgets.caption(
            "Import queries and passages first. You can then search for an answer that no run found."
        )
        return
    widgets.caption(
        "Search all passages for an answer that no run found. A passage that you add is judged next."
    )
    first = next(iter(queries))
    query_id = (
        address.select(
            "For the query",
            "query",
            list(queries),
            first,
            clears=["search"],
            format_func=lambda key: f"{markup.excerpt(queries[key])} ({key})",
        )
        or first
    )
    words = address.search("Search for", placeholder="The query's own words") or queries[query_id]
    with widgets.errors():
        with st.spinner("Searching", show_time=True):
            hits = project.search(query_id, words).fillna("").to_dict("records")
        if not hits:
            widgets.caption("No passage has any of these words.")
        for hit in hits:
            with st.container(border=True, horizontal=True, vertical_alignment="center"):
                with st.container(gap=None):
                    text = markup.excerpt(hit["text"], _CHARACTERS_SHOWN)
                    widgets.text("\n".join(filter(None, [hit["title"], text])))
                    widgets.caption(hit["doc_id"])
                label = "In the pool" if hit["pooled"] else "Add to the pool"
                key = session.key(f"data.add.{query_id, hit['doc_id']}")
                if st.button(label, key=key, disabled=hit["pooled"], width=140):
                    project.add_pair(query_id, hit["doc_id"])
                    st.rerun()
