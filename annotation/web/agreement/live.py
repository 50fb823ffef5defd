"""Keeps a page current while people judge."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from annotation import Project

_SOONEST_SECONDS = 5
_LONGEST_SECONDS = 60
_UNASKED = "live.unasked"


@contextmanager
def kept_current(project: Project) -> Iterator[None]:
    """Runs the page again once the labels change, but leaves nearly all of the time to the judges' requests."""
    shown, began = project.version(), time.monotonic()
    yield
    finished = time.monotonic()
    # A first run also loads libraries, so it overstates what the later ones will cost.
    rest = (30 if st.session_state.pop(_UNASKED, False) else 10) * (finished - began)
    pause = round(min(max(_SOONEST_SECONDS, rest), _LONGEST_SECONDS))

    @st.fragment(run_every=pause)
    def watch() -> None:
        if time.monotonic() - finished > pause / 2 and project.version() != shown:
            st.session_state[_UNASKED] = True
            st.rerun()

    watch()
