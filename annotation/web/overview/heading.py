"""A question of the Overview, with the way to its details beside it."""

import streamlit as st

from annotation.web import widgets


def question(title: str, page: str | None = None, label: str = "", **query: str) -> None:
    with st.container(
        horizontal=True, horizontal_alignment="distribute", vertical_alignment="center", gap="xsmall"
    ):
        with st.container(width="content"):
            widgets.heading(title, level=2)
        if page:
            widgets.link(page, label, **query)
