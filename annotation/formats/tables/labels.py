"""The labels in a table, a row each."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from annotation.errors import InputError
from annotation.formats.arrays import from_numpy, to_numpy
from annotation.formats.readers.part import POSITIVE
from annotation.formats.repeats import first_rows
from annotation.formats.roles import Role, names, plain
from annotation.formats.sheet import as_number, is_blank
from annotation.formats.tables.table import Table, repeated

NO_LABEL, NO_GRADE = -2, -1

_NOTHING = ("na", "n/a", "#n/a", "nan", "null", "-")
_CANNOT = names("cant_judge cannot_judge cannot unrateable unratable")
TRUTH = {"true": 1, "false": 0, "yes": 1, "no": 0}


def label_cells(table: Table, pairs: pa.Table, judge: str | None) -> pa.Table:
    """query_id, doc_id, judge, cell, note, source and line of each cell that is not blank."""
    sheet, raters = table.sheet, table.reading.columns(Role.RATER)
    pieces = []
    for header in table.reading.columns(Role.LABEL, Role.RATER):
        cells = sheet.text(header)
        rows = from_numpy(np.flatnonzero(~is_blank(cells)))
        if header in raters:
            judges = repeated(judge if judge and len(raters) == 1 else header, len(sheet))
        elif table.has(Role.JUDGE):
            judges = table.text(Role.JUDGE)
            sheet.refuse(is_blank(judges) & ~is_blank(cells), f'"{table.header(Role.JUDGE)}" is empty.')
        else:
            judges = repeated(judge or table.name or "imported", len(sheet))
        columns = {
            "judge": judges,
            "cell": cells,
            "note": table.text(Role.NOTE),
            "source": repeated(sheet.source, len(sheet)),
            "line": from_numpy(sheet.lines),
        }
        pieces.append(pa.table({"query_id": pairs[0], "doc_id": pairs[1], **columns}).take(rows))
    return pa.concat_tables(pieces)


def special_meaning(cell: str) -> int | None:
    """Words that stand for no label, or for "can't judge", on any scale."""
    return NO_LABEL if cell.casefold() in _NOTHING else NO_GRADE if plain(cell) in _CANNOT else None


def label_number(cell: str) -> float:
    """What a label is worth where there is no scale; NaN for a word."""
    return 1 if cell == POSITIVE else TRUTH.get(cell.casefold(), as_number(cell))


def without_repeats(labels: pa.Table, by_judge: bool) -> pa.Table:
    """One label for each pair, or for each pair and judge. A second, different one is refused."""
    keys = labels.select(["query_id", "doc_id"])
    if by_judge:
        keys = keys.append_column("judge", pc.utf8_lower(labels["judge"]))
    rows, firsts = first_rows(keys, keys.column_names)
    if not len(rows):
        return labels
    label = to_numpy(labels["label"])
    for at in np.flatnonzero(label[rows] != label[firsts])[:1]:
        this, first = (labels.slice(int(row), 1).to_pylist()[0] for row in (rows[at], firsts[at]))
        where = "" if first["source"] == this["source"] else f" in {first['source']}"
        where += f" on line {first['line']}" if first["line"] else " earlier"
        who = f" from {this['judge']}" if by_judge else ""
        raise InputError(
            f'passage "{this["doc_id"]}" has two labels{who} for query "{this["query_id"]}": '
            f'"{this["cell"]}" here and "{first["cell"]}"{where}. Keep one of them.',
            this["source"],
            this["line"] or None,
        )
    return labels.take(from_numpy(np.delete(np.arange(len(labels)), rows)))
