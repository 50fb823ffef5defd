"""What all features do with their Polars frames."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from annotation.arrays import Ints

if TYPE_CHECKING:
    import pandas as pd

IDS = ["query_id", "doc_id"]

# Polars looks numpy up on first use, and fails if two threads do that at once.
pl.Series(np.zeros(0))


def look_up(rows: pl.DataFrame, table: pl.DataFrame, column: str, on: str = "pair_pk") -> pl.Series:
    """For each of the rows, the table's value under the same key; null where it has none."""
    return rows.select(on).join(table.select(on, column), on, how="left", maintain_order="left")[column]


def row_numbers(rows: pl.DataFrame, table: pl.DataFrame, on: str = "pair_pk") -> Ints:
    """For each of the rows, where its key stands in the table: the way from keys to arrays."""
    return look_up(rows, table.select(on).with_row_index(), "index", on).cast(pl.Int64).to_numpy()


def is_among(table: pl.DataFrame, key: str = "pair_pk") -> pl.Expr:
    """Whether a row's key is in the table too."""
    return pl.col(key).is_in(table[key].implode())


def to_pandas(table: pl.DataFrame, *grades: str) -> "pd.DataFrame":
    """For the API. The columns named in `grades` stay whole numbers where some are missing."""
    plain = table.cast({pl.selectors.enum(): pl.String, pl.selectors.integer(): pl.Int64})
    frame = plain.to_pandas().astype(dict.fromkeys(grades, "Int64"))
    # They would be arrays, which neither compare nor print well.
    for lists in plain.select(pl.selectors.list()):
        frame[lists.name] = frame[lists.name].map(list, na_action="ignore")
    return frame


def best_ranks(rankings: Iterable[pl.DataFrame]) -> pl.DataFrame:
    """query_id, doc_id and the lowest `rank` that any of the tables gives the pair."""
    none = pl.DataFrame(schema={"query_id": pl.String, "doc_id": pl.String, "rank": pl.Int64})
    ranks = pl.concat([none, *(each.select(none.columns).cast(none.schema) for each in rankings)])
    return ranks.group_by(IDS).agg(pl.min("rank"))


def spaced_alike(text: pl.Expr) -> pl.Expr:
    """The same for texts that differ only in white space."""
    # Python's white space, less the single spaces: matching each of those is slow.
    return text.str.replace_all(r"[\s\x1c-\x1f]{2,}|[\s\x1c-\x1f--\x20]", " ").str.strip_chars(" ")


def all_comparable(texts: pl.Series) -> pl.Series:
    """`annotation.folding.comparable` of each."""
    is_ascii = (texts.str.len_bytes() == texts.str.len_chars()).all()
    return pl.select(spaced_alike(pl.lit(texts if is_ascii else texts.str.normalize("NFC")))).to_series()
