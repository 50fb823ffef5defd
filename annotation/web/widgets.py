"""What the pages share. Streamlit reads most text as Markdown; whatever goes through here stays as typed."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from html import escape
from importlib.resources import files
from typing import Literal, NoReturn

import streamlit as st

from annotation.errors import AnnotationError

NoticeKind = Literal["info", "success", "warning", "error"]

_STYLE = f"<style>{files('annotation.web').joinpath('pages.css').read_text(encoding='utf-8')}</style>"
# In a block of its own, since it is run more than once.
_SCRIPT = "<script>{{{}\n{}}}</script>".format(
    *(
        files("annotation.web").joinpath(name).read_text(encoding="utf-8")
        for name in ("desk/direction.js", "pages.js")
    )
)
_FLASH = "widgets.flash"
_NEXT_PAGE = "widgets.next_page"
_VERDICTS: dict[str, NoticeKind] = {"better": "success", "worse": "error", "undecided": "warning"}
_SIGNS = {"info": "i", "success": "✓", "warning": "!", "error": "✕"}


def begin_page() -> None:
    if page := st.session_state.pop(_NEXT_PAGE, None):
        st.switch_page(f"pages/{page}.py")
    st.html(_STYLE)
    # The place is always kept, so that what follows does not move and lose its state.
    with st.empty():
        flashed()


def watch_from_browser(project_key: int | None, role: str | None) -> None:
    """What a lead's or a viewer's page must do without the server: see pages.js."""
    drawn_for = f'<span hidden data-project="{project_key}" data-drawn-for="{role}"></span>'
    st.html(drawn_for + _SCRIPT, unsafe_allow_javascript=True)


def text(sentence: str) -> None:
    st.html(f'<p class="plain" dir="auto">{escape(sentence)}</p>')


def caption(sentence: str) -> None:
    st.html(f'<p class="plain caption" dir="auto">{escape(sentence)}</p>')


def heading(title: str, level: Literal[2, 3] = 3) -> None:
    """`level` is 2 where no `st.header` stands above it, so that a screen reader's outline has no gap."""
    st.html(f'<h{level} class="plain" dir="auto">{escape(title)}</h{level}>')


def notice(sentence: str, kind: NoticeKind = "info", *, sticky: bool = False) -> None:
    st.html(
        f'<div class="notice {kind}{" flash" * sticky}" role="{"alert" if kind == "error" else "status"}">'
        f'<b role="img" aria-label="{kind}">{_SIGNS[kind]}</b><p class="plain">{escape(sentence)}</p></div>'
    )


def verdict(verdict: str, sentence: str) -> None:
    """A notice that is as grave as the verdict on two runs."""
    notice(sentence, _VERDICTS.get(verdict, "info"))


def flash(sentence: str, place: str = "top") -> None:
    """A notice of success in the next run, for a page that is about to rerun."""
    st.session_state[f"{_FLASH}.{place}"] = sentence


def flashed(place: str = "top") -> None:
    if message := st.session_state.pop(f"{_FLASH}.{place}", None):
        notice(message, "success", sticky=place == "top")


def go(page: str) -> NoReturn:
    """Opens pages/<page>.py on the next run: until there is a project, the sidebar has no such page."""
    st.session_state[_NEXT_PAGE] = page
    st.rerun()


@contextmanager
def errors() -> Iterator[None]:
    """Shows what went wrong inside the block, and lets the page go on after it."""
    try:
        yield
    except AnnotationError as error:
        notice(error.message, "error")


@contextmanager
def progress_bar() -> Iterator[Callable[[str, float], None]]:
    place, shown_at = st.empty(), 0.0

    def update(step: str, share: float) -> None:
        nonlocal shown_at
        if share >= 1 or time.monotonic() > shown_at + 0.2:
            shown_at = time.monotonic()
            with place.container(gap=None):
                caption(step)
                st.progress(min(share, 1.0))

    try:
        yield update
    finally:
        place.empty()


def link(page: str, label: str, **query: str) -> None:
    """To pages/<page>.py. The label is Markdown, so it must hold nobody's text."""
    project = {name: st.query_params[name] for name in ["project"] if name in st.query_params}
    st.page_link(
        f"pages/{page}.py", label=label, icon=":material/arrow_forward:", query_params=project | query
    )


def folded(title: str, sentences: Iterable[str]) -> None:
    """What does not change the answer: how to read it, and the smaller caveats. `title` is Markdown."""
    if lines := list(dict.fromkeys(filter(None, sentences))):
        with st.expander(title):
            for sentence in lines:
                text(sentence)


@contextmanager
def fold(title: str, *, expanded: bool = False) -> Iterator[bool]:
    """Tells whether it is open, so that what is slow to make waits until then. `title` is Markdown."""
    box = st.expander(title, expanded, key=f"fold.{title}", on_change="rerun")
    with box:
        yield bool(box.open)


def empty(sentence: str, page: str | None) -> NoReturn:
    """Ends a page that has nothing to show, with the way to the page that changes that, if the visitor has one."""
    notice(sentence)
    if page:
        link(page, f"Go to {page.capitalize()}")
    st.stop()


def signed_in_as(name: str) -> None:
    st.html(
        f'<p class="plain caption">Signed in as <bdi>{escape(name)}</bdi> · <a href="/sign-out">Sign out</a></p>'
    )
