"""What can be read: paths, uploads, data frames and Python's own lists, dicts and generators."""

import dataclasses
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from annotation.errors import InputError
from annotation.formats.text import File

if TYPE_CHECKING:
    import pandas as pd
    import polars as pl

Source: TypeAlias = (
    "str | os.PathLike[str] | File | pd.DataFrame | pl.DataFrame"
    " | Mapping[Any, Any] | Iterable[Mapping[str, object]] | Iterable[tuple[Any, ...]]"
)
Sheets: TypeAlias = str | Mapping[str, str] | None
"""A workbook's sheet: one for all, or by the file's name or by what it is given as, such as `queries`."""
HeaderRows: TypeAlias = int | Mapping[str, int] | None
"""The same for the header's row, from 1; 0 if there is none."""
EVERY_FILE = "*"
"""In either, the key for the files that have none of their own."""


def as_folder(source: Source) -> Path | None:
    path = Path(source).expanduser() if isinstance(source, str | os.PathLike) and str(source) else None
    return path if path and os.path.isdir(path) else None  # noqa: PTH112 - as in `File.of`


def as_file(source: Source) -> File | None:
    """None for a folder, and for what is in memory."""
    return File.of(source) if isinstance(source, str | os.PathLike | File) and not as_folder(source) else None


def several(sources: "Source | Iterable[Source] | None") -> list[Source]:
    """One source or many, as a list. A list of rows is one source."""
    given: Any = sources
    if given is None:
        return []
    if isinstance(given, str | os.PathLike | File | Mapping) or hasattr(given, "columns"):
        return [given]
    items = iter(given)
    first = list(islice(items, 1))
    if first and (field_names(first[0]) or (isinstance(given, Iterator) and _is_flat_row(first[0]))):
        # A generator may give a whole corpus, so it is not made into a list.
        return [chain(first, items) if isinstance(given, Iterator) else given]
    given = [*first, *items]
    return [given] if given and all(map(_is_flat_row, given)) else list(given)


def _is_flat_row(item: object) -> bool:
    return isinstance(item, Mapping) and any(isinstance(value, str | int | float) for value in item.values())


def field_names(row: object) -> Sequence[str]:
    """Those of a named tuple or a dataclass; none for anything else."""
    if isinstance(row, tuple):
        return getattr(row, "_fields", ())
    is_row = dataclasses.is_dataclass(row) and not isinstance(row, File)
    return list(getattr(row, "__dataclass_fields__", ())) if is_row else ()


def run_files(sources: Iterable[Source]) -> list[Source]:
    """Each folder gives way to the files in it, by name."""
    found: list[Source] = []
    for source in sources:
        if folder := as_folder(source):
            files = [path for path in sorted(folder.iterdir()) if path.is_file() and _may_be_run(path)]
            if not files:
                raise InputError("this folder has no files.", str(source))
            found += files
        else:
            found.append(source)
    return found


def _may_be_run(path: Path) -> bool:
    return not is_hidden(path.name) and not is_about_data(path.name)


def is_hidden(name: str) -> bool:
    """A file or folder that a system or an editor left."""
    return name.startswith((".", "~$")) or name.lower() in ("__macosx", "thumbs.db", "desktop.ini")


def is_about_data(name: str) -> bool:
    return Path(name).stem.lower() in ("readme", "license", "licence")
