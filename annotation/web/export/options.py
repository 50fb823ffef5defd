"""An export's format, and the choices that go with it."""

import streamlit as st

from annotation import EXPORT_FORMATS, ExportOptions, Project
from annotation.web import address, widgets
from annotation.web.auth import session

_WIDTH = 280


def choose(project: Project) -> tuple[str, ExportOptions]:
    """Shows only the options that the format takes and the project has something for."""
    saved = [snapshot.name for snapshot in project.snapshots()]
    models, scale = project.model_names(), project.settings.scale
    corpus = snapshot = fill_from = index = worst = None
    with st.container(horizontal=True):
        format = _format()
        options = EXPORT_FORMATS[format].options
        if "snapshot" in options and saved:
            snapshot = _optional("Labels", "snapshot", "The current labels", "Snapshot: ", saved)
        if "corpus" in options and not snapshot and len(corpora := project.corpora()["name"].tolist()) > 1:
            usual = f"The newest ({corpora[-1]})" if "snapshot" in options else "All"
            corpus = _optional("Corpus", "corpus", usual, "", corpora[::-1])
        if "fill_from" in options and models and not snapshot:
            fill_from = _optional("Unjudged pairs", "fill", "Leave them out", "Fill from the model: ", models)
        if "index" in options:
            index = st.text_input(
                "Elasticsearch index", width=_WIDTH, key=session.key("export.index"), persist_state="page"
            )
            index = index.strip() or None
        if "negatives_up_to" in options and scale.relevant_from > 1:
            grades = {str(grade): f"{grade} {scale.names[grade]}" for grade in range(scale.relevant_from)}
            worst = address.select(
                "Highest grade of a negative",
                "negatives",
                list(grades),
                "0",
                format_func=grades.get,
                width=_WIDTH,
            )
    with st.container():
        if "snapshot" not in options and (asked := address.get("snapshot")) in saved:
            widgets.notice(
                f'This format has the data of today, and not of the snapshot "{asked}".', "warning"
            )
    return format, ExportOptions(
        corpus=corpus,
        snapshot=snapshot,
        fill_from=fill_from,
        index=index,
        negatives_up_to=int(worst) if worst else None,
    )


def _format() -> str:
    titles = {name: each.title for name, each in EXPORT_FORMATS.items()}
    return (
        address.select("Format", "format", list(titles), "trec", format_func=titles.get, width=_WIDTH)
        or "trec"
    )


def _optional(label: str, name: str, without: str, prefix: str, names: list[str]) -> str | None:
    titles = {"": without} | {each: prefix + each for each in names}
    return address.select(label, name, list(titles), "", format_func=titles.get, width=_WIDTH) or None
