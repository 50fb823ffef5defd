"""The labels in a table, a row each."""

import math
from collections.abc import Iterable, Sequence

import polars as pl

from annotation.advice import Advice, Note
from annotation.errors import InputError
from annotation.formats.columns.mapped_sheet import MappedSheet
from annotation.formats.readers.part import POSITIVE
from annotation.formats.roles import Role, names, plain
from annotation.formats.sheet import as_number, text_bytes
from annotation.frames import IDS
from annotation.settings import MAX_NAME

NO_LABEL, NO_GRADE = -2, -1

_NOTHING = ("na", "n/a", "#n/a", "nan", "null", "-")
_CANNOT = names("cant_judge cannot_judge cannot unrateable unratable")
TRUTH = {"true": 1, "false": 0, "yes": 1, "no": 0}


def label_cells(
    table: MappedSheet, pairs: pl.DataFrame, judge: str | None, unnamed_judges: bool = False
) -> pl.DataFrame:
    """query_id, doc_id, judge, cell, note, is_named, source and line of each cell that is not blank.

    A table of labels with no column of them lists relevant pairs. With `unnamed_judges`, a pair's first label
    goes to one judge, its second to another, and so on.
    """
    sheet, raters = table.sheet, table.mapping.columns(Role.RATER)
    is_named = table.has(Role.RATER, Role.JUDGE)
    pieces = []
    for header in table.mapping.columns(Role.LABEL, Role.RATER) or [""]:
        cells = sheet.text(header) if header else pl.repeat(POSITIVE, len(table), eager=True)
        judges: pl.Expr | pl.Series
        if header in raters:
            judges = pl.lit(judge if judge and len(raters) == 1 else header)
        elif table.has(Role.JUDGE):
            judges = table.limited(table.header(Role.JUDGE), table.text(Role.JUDGE), MAX_NAME)
            judges = judges.str.replace(r"^(\d+)\.0$", "$1")  # As pandas saves numbers beside a blank.
            sheet.refuse((judges == "") & (cells != ""), f'"{table.header(Role.JUDGE)}" is empty.')
            sheet.refuse(judges.str.contains(r"\p{Cc}"), "a judge's name must be on one line.")
        else:
            judges = pl.lit(judge or table.name or "imported")
        rows = pairs.with_columns(
            judge=judges, cell=cells, note=table.text(Role.NOTE), is_named=is_named, **table.places()
        )
        pieces.append(rows.filter(cells != ""))
        if len(pieces) > 1:  # A row's ids and note are stored with each of its labels.
            sheet.allowance.spend(text_bytes(pieces[-1].select(*IDS, "note")))
    labels = pl.concat(pieces)
    if unnamed_judges and not is_named:
        return labels.with_columns(judge=pl.format("{} {}", "judge", pl.col("cell").cum_count().over(IDS)))
    return labels


def python_blanks(values: Iterable[str]) -> list[str]:
    """`None` among numbers is no label. Among words it may be a grade, as in None, Partial and Exact."""
    words = [value for value in values if math.isnan(as_number(value)) and special_meaning(value) is None]
    return words if all(word.casefold() == "none" for word in words) else []


def counts_from_1(used: Sequence[int]) -> Note | None:
    """`used` are the grades that occur, in order."""
    if len(used) <= 2 or used[0] != 1:
        return None
    return Note(
        "no label is 0. Grades start at 0 here. If they start at 1 in the file, map each label to the grade below it.",
        [Advice(label_map={str(label): label - 1 for label in used})],
    )


def label_key(cell: str) -> float | str:
    """What a mapping knows a label by: a number's value, or a word in any case."""
    number = as_number(cell)
    return cell.strip().casefold() if math.isnan(number) else number


def special_meaning(cell: str) -> int | None:
    """Words that stand for no label, or for "can't judge", on any scale."""
    return NO_LABEL if cell.casefold() in _NOTHING else NO_GRADE if plain(cell) in _CANNOT else None


def label_number(cell: str) -> float:
    """What a label is worth where there is no scale; NaN for a word."""
    return 1.0 if cell == POSITIVE else float(TRUTH.get(cell.casefold(), as_number(cell)))


def without_repeats(labels: pl.DataFrame, by_judge: bool) -> pl.DataFrame:
    """One label for each pair, or for each pair and judge. A second, different one is refused."""
    key = pl.struct(*IDS, pl.col("judge").str.to_lowercase()) if by_judge else pl.struct(IDS)
    kept = labels.filter(key.is_first_distinct())
    if len(kept) == len(labels):
        return labels
    both = labels.with_columns(first=pl.struct("label", "cell", "source", "line").first().over(key))
    for this in both.filter(pl.col("label") != pl.col("first").struct["label"]).head(1).to_dicts():
        first = this["first"]
        where = "" if first["source"] == this["source"] else f" in {first['source']}"
        where += f" on line {first['line']}" if first["line"] else " earlier"
        who = f" from {this['judge']}" if by_judge else ""
        may_be_judges = by_judge and not this["is_named"] and first["source"] == this["source"]
        remedy = "Keep one of them" + (
            ", or say that they are from different judges" if may_be_judges else ""
        )
        raise InputError(
            f'passage "{this["doc_id"]}" has two labels{who} for query "{this["query_id"]}": '
            f'"{this["cell"]}" here and "{first["cell"]}"{where}. {remedy}.',
            this["source"],
            this["line"] or None,
            advice=[Advice(unnamed_judges=True)] if may_be_judges else [],
        )
    return kept
