"""What a page shows is in its address, so that a reload, Back and a shared link show the same.

The address is the only record of such a choice: a widget shows it, and writes to it.
"""

from collections.abc import Callable, Sequence
from typing import Any
from urllib.parse import urlencode

import streamlit as st

from annotation.web.auth import session

Value = str | Sequence[str] | None
"""None takes a parameter out of the address."""


def get(name: str) -> str | None:
    return st.query_params.get(name)


def put(**changes: Value) -> None:
    """All at once, so that it is one step for Back."""
    st.query_params.from_dict(_with(changes))


def href(**changes: Value) -> str:
    """For a link to this page with these changes. pages.js follows it without loading the page again."""
    return f"?{urlencode(_with(changes), doseq=True)}"


def views(titles: Sequence[str], default: str | None = None, *, clears: Sequence[str] = ()) -> str:
    """The row of a page's views. Choosing one `clears` the parameters that belonged to the last."""
    by_slug = {slug(title): title for title in titles}
    chosen = by_slug.get(get("view") or "", default or titles[0])
    key, write = _bind("view", chosen, clears, slug)
    st.segmented_control(
        "View", titles, required=True, wrap=True, label_visibility="collapsed", key=key, on_change=write
    )
    return chosen


def slug(title: str) -> str:
    """A view as the address names it."""
    return title.lower().replace(" ", "-")


def select(
    label: str,
    name: str,
    options: Sequence[str],
    default: str | None,
    *,
    clears: Sequence[str] = (),
    **settings: Any,
) -> str | None:
    """A select box for the parameter `name`. With no default, it can be left empty."""
    asked = get(name)
    if asked and asked not in options and settings.get("accept_new_options"):
        options = [*options, asked]
    chosen = asked if asked in options else default
    index = None if default is None else 0
    key, write = _bind(name, chosen, clears)
    st.selectbox(label, options, index, key=key, on_change=write, **settings)
    return chosen


def select_several(
    label: str, name: str, options: Sequence[str], default: Sequence[str], **settings: Any
) -> list[str]:
    takes_any = settings.get("accept_new_options")
    chosen = [each for each in st.query_params.get_all(name) if takes_any or each in options] or [*default]
    key, write = _bind(name, chosen)
    st.multiselect(label, list(dict.fromkeys([*options, *chosen])), key=key, on_change=write, **settings)
    return chosen


def search(label: str, name: str = "search", *, clears: Sequence[str] = (), **settings: Any) -> str:
    typed = get(name) or ""
    key, write = _bind(name, typed, clears)
    st.text_input(label, icon=":material/search:", key=key, on_change=write, **settings)
    return typed


def switch(label: str, name: str, **settings: Any) -> bool:
    """It is on unless the address says `off`."""
    is_on = get(name) != "off"
    key, write = _bind(name, is_on, encode=lambda on: None if on else "off")
    st.toggle(label, key=key, on_change=write, **settings)
    return is_on


def _bind(
    name: str, value: object, clears: Sequence[str] = (), encode: Callable[[Any], Value] = lambda value: value
) -> tuple[str, Callable[[], None]]:
    """The key by which a widget shows this value, and the callback that writes the next one to the address."""
    key = session.key(f"address.{name}")
    st.session_state[key] = value

    def write() -> None:
        put(**dict.fromkeys(clears), **{name: encode(st.session_state[key]) or None})

    return key, write


def _with(changes: dict[str, Value]) -> dict[str, Any]:
    now = {name: st.query_params.get_all(name) for name in st.query_params}
    return {name: value for name, value in (now | changes).items() if value is not None}
