"""The evidence that comes with imported labels, found in the texts of their passages."""

import json
from contextlib import suppress

import polars as pl

from annotation.corpus.stored import texts
from annotation.errors import InputError
from annotation.judging import evidence
from annotation.store.transactions import Transaction
from annotation.wording import counted


def located(tx: Transaction, labels: pl.DataFrame, new_texts: pl.DataFrame) -> tuple[pl.DataFrame, list[str]]:
    """The labels with their `evidence` as it is stored, and notes. Evidence that is not found never stops a label.

    `new_texts` has doc_id and text of the passages that the import adds or changes.
    """
    marked = labels.select("doc_id", "evidence").with_row_index("row").drop_nulls("evidence")
    if marked.is_empty():
        return labels, []
    stored = texts.passages(tx, marked["doc_id"].unique().to_list()).select("doc_id", "text")
    known = pl.concat([new_texts, stored]).drop_nulls().unique("doc_id", keep="first")
    rows = marked.join(known, "doc_id", how="left", maintain_order="left").select("evidence", "text")
    found = pl.Series([_as_stored(*row) for row in rows.iter_rows()], dtype=pl.String)
    note = (
        f"The evidence of {counted(found.null_count(), 'label')} was left out, because it was not found in the "
        "passage. If the passages are missing, import them and then this file again."
    )
    return labels.with_columns(labels["evidence"].clone().scatter(marked["row"], found)), [
        note
    ] * found.has_nulls()


def _as_stored(quotes: str, passage: str | None) -> str | None:
    with suppress(InputError):
        return evidence.to_json(evidence.located(json.loads(quotes), passage or ""))
    return None
