"""What a user says of sheets, columns and labels: for every file, or under a file's name for that one alone."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from annotation.advice import Advice, Note
from annotation.errors import InputError
from annotation.formats.roles import Columns, Kind, Stated, stated_roles
from annotation.formats.sources import EVERY_FILE, HeaderRows, Sheets, Source, as_file
from annotation.formats.text import File
from annotation.wording import quoted


class FileMappings:
    def __init__(
        self,
        columns: Columns | None,
        label_map: Mapping[Any, Any] | None,
        sheet: Sheets = None,
        header_row: HeaderRows = None,
    ) -> None:
        self._sheets, self._header_rows = _by_file(sheet), _by_file(header_row)
        general, by_file = _divide(columns)
        self.stated = stated_roles(general)
        self._columns = {name: stated_roles(own) for name, own in by_file.items()}
        self._label_map, self._label_maps = _divide(label_map)
        self._met: set[str] = set()

    def columns_of(self, source: Source, name: str | None = None) -> Stated:
        """What is said of this source alone."""
        return [each for key in self._keys(self._columns, source, name) for each in self._columns[key]]

    def label_map_of(self, source: Source) -> dict[object, object]:
        own = (self._label_maps[key] for key in self._keys(self._label_maps, source, None))
        return self._label_map | {value: grade for each in own for value, grade in each.items()}

    def laid_out(self, source: Source, kind: Kind) -> Source:
        """With its sheet and header row. These may also be given under the kind, as one workbook can hold several."""
        if not (file := as_file(source)):
            return source
        for name, said in (("sheet", self._sheets), ("header_row", self._header_rows)):
            keys = self._keys(said, source, kind) or self._keys(said, source, EVERY_FILE)
            if keys and getattr(file, name) is None:
                file = replace(file, **{name: said[keys[-1]]})
        return file

    @property
    def of_files(self) -> Stated:
        return [each for own in self._columns.values() for each in own]

    def require_all_met(self) -> None:
        said = {**self._columns, **self._label_maps, **self._sheets, **self._header_rows}
        if unknown := [key for key in said if key not in self._met and key != EVERY_FILE]:
            raise InputError(f"There is a mapping for {quoted(unknown)}, but no such file was given.")

    def _keys(self, said: Iterable[str], source: Source, name: str | None) -> list[str]:
        path = _path(source)
        spellings = (path, Path(path.name), Path(path.stem)) if path else ()
        keys = [key for key in said if key == name or Path(key) in spellings]
        self._met.update(keys)
        return keys


@contextmanager
def advice_for(source: Source, notes: list[Note], *arguments: str, name: str | None = None) -> Iterator[None]:
    """Confines to this file what errors and new notes advise for these arguments, so no other is changed."""
    path, before = name or _path(source), len(notes)

    def confined(advice: Iterable[Advice]) -> Iterator[Advice]:
        for each in advice:
            own = {
                key: {str(path): value} for key, value in each.arguments.items() if path and key in arguments
            }
            yield Advice(each.command, **{**each.arguments, **own})

    try:
        yield
    except InputError as error:
        if not error.advice:
            raise
        raise InputError(error.problem, error.source, error.line, advice=confined(error.advice)) from None
    notes[before:] = [Note(note, confined(note.advice)) for note in notes[before:]]


def _path(source: Source) -> Path | None:
    if isinstance(source, File):
        return Path(source.name)
    return Path(source) if isinstance(source, str | os.PathLike) else None


def _by_file(said: Sheets | HeaderRows) -> dict[str, Any]:
    if isinstance(said, Mapping):
        return {str(key): value for key, value in said.items()}
    return {} if said is None else {EVERY_FILE: said}


def _divide(said: Mapping[Any, Any] | None) -> tuple[dict[Any, Any], dict[str, Any]]:
    items = (said or {}).items()
    return (
        {key: value for key, value in items if not isinstance(value, Mapping)},
        {str(key): value for key, value in items if isinstance(value, Mapping)},
    )
