"""Qrels as they stood at one moment, under a name. A snapshot never changes."""

import json
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime

import polars as pl

from annotation import clock
from annotation.corpus.corpora import Corpus
from annotation.corpus.stored import wordings
from annotation.corpus.stored.earlier_texts import TextsVersion
from annotation.errors import InputError, NotFoundError
from annotation.frames import IDS, is_among
from annotation.qrels.carrying.of_project import carried_from
from annotation.qrels.labels import ProjectLabels
from annotation.qrels.stored import snapshots as stored
from annotation.settings import Settings, checked, clean_name
from annotation.store import bulk
from annotation.store.transactions import ProjectStore, Transaction


@dataclass(frozen=True)
class Snapshot:
    """What held when it was taken. It names no row key, so it means the same in a copy of the project."""

    name: str
    created_at: int
    settings: Settings
    pairs: int
    """In the qrels."""
    disputed: int
    unjudged: int
    """Pooled pairs that were not in the qrels."""
    judgments: int
    decisions: int
    """How many of the project's rows there were; those are never deleted."""
    left_out: list[str]
    runs: int
    texts: TextsVersion
    retired_queries: list[str] = field(default_factory=list)
    wordings: dict[str, int] = field(default_factory=dict)
    """Of the queries that had been edited, by id."""
    corpus: str | None = None
    """The one that it exports, if the project had several. `pairs`, `disputed` and `unjudged` count in that."""

    def summary(self) -> dict[str, str | int]:
        taken = datetime.fromtimestamp(self.created_at / clock.SECOND, UTC)
        counts = {"pairs": self.pairs, "disputed": self.disputed, "unjudged": self.unjudged}
        return {
            "name": self.name,
            "taken": f"{taken:%Y-%m-%dT%H:%M:%SZ}",
            **counts,
            "consensus": self.settings.consensus,
            **({"corpus": self.corpus} if self.corpus else {}),
        }


def take(store: ProjectStore, name: str, corpus: str | None = None) -> Snapshot:
    name = clean_name(name, "snapshot")
    with store.read() as tx:
        labels = ProjectLabels.of(tx)
        chosen = labels.contents.corpus(corpus)
        if labels.qrels_in(chosen).is_empty():
            raise InputError("This project has no labels to keep in a snapshot yet.")
        revision = tx.revision
        about, qrels = _about(labels, chosen), labels.contents.sorted_by_ids(labels.qrels)
        qrels = qrels.join(labels.contents.best_ranks, IDS, how="left", maintain_order="left")
        qrels = qrels.join(carried_from(labels), "pair_pk", how="left", maintain_order="left")
        if (own_ids := labels.contents.own_ids(chosen)) is not None:
            qrels = qrels.with_columns(in_corpus=is_among(labels.contents.pairs_in(chosen)))
    packed_ids = None if own_ids is None else bulk.pack(own_ids)
    packed = bulk.pack(qrels.drop("pair_pk").cast({"source": pl.String}))
    with store.write() as tx:
        if tx.revision == revision:  # Otherwise the undo of an import may have taken what it would rest on.
            stored.add(tx, name, json.dumps(about), packed, packed_ids)
            return named(tx, name)
    return take(store, name, corpus)


def listed(tx: Transaction) -> list[Snapshot]:
    """Oldest first."""
    return [_snapshot(*row) for row in stored.listed(tx)]


def named(tx: Transaction, name: str) -> Snapshot:
    known = {snapshot.name: snapshot for snapshot in listed(tx)}
    if name not in known:
        raise NotFoundError(f'There is no snapshot "{name}". This project has: {", ".join(known) or "none"}.')
    return known[name]


def _about(labels: ProjectLabels, corpus: Corpus) -> dict[str, object]:
    qrels, is_own = labels.qrels_in(corpus), ~pl.col("is_earlier")
    return {
        "settings": asdict(labels.settings),
        "pairs": len(qrels),
        "disputed": qrels["disputed"].sum(),
        "unjudged": labels.unlabelled(qrels, corpus),
        "judgments": labels.version.judgments.rows,
        "decisions": labels.version.decisions.rows,
        "left_out": labels.left_out,
        "runs": len(labels.contents.runs),
        "texts": labels.contents.texts_version,
        "retired_queries": labels.contents.retired_queries.filter(is_own)["query_id"].to_list(),
        "wordings": dict(wordings.of_edited(labels.tx).filter(is_own).select("query_id", "wording").rows()),
        "corpus": corpus.name if len(labels.contents.corpora) > 1 else None,
    }


def _snapshot(name: str, created_at: int, about: str) -> Snapshot:
    values = json.loads(about)
    settings, texts = checked(values.pop("settings")), TextsVersion(*values.pop("texts"))
    texts = texts._replace(retired_passages=tuple(texts.retired_passages))
    return Snapshot(name, created_at, settings, texts=texts, **values)
