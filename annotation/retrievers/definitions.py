"""Named retrievers. They are in a file on the server, and never in the database, an archive or a page's hands."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomlkit
from pydantic import ValidationError
from tomlkit.exceptions import TOMLKitError

from annotation.advice import Advice
from annotation.errors import InputError, NotFoundError
from annotation.formats.text import File
from annotation.retrievers.kinds import KINDS
from annotation.retrievers.kinds.base import Retriever
from annotation.settings import clean_name
from annotation.store.database import Database
from annotation.wording import quoted

FILE_VARIABLE, FILE_NAME = "ANNOTATION_RETRIEVERS", "retrievers.toml"
_BUILT_IN = {"bm25": {"kind": "bm25"}}


def file_of(database: Database) -> Path:
    """Beside the database or, for PostgreSQL, in the current folder."""
    beside = (database.path.parent if database.path else Path()) / FILE_NAME
    return Path(os.environ.get(FILE_VARIABLE) or beside).absolute()


def kinds(database: Database, project: str) -> dict[str, str]:
    """The kind of each retriever that this project may ask, by its name."""
    found = {name: _checked(name, table) for name, table in _tables(database).items()}
    return {name: each.kind for name, each in found.items() if each.serves(project)}


def named(database: Database, name: str, project: str) -> Retriever:
    tables = _tables(database)
    if name in tables and (found := _checked(name, tables[name])).serves(project):
        return found
    raise NotFoundError(
        f'This project has no retriever "{name}". It has: {", ".join(kinds(database, project))}.',
        advice=[Advice(retriever="NAME"), Advice("retriever NAME kind=KIND url=URL")],
    )


def drafted(database: Database, name: str, settings: Mapping[str, Any]) -> Retriever:
    """The retriever with these settings changed. None or an empty text takes a setting out."""
    path, name = file_of(database), clean_name(name, "retriever")
    table = _read(path).unwrap().get(name, {})
    if not isinstance(table, dict):
        raise InputError(f'"{name}" must be a table of settings, under the heading [{name}].', path.name)
    if settings.get("kind", table.get("kind")) != table.get("kind"):
        table = {}
    given = dict(settings)
    if kind := KINDS.get(str(given.get("kind") or table.get("kind"))):
        given |= {key: _from(path.parent, value) for key, value in kind.paths_in(given).items()}
    return _checked(name, _merged(table, given))


def save(database: Database, name: str, retriever: Retriever | None) -> Path:
    """None removes it. The file keeps its comments."""
    path, name = file_of(database), clean_name(name, "retriever")
    document = _read(path)
    if retriever is None:
        if name not in document:
            raise NotFoundError(f'{path} does not define "{name}".')
        del document[name]
    else:
        settings = retriever.model_dump(mode="json", exclude_defaults=True)
        table = document.setdefault(name, tomlkit.table())
        for key in table.keys() - settings.keys():
            del table[key]
        table.update({key: value for key, value in settings.items() if table.get(key) != value})
    path.write_text(document.as_string(), encoding="utf-8")
    return path


def _tables(database: Database) -> dict[str, Any]:
    tables = _read(file_of(database)).unwrap()
    return tables | {name: table for name, table in _BUILT_IN.items() if name not in tables}


def _read(path: Path) -> tomlkit.TOMLDocument:
    if not path.exists():
        return tomlkit.document()
    try:
        return tomlkit.parse(File.of(path).read_text())
    except TOMLKitError as error:
        raise InputError(f"this is not valid TOML: {error}", path.name) from None


def _checked(name: str, table: object) -> Retriever:
    source = f'The retriever "{name}"'
    kind = KINDS.get(str(table.get("kind"))) if isinstance(table, dict) else None
    if kind is None:
        raise InputError(f"its kind must be one of {', '.join(KINDS)}.", source)
    try:
        return kind.model_validate(table)
    except ValidationError as errors:
        error = errors.errors()[0]  # Its input is not quoted, as that may be a secret.
        key, said = ".".join(map(str, error["loc"])), error["msg"].removeprefix("Value error, ")
        problems = {
            "missing": f'it needs "{key}".',
            "extra_forbidden": f'"{key}" is not one of its settings, which are {quoted(kind.model_fields)}.',
        }
        raise InputError(problems.get(error["type"], f"{key}: {said}" if key else said), source) from None


def _merged(table: object, changes: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(table) if isinstance(table, Mapping) else {}
    for key, value in changes.items():
        merged[key] = _merged(merged.get(key), value) if isinstance(value, Mapping) else value
    return {key: value for key, value in merged.items() if value not in (None, "")}


def _from(folder: Path, path: str) -> str:
    """A path from the current folder, as the file in `folder` has to name it."""
    whole = Path(path).absolute()
    return (whole.relative_to(folder) if whole.is_relative_to(folder) else whole).as_posix()
