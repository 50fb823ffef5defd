"""The models that have labels."""

import streamlit as st

from annotation import Project
from annotation.web import address, markup, widgets


def show(project: Project) -> None:
    models = project.models()
    if not models:
        return
    markup.table(
        ["Model", "Labels", "Can I use it?"],
        ([model.title, f"{model.labels:,}", report_link("Open its report", model.title)] for model in models),
        label="Models",
    )


def report_link(words: str, title: str) -> str:
    return markup.link(words, f"agreement{address.href(view='model', model=title)}")


def offer_to_delete(project: Project) -> None:
    models = project.models()
    if not models:
        return
    with st.expander("Delete a model's labels"), widgets.errors():
        titles = sorted(model.title for model in models)
        title = st.selectbox("Labels of", titles, index=None, key=f"assist.{project.key}.delete")
        if title and st.button("Delete them permanently", key=f"assist.{project.key}.delete.{title}"):
            project.remove_model(title)
            widgets.flash(f"The labels of {title} are deleted.")
            st.rerun()
