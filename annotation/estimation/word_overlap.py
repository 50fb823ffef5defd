"""How many of a query's words a passage holds: a hint that costs nothing."""

import polars as pl

# Chinese and Japanese have no spaces, so each character counts as a word.
_WORD = r"[\p{Han}\p{Hiragana}\p{Katakana}]|[\w--\p{Han}\p{Hiragana}\p{Katakana}]+"
_STEM = 5
"""So many letters of a word must be found, which lets most endings differ."""
_MOST_WORDS = 32


def word_overlap(pairs: pl.DataFrame) -> pl.DataFrame:
    """pair_pk and `overlap`, from pair_pk, `query` and `passage` (their texts).

    It is the share of the query's words that the passage holds. A word counts more the longer it is, and the fewer
    of the query's passages hold it.
    """
    words = pl.col("query").str.to_lowercase().str.extract_all(_WORD)
    stems = words.list.eval(pl.element().str.head(_STEM)).list.unique(maintain_order=True)
    weight = pl.col("word").str.len_bytes().clip(upper_bound=_STEM) ** 2 * (
        1.5 - pl.col("found").mean().over("query", "word")
    )
    return (
        pairs.lazy()
        .select("pair_pk", "query", pl.col("passage").str.to_lowercase(), word=stems.list.head(_MOST_WORDS))
        .explode("word")
        .select(
            "pair_pk", "query", "word", found=pl.col("passage").str.contains(pl.col("word"), literal=True)
        )
        .with_columns(weight=weight)
        .group_by("pair_pk")
        .agg(
            overlap=((pl.col("weight") * pl.col("found")).sum() / pl.col("weight").sum()).fill_nan(0).round(9)
        )
        .collect()
    )
