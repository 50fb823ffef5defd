"""The pairs that have been decided."""

from typing import Any

import pandas as pd
import streamlit as st

from annotation import Project
from annotation.web import markup, widgets
from annotation.web.review import pair, pair_list
from annotation.wording import counted


def show(project: Project) -> None:
    st.title("Decisions")
    if pair.show_addressed(project, "All decisions", query=None):
        return
    made, scale = project.decisions(), project.settings.scale
    if made.empty:
        widgets.notice("No pair has been decided yet. Decisions from Review and gold pairs appear here.")
        return
    gold = int((made["kind"] == "gold").sum())
    widgets.text(
        f"This project has {counted(len(made), 'decision')}, of which {gold:,} {'is' if gold == 1 else 'are'} gold. "
        "Open a passage to change or undo its decision."
    )

    def details(row: Any) -> list[str]:
        who = f"{'Gold, by' if row.kind == 'gold' else 'By'} {row.judge}"
        note = "" if pd.isna(row.note) else f": {markup.excerpt(row.note)}"
        return [pair_list.grade(scale, row.label), markup.muted(who + note)]

    pair_list.show(project, pair_list.matching(project, made, pair_list.search_box()), details)
