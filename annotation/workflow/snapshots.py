"""Qrels as they stood at one moment, under a name. A snapshot never changes."""

import json
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from typing import Any

import pyarrow as pa
from sqlalchemy import select

from annotation import clock
from annotation.errors import InputError, NotFoundError
from annotation.store import bulk
from annotation.store import tables as t
from annotation.workflow import labels, people, progress
from annotation.workflow.scope import PROJECT, Scope, Tx
from annotation.workflow.settings import Settings, clean_name, from_dict

_ALL = (
    select(t.snapshot.c.name, t.snapshot.c.created_at, t.snapshot.c.about)
    .where(t.snapshot.c.project_pk == PROJECT)
    .order_by(t.snapshot.c.pk)
)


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
    """How many of the project's rows there were; they are only ever appended."""
    left_out: list[str]

    def summary(self) -> dict[str, str | int]:
        taken = datetime.fromtimestamp(self.created_at / clock.SECOND, UTC)
        counts = {"pairs": self.pairs, "disputed": self.disputed, "unjudged": self.unjudged}
        return {
            "name": self.name,
            "taken": f"{taken:%Y-%m-%dT%H:%M:%SZ}",
            **counts,
            "consensus": self.settings.consensus,
        }


def take(scope: Scope, name: str) -> Snapshot:
    name = clean_name(name, "snapshot")
    with scope.read() as tx:
        qrels = labels.consensus(tx)
        if not len(qrels):
            raise InputError("This project has no labels to keep in a snapshot yet.")
        about = _about(tx, qrels)
    packed = bulk.pack(qrels.drop_columns("pair_pk"))
    with scope.write() as tx:
        tx.lock(t.project, [tx.project_pk])
        if any(each.name == name for each in listed(tx)):
            raise InputError(f'There is a snapshot "{name}" already, and it never changes. Use another name.')
        tx.insert(t.snapshot, name=name, about=json.dumps(about), qrels=packed)
        return get(tx, name)


def listed(tx: Tx) -> list[Snapshot]:
    """Oldest first."""
    return [_snapshot(row) for row in tx.execute(_ALL)]


def get(tx: Tx, name: str) -> Snapshot:
    known = {snapshot.name: snapshot for snapshot in listed(tx)}
    if name not in known:
        raise NotFoundError(f'There is no snapshot "{name}". This project has: {", ".join(known) or "none"}.')
    return known[name]


def qrels(tx: Tx, snapshot: Snapshot) -> pa.Table:
    """The columns of `labels.consensus` but `pair_pk`, in its order."""
    stored = select(t.snapshot.c.qrels).where(
        t.snapshot.c.project_pk == PROJECT, t.snapshot.c.name == snapshot.name
    )
    return bulk.unpack(tx.execute(stored).scalar_one())


def _about(tx: Tx, consensus: pa.Table) -> dict[str, Any]:
    return {
        "settings": asdict(tx.settings),
        "pairs": len(consensus),
        "disputed": int(consensus["disputed"].to_numpy().sum()),
        "unjudged": progress.unjudged(tx, consensus),
        "judgments": tx.count(t.judgment),
        "decisions": tx.count(t.decision),
        "left_out": [judge.name for judge in people.everyone(tx) if judge.left_out],
    }


def _snapshot(row: Any) -> Snapshot:
    about = json.loads(row.about)
    return Snapshot(row.name, row.created_at, from_dict(about.pop("settings")), **about)
