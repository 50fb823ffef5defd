"""Small pieces of HTML for the pages. Whatever is not `Markup` already is escaped, so people's text stays text."""

from collections.abc import Iterable, Sequence

import streamlit as st
from markupsafe import Markup

from annotation import Scale

_EXCERPT = 120


def link(text: str, href: str) -> Markup:
    """`href` comes from `address.href`."""
    return Markup('<a class="within" href="{}"><bdi>{}</bdi></a>').format(href, text)


def muted(text: str) -> Markup:
    return Markup('<span class="caption">{}</span>').format(text)


def excerpt(text: str, most: int = _EXCERPT) -> str:
    line = " ".join(text.split())
    return line if len(line) <= most else f"{line[: most - 1].rstrip()}…"


def grade(scale: Scale, number: int | None, *, named: bool = True) -> Markup:
    """A grade with its colour: greys below the threshold, and deeper greens from it. None is an unjudged pair."""
    if number is None:
        return Markup('<span class="grade unjudged">Unjudged</span>')
    if number >= scale.relevant_from:
        sign, tone = "✓", "top" if number == len(scale.grades) - 1 else "relevant"
    else:
        sign, tone = "✗", "near" if number else "lowest"
    name = f" {scale.grades[number].name}" if named else ""
    return Markup('<span class="grade {}">{} {}{}</span>').format(tone, sign, number, name)


def line(*parts: str) -> None:
    st.html(Markup('<p class="parts">{}</p>').format(Markup(" ").join(part for part in parts if part)))


def table(headers: Sequence[str], rows: Iterable[Sequence[str]], *, label: str) -> None:
    """A short table whose cells may hold links and grades. A long one is better as `st.dataframe`."""
    head = Markup().join(Markup('<th scope="col">{}</th>').format(header) for header in headers)
    body = Markup().join(
        Markup("<tr>{}</tr>").format(Markup().join(Markup("<td>{}</td>").format(cell) for cell in row))
        for row in rows
    )
    st.html(
        Markup(
            '<div class="listing" role="region" tabindex="0" aria-label="{}">'
            "<table><thead><tr>{}</tr></thead><tbody>{}</tbody></table></div>"
        ).format(label, head, body)
    )
