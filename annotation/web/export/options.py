"""The choices that go with an export's format."""

import streamlit as st

from annotation import EXPORT_FORMATS, ExportOptions, Project
from annotation.web.auth import session

_WIDTH = 360


def choose(project: Project, format: str) -> ExportOptions:
    """Shows only the options that the format heeds and the project has something for."""
    options = EXPORT_FORMATS[format].options
    saved = [snapshot.name for snapshot in project.snapshots()]
    titles, scale = project.model_names(), project.settings.scale
    corpus = snapshot = fill_from = index = worst = None
    with st.container(horizontal=True):
        if "snapshot" in options and saved:
            snapshot = _optional(
                "Labels", "As they stand now", "Snapshot: ", saved, st.query_params.get("snapshot")
            )
        if (
            "corpus" in options
            and snapshot is None
            and len(corpora := project.corpora()["name"].tolist()) > 1
        ):
            usual = f"The newest ({corpora[-1]})" if "snapshot" in options else "All"
            corpus = _optional("Corpus", usual, "Corpus: ", corpora[::-1])
        if "fill_from" in options and titles and snapshot is None:
            fill_from = _optional("Unjudged pairs", "Leave them out", "Fill from the model: ", titles)
        if "index" in options:
            index = st.text_input(
                "Elasticsearch index", width=_WIDTH, key=session.key("export.index"), persist_state="page"
            )
            index = index.strip() or None
        if "negatives_up_to" in options and scale.relevant_from > 1:
            worst = st.selectbox(
                "Highest grade of a negative",
                range(scale.relevant_from),
                format_func=lambda grade: f"{grade} {scale.grades[grade].name}",
                width=_WIDTH,
                key=session.key("export.negatives"),
            )
    return ExportOptions(
        corpus=corpus, snapshot=snapshot, fill_from=fill_from, index=index, negatives_up_to=worst
    )


def _optional(
    label: str, without: str, prefix: str, names: list[str], first: str | None = None
) -> str | None:
    choices = {without: None} | {prefix + name: name for name in names}
    index = names.index(first) + 1 if first in names else 0
    key = session.key(f"export.{label}")
    return choices[st.selectbox(label, choices, index, width=_WIDTH, key=key, persist_state="page")]
