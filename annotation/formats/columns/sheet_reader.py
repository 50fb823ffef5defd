"""Read the tables of sources, and settle their columns under the same statements of the user's."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain

import polars as pl

from annotation.advice import Note
from annotation.errors import InputError
from annotation.formats.columns.mapped_sheet import MappedSheet
from annotation.formats.columns.mapping import recognise
from annotation.formats.readers.detect import read_parts
from annotation.formats.readers.part import Part
from annotation.formats.roles import (
    KEY_ROLES,
    KNOWN_NAMES,
    REPEATABLE,
    ROLES_OF,
    USUAL_NAMES,
    Kind,
    Role,
    Roles,
    Stated,
    plain,
)
from annotation.formats.sheet import Sheet, combine
from annotation.formats.sources import Source
from annotation.wording import quoted


class SheetReader:
    def __init__(self, stated: Stated, is_label: Callable[[str], bool], has_several: bool = False) -> None:
        self.stated, self.is_label, self._has_several = stated, is_label, has_several
        self._used: set[tuple[str, Role]] = set()
        self._seen: list[str] = []

    def parts(self, source: Source, kind: Kind, header: Sequence[str] = ()) -> list[Part]:
        stated = headers_in(self.stated)
        return read_parts(source, kind, KNOWN_NAMES.union(filter(None, map(plain, [*stated, *header]))))

    def start_of(self, part: Part, own: Stated = (), all_relevant: bool = False) -> MappedSheet:
        """The first rows, with the question, if any, left open. `own` is what was said of this table alone."""
        return self._recognise(part, next(part.batches), own, all_relevant)

    def whole(self, part: Part, own: Stated = (), all_relevant: bool = False) -> MappedSheet:
        table = self._recognise(part, combine(part.batches), own, all_relevant)
        if not len(table):
            raise InputError("there are no rows.", table.sheet.source)
        return _settled(table)

    def only(self, part: Part, doc_ids: pl.Series, own: Stated = ()) -> tuple[MappedSheet, int]:
        """The passages with these ids, and how many there were in all. The others pass through in batches."""
        start = _settled(self.start_of(part, own))
        if not start.has(Role.DOC_ID):
            raise InputError(
                "the table has no column of ids, so the named passages cannot be found in it.",
                start.sheet.source,
            )
        kept, total, wanted = [], 0, doc_ids.implode()
        # Each look-up starts by hashing all the ids, so it has to serve a number of rows in step with them.
        for sheet in _at_least(len(doc_ids) // 8, chain([start.sheet], part.batches)):
            total += len(sheet)
            named = sheet.where(sheet.text(start.header(Role.DOC_ID)).is_in(wanted))
            # Filtered texts point into their batch. Joining each to "" copies them, and lets the batch go.
            kept.append(replace(named, cells=named.cells.with_columns(pl.col(pl.String) + "")))
        return self._recognise(replace(part, roles=start.mapping.roles), combine(kept), own), total

    def require_all_used(self, of_files: Stated = ()) -> None:
        for name, role in (*self.stated, *of_files):
            if (name, role) not in self._used:
                raise InputError(
                    f'There is no column named "{name}" that can have the role {role}. '
                    f"The columns are {quoted(dict.fromkeys(self._seen))}."
                )

    def _general(self, kind: Kind, sheet: Sheet) -> Stated:
        """Among several files, leaving out a column does not mean the one text of the queries or passages."""
        text = {Kind.QUERIES: Role.QUERY, Kind.PASSAGES: Role.PASSAGE}.get(kind)
        if not (text and self._has_several):
            return self.stated
        texts = [plain(header) for header in sheet.header if plain(header) in USUAL_NAMES[text]]
        return [
            (name, role) for name, role in self.stated if role is not Role.IGNORE or [plain(name)] != texts
        ]

    def _said(
        self, own: Stated, match: Callable[[Stated], dict[str, tuple[str, Role]]], of_all: Stated
    ) -> Roles:
        """What is said of one source outranks what is said of all."""
        general, special = match(of_all), match(own)
        self._used.update(general.values(), special.values())
        taken = {role for _, role in special.values() if role not in REPEATABLE}
        kept = {header: role for header, (_, role) in general.items() if role not in taken}
        return kept | {header: role for header, (_, role) in special.items()}

    def _said_of_keys(self, own: Stated, outer: Sheet, items: Sheet, column: str) -> Roles:
        """A key is called `contexts.id`, or just `id` unless the table has such a column itself."""
        self._seen += [f"{column}.{key}" for key in items.header]
        keys = {key.casefold(): key for key in items.header}
        for header in outer.header:
            keys.pop(header.casefold(), None)
        keys |= {f"{column}.{key}".casefold(): key for key in items.header}

        def match(stated: Stated) -> dict[str, tuple[str, Role]]:
            about_keys = ((name, role) for name, role in stated if role in KEY_ROLES)
            return {
                keys[name.casefold()]: (name, role) for name, role in about_keys if name.casefold() in keys
            }

        return self._said(own, match, self.stated)

    def _recognise(self, part: Part, sheet: Sheet, own: Stated, all_relevant: bool = False) -> MappedSheet:
        self._seen += sheet.header
        said = self._said(own, partial(_match_headers, sheet, part.kind), self._general(part.kind, sheet))
        settled = {header: role for header, role in part.roles.items() if role not in said.values()}
        if Role.RANK in said.values():
            settled = {header: role for header, role in settled.items() if role is not Role.SCORE}
        mapping = recognise(sheet, part.kind, settled | said, self.is_label, all_relevant)
        mapping = replace(
            mapping, notes=[*part.notes, *mapping.notes], question=_said_twice(said) or mapping.question
        )
        is_clean = part.has_clean_ids and not said
        of_keys = partial(self._said_of_keys, own, sheet.first(0))
        return MappedSheet(part.kind, sheet, mapping, part.name, is_clean, of_keys)


def headers_in(stated: Stated) -> list[str]:
    """Without the columns that are named by their number."""
    return [name for name, _ in stated if not name.isdigit()]


def _match_headers(sheet: Sheet, kind: Kind, stated: Stated) -> dict[str, tuple[str, Role]]:
    """The statements that are about this table, by the header as the table spells it."""
    headers = {str(place): header for place, header in enumerate(sheet.header, 1)}
    headers |= {header.casefold(): header for header in sheet.header} | {h: h for h in sheet.header}
    return {
        header: (name, role)
        for name, role in stated
        if role in ROLES_OF[kind] and (header := headers.get(name) or headers.get(name.strip().casefold()))
    }


def _said_twice(said: Roles) -> Note | None:
    for role in Role:
        headers = [header for header, its in said.items() if its is role]
        if len(headers) > 1 and role not in REPEATABLE:
            return Note(f"only one column can be the {role}, not {quoted(headers)}.")
    return None


def _settled(table: MappedSheet) -> MappedSheet:
    if question := table.mapping.question:
        raise InputError(str(question), table.sheet.source, advice=question.advice)
    return table


def _at_least(rows: int, sheets: Iterable[Sheet]) -> Iterator[Sheet]:
    waiting: list[Sheet] = []
    for sheet in sheets:
        waiting.append(sheet)
        if sum(map(len, waiting)) >= rows:
            yield combine(waiting)
            waiting = []
    if waiting:
        yield combine(waiting)
