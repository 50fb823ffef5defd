"""Reversible escapes for text that a file format would otherwise break up or run."""

import re
from collections.abc import Callable

import polars as pl

from annotation.formats.sheet import map_distinct

# `_x0020_` is the escape of SQL/XML and Office files. Unlike `%20`, it hardly occurs in real ids such as
# URLs, so those are written as they are and any file can be decoded without knowing where it came from.
_ESCAPED = [code for code in range(0x3001) if chr(code).isspace() or chr(code) in "#_-"]
_CODE = "|".join(f"{code:04X}" for code in _ESCAPED)
_UNSAFE = re.compile(rf"\s|_(?=x(?:{_CODE})[_\s])")
_ESCAPE = re.compile(f"_x({_CODE})_")
FORMULA = r"'*[=+\-@\t\r]"
_NEGATIVE_NUMBER = r"^-[0-9]+(\.[0-9]+)?$"


def encode_ids(ids: pl.Series, *, starts_line: bool = False) -> pl.Series:
    """Ids fit for a file split at white space: `Audit Rights` becomes `Audit_x0020_Rights`.

    trec_eval skips a line that starts with `#`, so that is escaped too where the id starts the line.
    """
    encoded = _rewrite(ids, r"[^!-~]|_x", lambda text: _UNSAFE.sub(_escape, text))
    return encoded.str.replace("^#", "_x0023_") if starts_line else encoded


def decode_ids(ids: pl.Series) -> pl.Series:
    """The reverse of `encode_ids`."""
    return _rewrite(ids, "_x", lambda text: _ESCAPE.sub(_unescape, text))


def guard_cells(cells: pl.Series) -> pl.Series:
    """Cells that a spreadsheet shows as text: `=1+1` becomes `'=1+1`, and `'=1+1` becomes `''=1+1`."""
    cell = pl.first()
    is_formula = cell.str.contains(f"^{FORMULA}") & ~cell.str.contains(_NEGATIVE_NUMBER)
    guarded = pl.when(is_formula).then("'" + cell).otherwise(cell)
    return cells.to_frame().select(guarded).to_series().alias(cells.name)


def unguard_cells(cells: pl.Series) -> pl.Series:
    """The reverse of `guard_cells`."""
    return cells.str.replace(f"^'({FORMULA})", "${1}") if cells.str.starts_with("'").any() else cells


def _escape(match: re.Match[str]) -> str:
    return f"_x{ord(match[0]):04X}_"


def _unescape(match: re.Match[str]) -> str:
    return chr(int(match[1], 16))


def _rewrite(texts: pl.Series, sign: str, change: Callable[[str], str]) -> pl.Series:
    """`change` applied once to each distinct text, and not at all unless one matches `sign`."""
    return map_distinct(texts, change) if texts.str.contains(sign).any() else texts
