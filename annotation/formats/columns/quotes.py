"""The quotes in a log or golden set: the words that answer each query."""

from collections.abc import Iterator
from itertools import chain

import polars as pl

from annotation.formats import limits
from annotation.formats.columns.ids import MADE_PASSAGE_ID
from annotation.formats.columns.list_cells import items_in
from annotation.formats.columns.mapped_sheet import MappedSheet
from annotation.formats.roles import USUAL_NAMES, Role, names, plain
from annotation.formats.sheet import as_cells, as_text
from annotation.frames import IDS, all_comparable
from annotation.wording import quoted

_QUOTE_KEYS = [*USUAL_NAMES[Role.EVIDENCE], "fact", *USUAL_NAMES[Role.PASSAGE], *names("answer sentence")]


def quotes_in(table: MappedSheet, query_ids: pl.Series) -> pl.DataFrame:
    """A row like `EVIDENCE` for each quote. `query_ids` are those of the table's rows."""
    lists = list(_quotes_by_row(table))
    rows = [row for row, quotes in enumerate(lists) for _ in quotes]
    origins = pl.DataFrame({"query_id": query_ids.cast(pl.String)}).with_columns(**table.places())
    return origins[rows].select("query_id", as_cells(chain(*lists)).alias("quote"), "source", "line")


def marked_evidence(table: MappedSheet) -> pl.Expr:
    """The column `evidence` of `LABELS`, for each row of the table."""
    if not table.has_marked_evidence:
        return pl.lit(None, pl.String)
    return pl.lit(as_cells(_quotes_by_row(table)).replace("[]", None))


def _quotes_by_row(table: MappedSheet) -> Iterator[list[str]]:
    for row, items in enumerate(items_in(table, Role.EVIDENCE)):
        table.sheet.allowance.spend(rows=len(items))
        yield [quote for item in items if item and (quote := _quote(table, row, item))]


def _quote(table: MappedSheet, row: int, item: dict[str, object]) -> str:
    by_name = {plain(str(key)): value for key, value in item.items()}
    key = next((key for key in _QUOTE_KEYS if key in by_name), None)
    if key is None or isinstance(by_name[key], list | dict):
        header, keys = table.header(Role.EVIDENCE), quoted(map(str, item))
        raise table.sheet.error(f'"{header}" has an object with {keys}, but no "quote" or "text".', row)
    if len(quote := as_text(by_name[key]).strip()) > limits.TEXT_CHARACTERS:
        raise table.sheet.error(f"a quote may have at most {limits.TEXT_CHARACTERS:,} characters.", row)
    return quote


def with_holders_as_references(
    pairs: pl.DataFrame, passages: pl.DataFrame, references: pl.DataFrame
) -> pl.DataFrame:
    """For scores from files: a list's first passage that holds a reference of its query takes that one's doc_id.

    `pairs` are a run's ids in order, `passages` has doc_id and text, and `references` also query_id.
    """
    pairs = pairs.cast(pl.String)
    made = references.filter(pl.col("doc_id").str.contains(MADE_PASSAGE_ID)).drop_nulls("text")
    quotes = made.join(pairs, IDS, how="anti").unique(IDS, maintain_order=True)
    quotes = quotes.select("query_id", reference="doc_id", quote=all_comparable(quotes["text"]))
    texts = passages.drop_nulls("text").unique("doc_id")
    held = (
        pairs.with_row_index("row")
        .join(references, IDS, how="anti")
        .join(quotes, "query_id")
        .join(texts.select("doc_id", text=all_comparable(texts["text"])), "doc_id")
        .filter(pl.col("text").str.contains(pl.col("quote"), literal=True))
        .sort("row", "reference")
        .filter(pl.struct("query_id", "reference").is_first_distinct())
        .filter(pl.col("row").is_first_distinct())
    )
    return pairs.with_columns(pairs["doc_id"].clone().scatter(held["row"], held["reference"]))
