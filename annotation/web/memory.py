"""What a page keeps between its runs, for one visitor."""

import time
from collections.abc import Callable
from threading import Lock
from typing import Any, TypeVar

import streamlit as st

from annotation.web.auth import session

T = TypeVar("T")

_DOUBLE_CLICK_SECONDS = 3


def remembered(name: str, version: object, make: Callable[[], T]) -> T:
    """`make()`, or what it gave this visitor when `version` was last the same."""
    if name not in st.session_state or st.session_state[name][0] != version:
        st.session_state[name] = version, make()
    value: T = st.session_state[name][1]
    return value


def once(name: str, asked: object, act: Callable[[], T]) -> T:
    """`act()`, for a button whose work cannot be repeated. A double click's second half gets the first's result.

    `asked` tells one request from another. None matches any.
    """
    lock, last = _last_request(name, session.token())
    with lock:
        is_recent = last and time.monotonic() < last["at"] + _DOUBLE_CLICK_SECONDS
        if not (is_recent and asked in (None, last["asked"])):
            last.update(result=act(), asked=asked, at=time.monotonic())
        result: T = last["result"]
    return result


# Not in the session: a second click ends the first run at its next use of that, and opening a project clears it.
@st.cache_resource(show_spinner=False, max_entries=200)
def _last_request(name: str, token: str) -> tuple[Lock, dict[str, Any]]:
    return Lock(), {}
