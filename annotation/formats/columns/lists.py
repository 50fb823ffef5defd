"""Tables with a list of passages in each row, such as RAG logs, spread out to a row a pair."""

from dataclasses import replace
from itertools import zip_longest
from typing import NamedTuple

import polars as pl

from annotation.advice import Note
from annotation.errors import InputError
from annotation.formats.columns.guess import ColumnGuess, answers
from annotation.formats.columns.list_cells import items_in
from annotation.formats.columns.mapped_sheet import MappedSheet
from annotation.formats.columns.mapping import ColumnMapping, find_passage
from annotation.formats.readers.part import GIVE_AS_LABELS
from annotation.formats.roles import QUERY_ROLES, RELEVANT, RETRIEVED, WORDS, Kind, Role, words
from annotation.formats.sheet import Sheet, as_text, combine, sheets_from_records
from annotation.frames import spaced_alike
from annotation.wording import counted, quoted

LIST_NUMBER, _PLACE = "number of the list", "place in the list"
_OF_THE_ROW = (*QUERY_ROLES, Role.RUN, Role.JUDGE)


class ListItems(NamedTuple):
    """The items of a table's lists, a row each. A key is a column called `contexts.id`."""

    sheet: Sheet
    mapping: ColumnMapping
    places: pl.DataFrame
    """The row of the table that each came from, and its place in the list there."""


def list_items(table: MappedSheet) -> ListItems:
    roles = RETRIEVED if table.has(*RETRIEVED) else RELEVANT
    column, allowance = _list_column(table), table.sheet.allowance
    rows: list[int] = []
    places: list[int] = []
    records: list[dict[str, object]] = []
    empty = 0
    lists = (items_in(table, role) for role in (*roles, Role.LABEL))
    for row, (texts, ids, labels) in enumerate(zip(*lists, strict=True)):
        if texts and ids and len(texts) != len(ids):
            raise table.sheet.error(f"the lists have {len(texts)} passages but {len(ids)} ids.", row)
        if labels and len(labels) != len(texts or ids):
            raise table.sheet.error(
                f"the lists have {len(texts or ids)} passages but {len(labels)} labels.", row
            )
        allowance.spend(rows=len(texts or ids))
        for place, (text, doc_id, label) in enumerate(zip_longest(texts, ids, labels), 1):
            if _says_something(record := text | doc_id if text and doc_id else text or doc_id or {}):
                rows.append(row)
                places.append(place)
                records.append(record | label if label else record)
            else:
                empty += 1
    if not rows:
        raise table.sheet.error("every list is empty.", 0)
    batches = sheets_from_records(
        table.sheet.source, zip(table.sheet.lines.gather(rows), records, strict=True)
    )
    items = combine(batch.spend(allowance) for batch in batches)
    guess = ColumnGuess(items, Kind.PASSAGES, table.stated_in(items, column), lambda _: False)
    origins = pl.DataFrame({LIST_NUMBER: rows, _PLACE: places})
    _settle_keys(guess, column, origins, is_run=roles == RETRIEVED)
    if empty:
        guess.notes.append(
            Note(f"the lists have {counted(empty, 'empty item')}. The passages after them keep their ranks.")
        )
    # The rest may tell which system found the passage, so judges see it only if a lead says so.
    named = {f"{column}.{key}": guess.roles.get(key, Role.HIDDEN) for key in items.header}
    cells = pl.DataFrame(dict(zip(named, map(items.column, items.header), strict=True)))
    return ListItems(replace(items, cells=cells), ColumnMapping(named, guess.notes, guess.question), origins)


