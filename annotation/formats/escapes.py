"""Reversible escapes for text that a file format would otherwise break up or run."""

import re
from collections.abc import Callable

import pyarrow as pa
import pyarrow.compute as pc

# `_x0020_` is the escape of SQL/XML and Office files. Unlike `%20`, it hardly occurs in real ids such as
# URLs, so those are written as they are and any file can be decoded without knowing where it came from.
_ESCAPED = [code for code in range(0x3001) if chr(code).isspace() or chr(code) in "#_"]
_CODE = "|".join(f"{code:04X}" for code in _ESCAPED)
_UNSAFE = re.compile(rf"\s|_(?=x(?:{_CODE})[_\s])")
_ESCAPE = re.compile(f"_x({_CODE})_")
FORMULA = r"'*[=+\-@\t\r]"
_NEGATIVE_NUMBER = r"^-\d+(\.\d+)?$"


def encode_ids(ids: pa.ChunkedArray, *, starts_line: bool = False) -> pa.ChunkedArray:
    """Ids fit for a file split at white space: `Audit Rights` becomes `Audit_x0020_Rights`.

    trec_eval skips a line that starts with `#`, so that is escaped too where the id starts the line.
    """
    encoded = _rewrite(ids, r"[^!-~]|_x", lambda text: _UNSAFE.sub(_escape, text))
    return pc.replace_substring_regex(encoded, "^#", "_x0023_") if starts_line else encoded


def decode_ids(ids: pa.ChunkedArray) -> pa.ChunkedArray:
    """The reverse of `encode_ids`."""
    return _rewrite(ids, _ESCAPE.pattern, lambda text: _ESCAPE.sub(_unescape, text))


def guard_cells(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """Cells that a spreadsheet shows as text: `=1+1` becomes `'=1+1`, and `'=1+1` becomes `''=1+1`."""
    guarded = pc.replace_substring_regex(cells, f"^({FORMULA})", r"'\1")
    return pc.if_else(pc.match_substring_regex(cells, _NEGATIVE_NUMBER), cells, guarded)


def unguard_cells(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """The reverse of `guard_cells`."""
    return pc.replace_substring_regex(cells, f"^'({FORMULA})", r"\1")


def _escape(match: re.Match[str]) -> str:
    return f"_x{ord(match[0]):04X}_"


def _unescape(match: re.Match[str]) -> str:
    return chr(int(match[1], 16))


def _rewrite(texts: pa.ChunkedArray, sign: str, change: Callable[[str], str]) -> pa.ChunkedArray:
    """`change` applied once to each distinct text, and not at all unless one matches `sign`."""
    if not pc.any(pc.match_substring_regex(texts, sign)).as_py():
        return texts
    distinct = pc.unique(texts)
    changed = pa.array([text and change(text) for text in distinct.to_pylist()], texts.type)
    return changed.take(pc.index_in(texts, distinct))
