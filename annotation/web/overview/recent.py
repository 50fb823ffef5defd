"""Overview renews itself every few seconds. In a large project, its slow parts do so less often."""

from collections.abc import Callable
from typing import TypeVar

import streamlit as st

from annotation import Project, Status, clock
from annotation.web.memory import remembered

T = TypeVar("T")

LARGE = 10_000
_RENEWED_EVERY = 2 * clock.MINUTE


def recent(project: Project, status: Status, name: str, make: Callable[[], T]) -> T:
    if status.pairs < LARGE:
        return make()
    moment = clock.now() // _RENEWED_EVERY
    version = project.key, project.version(labels=False), status.stopped, not status.labels_needed, moment
    with st.spinner("Scoring…"):
        return remembered(f"overview.{name}", version, make)
