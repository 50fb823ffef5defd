"""The models that have labels."""

import streamlit as st

from annotation import Project
from annotation.web import widgets


def show(project: Project) -> None:
    models = project.models()
    if not models:
        return
    st.header("Models")
    st.dataframe(
        [
            {"Model": model.name, "Prompt version": model.prompt_version, "Labels": model.labels}
            for model in models
        ],
        column_config={"Labels": st.column_config.NumberColumn(format="localized")},
    )
    widgets.link("agreement", "See what their labels are worth")
    with st.expander("Delete a model's labels"), widgets.errors():
        titles = sorted(model.title for model in models)
        title = st.selectbox("Labels of", titles, index=None, key=f"assist.{project.key}.delete")
        if title and st.button("Delete them for good", key=f"assist.{project.key}.delete.{title}"):
            project.remove_model(title)
            widgets.flash(f"The labels of {title} are deleted.")
            st.rerun()