def spread(table: MappedSheet) -> MappedSheet:
    """Retrieved passages become a run, in the order of their list. Relevant ones become labels."""
    items, mapping, places = list_items(table)
    if question := mapping.question:
        raise InputError(str(question), items.source, advice=question.advice)
    roles = {header: role for header, role in table.mapping.roles.items() if role in _OF_THE_ROW}
    columns = {header: table.sheet.column(header).gather(places[LIST_NUMBER]) for header in roles}
    Sheet(items.source, pl.DataFrame(columns), items.lines).spend(table.sheet.allowance)
    columns |= {header: items.column(header) for header in items.header}
    roles |= {
        key: Role.HIDDEN if role in (Role.SCORE, Role.RANK) else role for key, role in mapping.roles.items()
    }
    sheet = Sheet(table.sheet.source, pl.DataFrame(columns), items.lines, table.sheet.allowance)
    table = replace(table, key_prefix=f"{_list_column(table)}.")
    if not table.has(*RETRIEVED):
        return replace(table, sheet=sheet, mapping=ColumnMapping(roles, mapping.notes))
    for key in (mapping.columns(Role.SCORE) or mapping.columns(Role.RANK))[:1]:
        by = pl.lit(items.numbers(key)).rank("ordinal", descending=mapping.roles[key] is Role.SCORE)
        places = places.with_columns(by.alias(_PLACE)).with_columns(
            pl.col(_PLACE).rank("ordinal").over(LIST_NUMBER)
        )
    order = places.select(pl.arg_sort_by(LIST_NUMBER, _PLACE)).to_series()
    sheet = replace(sheet, cells=sheet.cells.hstack(places)[order], lines=sheet.lines.gather(order))
    return replace(
        table, kind=Kind.RUN, sheet=sheet, mapping=ColumnMapping(roles | {_PLACE: Role.RANK}, mapping.notes)
    )


def _list_column(table: MappedSheet) -> str:
    return (table.mapping.columns(*RETRIEVED) or table.mapping.columns(*RELEVANT))[0]


def _settle_keys(guess: ColumnGuess, column: str, places: pl.DataFrame, is_run: bool) -> None:
    guess.assign(Role.PASSAGE, "page_content")
    # Of a document's id and a chunk's, only one tells the passages apart.
    ids = guess.named(Role.DOC_ID)
    if len(ids) > 1:
        guess.assign(Role.PASSAGE)
        shared = [key for key in ids if _has_several_texts(guess, key)]
        guess.roles |= dict.fromkeys(shared if shared != ids else [], Role.HIDDEN)
    find_passage(guess)

    def ask(question: str, key: str, *roles: Role) -> None:
        guess.ask(question.replace("KEY", f'"{column}.{key}"'), *answers([f"{column}.{key}"], *roles))

    if not guess.has(Role.PASSAGE, Role.TITLE, Role.DOC_ID):
        question = (
            f"which of the keys {quoted(guess.sheet.header)} in the lists holds the passage, or its id?"
        )
        keys = [f"{column}.{key}" for key in guess.free if key not in guess.named(Role.RANK, Role.SCORE)]
        guess.ask(question, *answers(keys, Role.PASSAGE, Role.DOC_ID))
    if (key := guess.header(Role.DOC_ID)) and key not in guess.given and _has_several_texts(guess, key):
        ask(
            "different passages have the same KEY. Ignore this key, so that passages are identified by their text.",
            key,
            Role.IGNORE,
        )
    grades = guess.named(Role.LABEL) or [
        key for key in guess.with_word(WORDS["label"]) if not words(key) & (WORDS["measure"] | WORDS["model"])
    ]
    if is_run:
        if grades:
            guess.notes.append(Note(f"to import {quoted(grades)} as labels, {GIVE_AS_LABELS}"))
        for key in () if guess.has(Role.SCORE, Role.RANK) else guess.named("rank"):
            falls = (pl.col("rank").diff() < 0) & (pl.col(LIST_NUMBER).diff() == 0)
            ranks = places.with_columns(rank=guess.sheet.column(key).cast(pl.Float64, strict=False))
            if ranks.select(falls.any()).item():
                ask(
                    "KEY contradicts the order of the lists. Should the run be sorted by it?",
                    key,
                    Role.RANK,
                    Role.IGNORE,
                )
    elif len(grades) == 1 and not guess.has(Role.LABEL):
        guess.roles[grades[0]] = Role.LABEL
    elif not guess.has(Role.LABEL):
        for key in grades or [key for key in guess.free if "score" in words(key) and guess.holds_labels(key)]:
            ask("does KEY hold the labels?", key, Role.LABEL, Role.IGNORE)


def _has_several_texts(guess: ColumnGuess, key: str) -> bool:
    """As when the chunks of a document all carry its id."""
    if not (passage := guess.header(Role.PASSAGE)):
        return False
    both = pl.DataFrame({"id": guess.sheet.text(key), "text": guess.sheet.text(passage)}).unique()
    both = both.filter(pl.col("text") != "").filter(pl.col("id").is_duplicated())
    return both.with_columns(spaced_alike(pl.col("text"))).unique()["id"].is_duplicated().any()


def _says_something(value: object) -> bool:
    if isinstance(value, str):
        return bool(value) and not value.isspace()
    return any(map(_says_something, value.values())) if isinstance(value, dict) else bool(as_text(value))
