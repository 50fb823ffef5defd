"""The runs in a table."""

import polars as pl

from annotation.formats.columns.lists import LIST_NUMBER
from annotation.formats.columns.mapped_sheet import MappedSheet
from annotation.formats.roles import Role
from annotation.frames import IDS
from annotation.wording import counted


def runs_in(table: MappedSheet, pairs: pl.DataFrame) -> dict[str | None, pl.DataFrame]:
    """`pairs` has the ids of each row. A table that names no more than one run gives it under None."""
    if table.has(Role.SCORE):
        score = table.sheet.numbers(table.header(Role.SCORE))
    elif table.has(Role.RANK):
        score = -table.sheet.numbers(table.header(Role.RANK))
    else:
        score = -pl.int_range(1, len(table) + 1, eager=True).cast(pl.Float64)
    rows = pairs.hstack([score.alias("score")])
    if not table.has(Role.RUN) or table.ids(Role.RUN).n_unique() == 1:
        _refuse_repeats(table, rows, ["query_id"])
        return {None: _with_gaps(table, rows)}
    rows = rows.with_columns(run=table.ids(Role.RUN))
    _refuse_repeats(table, rows, ["run", "query_id"])
    runs = rows.partition_by("run", as_dict=True, include_key=False)
    return {name: _with_gaps(table, run) for (name,), run in runs.items()}


def _refuse_repeats(table: MappedSheet, rows: pl.DataFrame, lists: list[str]) -> None:
    """`lists` are the columns that tell one ranked list from another."""
    if rows.group_by(lists).agg(distinct=pl.col("doc_id").n_unique())["distinct"].sum() == len(rows):
        return
    numbered = rows.with_row_index("row").with_columns(first=pl.col("row").first().over(*lists, "doc_id"))
    repeat = numbered.filter(pl.col("row") != pl.col("first")).row(0, named=True)
    raise table.sheet.error(
        f'passage "{repeat["doc_id"]}" is listed twice for query "{repeat["query_id"]}": here and '
        f"{table.sheet.place(repeat['first'])}. A run ranks each passage once.",
        repeat["row"],
    )


def first_answers(table: MappedSheet, pairs: pl.DataFrame) -> tuple[pl.Series, list[str]]:
    """Which rows of a log to keep: it may hold a question several times, and a passage twice in one list."""
    rows = pairs.with_columns(answer=table.sheet.column(LIST_NUMBER), run=table.text(Role.RUN))
    is_first_list, is_first_place = rows.select(
        pl.col("answer") == pl.col("answer").first().over("run", "query_id"),
        pl.struct("run", *IDS).is_first_distinct(),
    )
    notes = []
    if asked_again := pairs["query_id"].filter(~is_first_list).n_unique():
        notes.append(
            f"the log repeats {counted(asked_again, 'question')}. Only the first list of each is used."
        )
    if twice := int((is_first_list & ~is_first_place).sum()):
        notes.append(
            f"the lists repeat {counted(twice, 'passage')}. Only the first rank of each counts, "
            "and the other passages keep their ranks."
        )
    return is_first_list & is_first_place, notes


def _with_gaps(table: MappedSheet, run: pl.DataFrame) -> pl.DataFrame:
    """Where a log's list has lost a repeat or an empty item, its run states each `rank`."""
    place = -pl.col("score")
    if LIST_NUMBER not in table.sheet.header:
        return run
    has_gaps = run.select((place > pl.len().over("query_id")).any()).item()
    return run.with_columns(rank=place.cast(pl.Int64)) if has_gaps else run
