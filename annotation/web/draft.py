"""Fields that edit stored values, while someone else may be changing the same ones."""

from dataclasses import dataclass, replace

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from annotation.errors import ConflictError
from annotation.web import widgets
from annotation.web.auth import session
from annotation.wording import quoted

_LINES_SHOWN = 6


@dataclass(frozen=True)
class _Basis:
    """The stored value that a field's edit was made against."""

    value: object
    edition: int = 0
    """A new one is a new widget. Setting the old one's value would be undone by a click that is on its way."""
    is_certain: bool = True
    """False at first: after a restart the browser still has its fields, filled from values that we never saw."""


class FormDraft:
    """An untouched field follows what is stored. An edited one keeps what was typed until it is saved."""

    def __init__(self, name: str) -> None:
        self._name = session.key(name)
        self._bases: dict[str, _Basis] = st.session_state.setdefault(self._name, {})
        self._stored: dict[str, object] = {}

    def key(self, title: str, stored: object) -> str:
        """For the widget that edits this value, and has it as its default."""
        self._stored[title], parameter = stored, f"{self._name}.{title}"
        edition = st.query_params.get(parameter, "")
        first = _Basis(stored, int(edition) if edition.isdecimal() else 0, is_certain=False)
        basis = self._bases.setdefault(title, first)
        typed = st.session_state.get(self._key(title), basis.value)
        if typed == basis.value != stored:
            self._take_stored(title, stored)
        elif typed == stored:
            self._bases[title] = replace(basis, value=stored)
        # The address outlasts a restart, as the field does. Writing to it on every run would defeat Back.
        if self._bases[title].edition != first.edition and not typed == basis.value == stored:
            st.query_params[parameter] = str(self._bases[title].edition)
        return self._key(title)

    def is_edited(self) -> bool:
        return any(st.session_state[self._key(title)] != stored for title, stored in self._stored.items())

    def conflicts(self) -> list[str]:
        """The titles of the edited fields that someone else has changed too."""
        for title, stored in self._stored.items():
            if not self._bases[title].is_certain:
                self._keep_typed(title, stored if st.session_state[self._key(title)] == stored else None)
        return [title for title, stored in self._stored.items() if self._bases[title].value != stored]

    def show_conflicts(self) -> None:
        """The other version of each, and the choice between the two."""
        with st.container():
            for title in self.conflicts():
                stored = self._stored[title]
                what = "may have" if self._bases[title].value is None else "has"
                widgets.notice(
                    f'Someone else {what} changed "{title}" meanwhile. Their version is:', "warning"
                )
                text = str(stored)
                is_long = text.count("\n") + len(text) // 100 > _LINES_SHOWN
                st.code(text, language=None, wrap_lines=True, height=160 if is_long else "content")
                # A choice holds only for the version that was on screen.
                key, choice = f"{self._key(title)}.{hash(text)}", (title, stored)
                with st.container(horizontal=True):
                    st.button("Keep mine", key=f"{key}.mine", on_click=self._keep_typed, args=choice)
                    st.button("Use theirs", key=f"{key}.theirs", on_click=self._take_stored, args=choice)

    def check(self) -> None:
        """Before saving."""
        if titles := self.conflicts():
            raise ConflictError(f"Nothing was saved. First choose which version of {quoted(titles)} to keep.")

    def saved(self) -> None:
        for title in self._stored:
            self._keep_typed(title, st.session_state.get(self._key(title)))

    def discard(self) -> None:
        for title, stored in self._stored.items():
            self._take_stored(title, stored)

    def _key(self, title: str) -> str:
        return f"{self._name}.{title}.{self._bases[title].edition}"

    def _keep_typed(self, title: str, seen: object) -> None:
        self._bases[title] = _Basis(seen, self._bases[title].edition)

    def _take_stored(self, title: str, stored: object) -> None:
        self._bases[title] = _Basis(stored, self._bases[title].edition + 1)


def kept(name: str, is_shown: bool) -> DeltaGenerator:
    """A place for one view's fields. Another view only hides them, so they keep what was typed or uploaded."""
    place = f".st-key-kept-{name}"
    st.html(f"<style>{place}, div:has(> {place}) {{ {'' if is_shown else 'display: none'} }}</style>")
    return st.container(key=f"kept-{name}")
