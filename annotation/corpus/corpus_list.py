"""A project's corpora as a table."""

from collections import Counter

import numpy as np
import polars as pl

from annotation.corpus.contents import Contents
from annotation.store.versions import derived

_SCHEMA = pl.Schema(
    {"name": pl.String, "created_at": pl.Int64, "cut_like": pl.String, "passages": pl.Int64, "runs": pl.Int64}
)


@derived
def listed(contents: Contents) -> pl.DataFrame:
    firsts = {corpus.chunking: corpus.name for corpus in reversed(contents.corpora)}
    no_text = contents.passages.filter(~pl.col("has_text"))["passage_pk"].to_numpy()
    runs = Counter(run.corpus for run in contents.runs)
    rows = [
        (
            corpus.name,
            corpus.created_at,
            firsts[corpus.chunking],
            int(np.isin(contents.member_keys(corpus).keys, no_text, invert=True).sum()),
            runs[corpus.number],
        )
        for corpus in contents.corpora
    ]
    table = pl.DataFrame(rows, _SCHEMA, orient="row")
    return table.with_columns(pl.col("created_at").cast(pl.Datetime("ms", "UTC")))
