"""Sentences and tables as the HTML that a notebook shows. Users' text stays text."""

from collections.abc import Iterable
from html import escape

from annotation.reports.text_table import TextTable

Block = str | TextTable

_ROWS_AT_EACH_END = 30
# Jupyter would otherwise typeset whatever stands between two dollar signs.
_NO_MATH = "tex2jax_ignore mathjax_ignore"


def as_html(blocks: Iterable[Block]) -> str:
    parts = (_paragraph(block) if isinstance(block, str) else _table(block) for block in blocks)
    return f'<div class="{_NO_MATH}">{"".join(parts)}</div>'


def _paragraph(text: str) -> str:
    return f'<p dir="auto">{escape(text)}</p>' if text else ""


def _table(table: TextTable) -> str:
    if not table.rows:
        return ""
    body = "".join(_row(row, "td") for row in table.shortened(_ROWS_AT_EACH_END, _ROWS_AT_EACH_END).rows)
    return f"<table><thead>{_row(table.header, 'th')}</thead><tbody>{body}</tbody></table>"


def _row(cells: list[str], tag: str) -> str:
    return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"
