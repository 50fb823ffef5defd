"""Stored evidence as tables, and which of it counts."""

import polars as pl

from annotation.frames import is_among

STORED_QUOTES = pl.List(pl.Struct({"start": pl.Int64, "text": pl.String}))
"""What the JSON in a column `evidence` holds."""


def quote_rows(rows: pl.DataFrame) -> pl.DataFrame:
    """A row for each quote, with `start` and `quote` in place of the column `evidence`."""
    decoded = rows.drop_nulls("evidence").with_columns(pl.col("evidence").str.json_decode(STORED_QUOTES))
    return decoded.explode("evidence").unnest("evidence").rename({"text": "quote"})


def quote_texts() -> pl.Expr:
    """The column `evidence` as people read it: a list of the quotes, or null."""
    return pl.col("evidence").str.json_decode(STORED_QUOTES).list.eval(pl.element().struct.field("text"))


def counting(
    quotes: pl.DataFrame, graded: pl.DataFrame, decisions: pl.DataFrame, relevant_from: int
) -> pl.DataFrame:
    """pair_pk, marked_by, start, quote. `quotes` are those of all judgments, by judgment_pk.

    A decision's evidence takes the place of the judges', and so does a decision that the pair is not relevant.
    """
    is_relevant = (pl.col("label") >= relevant_from).fill_null(False)
    outranking = decisions.filter(pl.col("evidence").is_not_null() | ~is_relevant)
    of_leads = quote_rows(outranking.filter(is_relevant))
    of_judges = quotes.join(graded.filter(is_relevant, ~is_among(outranking)), "judgment_pk")
    # The two tables number their rows separately.
    marked = ((of_judges, 2 * pl.col("judgment_pk")), (of_leads, 2 * pl.col("decision_pk") + 1))
    return pl.concat(rows.select("pair_pk", by.alias("marked_by"), "start", "quote") for rows, by in marked)
