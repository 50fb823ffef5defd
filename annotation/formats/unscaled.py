"""What `loading` does with everything but TREC files. A query without an id is known by its text."""

from collections import Counter

import numpy as np
import pyarrow as pa

from annotation.errors import InputError
from annotation.formats.arrays import encode, from_numpy, strings
from annotation.formats.roles import RELEVANT, RETRIEVED, Columns, Kind, Role, stated_roles
from annotation.formats.sources import Source
from annotation.formats.tables import ids
from annotation.formats.tables.labels import label_cells, label_number, special_meaning, without_repeats
from annotation.formats.tables.lists import spread
from annotation.formats.tables.rankings import PAIR, first_answers, runs_in
from annotation.formats.tables.table import Table, Tables
from annotation.wording import quoted, without_flags


def run(source: Source) -> pa.Table:
    table = _only_table(source, Kind.RUN)
    if table.has(*RETRIEVED):
        table = spread(table)
        table = table.take(first_answers(table, _pairs(table))[0])
    table = table.with_passages()
    runs = runs_in(table, _pairs(table))
    if len(runs) > 1:
        problem = f"this table holds the runs {quoted(map(str, runs))}. Give each a file, or import it."
        raise InputError(problem, table.sheet.source)
    return runs[None]


def qrels(source: Source) -> pa.Table:
    cells = _cells(_only_table(source, Kind.GOLD), None)
    codes, values = encode(cells["cell"])
    grade = np.array([label_number(value) for value in values.to_pylist()], np.float64)[codes]
    for row in np.flatnonzero((grade != grade.round()) | (abs(grade) > 1e9))[:1]:
        cell = cells.slice(int(row), 1).to_pylist()[0]
        problem = f'the grade "{cell["cell"]}" of passage "{cell["doc_id"]}" is not a whole number.'
        raise InputError(problem, cell["source"], cell["line"] or None)
    graded = without_repeats(cells.append_column("label", from_numpy(grade.astype(np.int64))), by_judge=False)
    return graded.select([*PAIR, "label"]).rename_columns([*PAIR, "relevance"])


def labels(sources: list[Source], columns: Columns | None) -> tuple[pa.Table, tuple[str, ...]]:
    reader = Tables(stated_roles(columns), _is_label)
    parts = [part for source in sources for part in reader.parts(source, Kind.LABELS)]
    tables = [reader.whole(part) for part in parts if part.kind is Kind.LABELS]
    reader.require_all_used()
    # ann/qrels.txt and bo/qrels.txt are two judges.
    shared = Counter((table.name or "").lower() for table in tables)
    names = [
        None
        if shared[(table.name or "").lower()] == 1
        else table.sheet.source
        if table.name
        else f"judge {place}"
        for place, table in enumerate(tables, 1)
    ]
    cells = pa.concat_tables(map(_cells, tables, names))
    codes, distinct = encode(cells["cell"])
    values = distinct.to_pylist()
    numbers = np.array([label_number(value) for value in values], np.float64)
    spellings: dict[str, str] = {}
    words = strings([spellings.setdefault(value.casefold(), value) for value in values])
    are_numbers = bool(np.isfinite(numbers).all())
    same = numbers if are_numbers else encode(pa.chunked_array([words]))[0]
    cells = cells.append_column("label", from_numpy(same[codes])).append_column("code", from_numpy(codes))
    cells = without_repeats(cells, by_judge=True)
    label = cells["label"] if are_numbers else words.take(cells["code"])
    notes = tuple(f"{table.sheet.source}: {note}" for table in tables for note in table.reading.notes)
    return cells.select([*PAIR, "judge", "source", "line"]).append_column("label", label), notes


def _is_label(cell: str) -> bool:
    return special_meaning(cell) is not None or label_number(cell) in (0, 1)


def _only_table(source: Source, kind: Kind) -> Table:
    reader = Tables((), _is_label)
    try:
        tables = [reader.whole(part) for part in reader.parts(source, kind) if part.kind is kind]
    except InputError as error:
        if (question := without_flags(error.problem)) == error.problem:
            raise
        advice = f"Name the columns query_id, doc_id and {'score' if kind is Kind.RUN else 'relevance'}."
        raise InputError(f"{question} {advice}", error.source) from error
    if len(tables) != 1:
        found = quoted(table.sheet.source for table in tables)
        raise InputError(f"Name one of {found}." if tables else f"There is no run or qrels in {source}.")
    return tables[0]


def _pairs(table: Table) -> pa.Table:
    if table.has(Role.QUERY_ID):
        query_ids = table.ids(Role.QUERY_ID)
    else:
        query_ids = ids.each_distinct(table.sheet.filled(table.header(Role.QUERY)), ids.query_key)
    if table.has(Role.DOC_ID):
        doc_ids = table.ids(Role.DOC_ID)
    else:
        doc_ids = ids.each_distinct(table.passage_keys(), ids.passage_id)
    return pa.table([query_ids, doc_ids], names=PAIR)


def _cells(table: Table, judge: str | None) -> pa.Table:
    table = spread(table) if table.has(*RELEVANT) else table.with_passages()
    cells = label_cells(table, _pairs(table), judge)
    codes, values = encode(cells["cell"])
    is_label = np.array([special_meaning(value) is None for value in values.to_pylist()], bool)
    return cells.filter(from_numpy(is_label[codes]))
