"""Cells that hold several judges' labels: `[2, 3]`, `2;3` or `[{"judge": "ann", "label": 2}]`."""

from dataclasses import replace

import polars as pl

from annotation.advice import Advice
from annotation.formats.columns.list_cells import items_in
from annotation.formats.columns.mapped_sheet import MappedSheet
from annotation.formats.roles import RELEVANT, USUAL_NAMES, Role, plain
from annotation.formats.sheet import Sheet, as_cells, as_text
from annotation.wording import counted

# `2,0` is one number, as some countries write it.
_SEVERAL = r"(?s)^(\[.*\]|\d+(\s*[;|]\s*\d+)+|\d+(,\s+\d+)+|\d+(,\d){2,})$"
_JUDGE = "judge in the list"


def with_a_label_a_row(table: MappedSheet, unnamed_judges: bool) -> MappedSheet:
    """The judges are named in the labels' objects, or in a list beside them. Otherwise the user must agree."""
    if (
        table.has(*RELEVANT)
        or not table.has(Role.LABEL)
        or not table.sheet.has_match(table.header(Role.LABEL), _SEVERAL)
    ):
        return table
    table, _ = table.filled_down()  # Its queries would stand in two rows running afterwards.
    rows: list[int] = []
    labels: list[object] = []
    judges: list[str] = []
    for row, (items, names) in enumerate(
        zip(items_in(table, Role.LABEL), items_in(table, Role.JUDGE), strict=True)
    ):
        named = [_value(item, Role.JUDGE) for item in items]
        if names and not any(named):
            if len(names) != len(items) > 0:
                raise table.sheet.error(
                    f"this row has {counted(len(items), 'label')}, but {counted(len(names), 'judge')}.", row
                )
            named = [_value(name, Role.JUDGE) for name in names][: len(items)]
        if len(items) > 1 and not any(named) and not unnamed_judges:
            question = "a cell has several labels. Is each label from a different judge?"
            raise table.sheet.error(question, row, [Advice(unnamed_judges=True)])
        rows += [row] * (len(items) or 1)
        labels += [_value(item, Role.LABEL, item) for item in items] or [""]
        judges += named or [""]
    columns, roles = {table.header(Role.LABEL): as_cells(labels)}, dict(table.mapping.roles)
    if any(judges):
        header = table.header(Role.JUDGE) if table.has(Role.JUDGE) else _JUDGE
        columns[header], roles[header] = as_cells(judges), Role.JUDGE
    cells = table.sheet.cells[rows].with_columns(pl.DataFrame(columns).get_columns())
    sheet = Sheet(table.sheet.source, cells, table.sheet.lines.gather(rows)).spend(table.sheet.allowance)
    return replace(table, sheet=sheet, mapping=replace(table.mapping, roles=roles))


def _value(item: dict[str, object], role: Role, otherwise: object = "") -> str:
    usual = [*USUAL_NAMES[role], *(["value", "score"] if role is Role.LABEL else [])]
    by_name = {plain(str(key)): value for key, value in item.items()}
    return as_text(next((by_name[name] for name in usual if name in by_name), otherwise))
