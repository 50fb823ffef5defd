"""A project's corpora as a table."""

import polars as pl

from annotation.corpus.contents import Contents
from annotation.store.versions import derived

_SCHEMA = pl.Schema(
    {"name": pl.String, "created_at": pl.Int64, "cut_like": pl.String, "passages": pl.Int64, "runs": pl.Int64}
)


@derived
def listed(contents: Contents) -> pl.DataFrame:
    firsts = {corpus.chunking: corpus.name for corpus in reversed(contents.corpora)}
    rows = [
        (
            corpus.name,
            corpus.created_at,
            firsts[corpus.chunking],
            contents.members(corpus)["has_text"].sum(),
            sum(run.corpus == corpus.number for run in contents.runs),
        )
        for corpus in contents.corpora
    ]
    table = pl.DataFrame(rows, _SCHEMA, orient="row")
    return table.with_columns(pl.col("created_at").cast(pl.Datetime("ms", "UTC")))
