"""An import before it is made: what it would add, some pairs as a judge would get them, and its labels."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import polars as pl

from annotation.corpus.pairs import Pair, pair_of_rows
from annotation.corpus.stored import texts
from annotation.frames import IDS, is_among
from annotation.importing.plan import Change, ImportPlan
from annotation.importing.summary import Imported
from annotation.store.transactions import ProjectStore, Transaction

_PAIRS_SHOWN = 3


class LabelCount(NamedTuple):
    kind: str
    """`labels`, `gold` or `model_labels`."""
    judge: str
    label: int | None
    """None is "can't judge"."""
    labels: int


@dataclass(frozen=True)
class ImportPreview:
    imported: Imported
    pairs: tuple[Pair, ...]
    """A few of the pooled pairs that it bears on, from different queries where it can."""
    labels: tuple[LabelCount, ...]
    """How many of each grade would be added, and in whose name."""


def preview(store: ProjectStore, change: Change) -> ImportPreview:
    """Raises whatever saving would, and writes nothing."""
    with store.read() as tx:
        plan = ImportPlan(tx, change)
        pairs = (_as_shown(tx, plan, *ids) for ids in _sample(plan).rows())
        return ImportPreview(plan.summary, tuple(pairs), _label_counts(plan))


def _sample(plan: ImportPlan) -> pl.DataFrame:
    queries, passages = (each.after.filter("has_text") for each in (plan.queries, plan.passages))
    bundle = plan.bundle
    named = pl.concat(
        rows.select(IDS) for rows in (bundle.pairs, bundle.labels, bundle.gold, *plan.runs.tops.values())
    )
    pooled = plan.pairs.pooled
    given_text = pooled.filter(is_among(bundle.queries, "query_id") | is_among(bundle.passages, "doc_id"))
    pairs = (named if len(named) else given_text).filter(
        is_among(queries, "query_id"), is_among(passages, "doc_id")
    )
    firsts = pairs.filter(pl.col("query_id").is_first_distinct()).head(_PAIRS_SHOWN)
    return pl.concat([firsts, pairs.head(_PAIRS_SHOWN)]).unique(maintain_order=True).head(_PAIRS_SHOWN)


def _as_shown(tx: Transaction, plan: ImportPlan, query_id: str, doc_id: str) -> Pair:
    bundle = plan.bundle
    query = _merged(texts.queries(tx, [query_id]), bundle.queries.filter(query_id=query_id))
    passage = _merged(texts.passages(tx, [doc_id]), bundle.passages.filter(doc_id=doc_id))
    pair = _merged(bundle.pairs.filter(query_id=query_id, doc_id=doc_id))
    return pair_of_rows(plan.display.settings, query, passage, pair)


def _merged(*tables: pl.DataFrame) -> dict[str, Any]:
    """The last value that is given of each column."""
    rows = (row for table in tables for row in table.to_dicts())
    return {name: value for row in rows for name, value in row.items() if value is not None}


def _label_counts(plan: ImportPlan) -> tuple[LabelCount, ...]:
    new = plan.labels
    kinds = {"labels": new.labels, "gold": new.gold, "model_labels": new.model_labels}
    return tuple(
        LabelCount(kind, *row)
        for kind, rows in kinds.items()
        for row in rows.group_by("judge", "label").len().sort("judge", "label").rows()
    )
