"""Judgments that reached the server but do not count until a lead says so."""

from collections.abc import Callable, Sequence

import pandas as pd
import streamlit as st

from annotation import Project
from annotation.web import widgets
from annotation.web.auth import session
from annotation.web.review import pair_list, table
from annotation.wording import counted

_REASONS = {
    "archived": "Answers marked “archived” arrived after the project was archived. "
    "They count if you reopen the project or accept them.",
    "not handed out": "For answers marked “not handed out”, the server has no record that it gave the pair to "
    "that judge. This happens after an upgrade or a restored backup, or when somebody guesses ids.",
}


def show(project: Project) -> None:
    st.title("Kept aside")
    waiting = project.kept_aside()
    if waiting.empty:
        widgets.notice(
            "Nothing is kept aside. Answers that arrive after the project is archived appear here."
        )
        return
    widgets.text(f"{counted(len(waiting), 'answer')} arrived but did not count toward the qrels.")
    for reason in waiting["reason"].unique():
        widgets.caption(_REASONS[reason])
    judge = st.selectbox(
        "Judge",
        sorted(set(waiting["judge"])),
        index=None,
        placeholder="All",
        width=360,
        key="review.aside.judge",
    )
    shown = (waiting[waiting["judge"] == judge] if judge else waiting).head(table.MOST_ROWS)
    queries, passages = project.query_texts(), pair_list.passage_texts(project, shown["doc_id"].tolist())
    texts = {"query": shown["query_id"].map(queries.get), "passage": shown["doc_id"].map(passages)}
    table.show(pd.DataFrame(texts).join(shown.drop(columns="id")))

    def settle(act: Callable[[Sequence[str]], int], done: str) -> None:
        """Runs before the page does, so it takes only the answers that were on screen."""
        session.lead_project()
        with widgets.errors():
            widgets.flash(f"{done} {counted(act(shown['id'].tolist()), 'answer')}.")

    with st.container(horizontal=True):
        accept = project.accept_aside, "Accepted"
        st.button("Accept these", type="primary", on_click=settle, args=accept, key="review.aside.accept")
        with st.popover("Discard these…", key="review.aside.ask"):
            discard = project.discard_aside, "Discarded"
            st.button("Discard them permanently", on_click=settle, args=discard, key="review.aside.discard")
