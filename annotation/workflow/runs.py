"""A project's runs. Each is stored whole, in the order in which it is scored."""

import hashlib
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc
from sqlalchemy import select

from annotation.errors import NotFoundError
from annotation.formats.bundle import RUN
from annotation.metrics.order import ranked
from annotation.store import bulk
from annotation.store import tables as t
from annotation.workflow.scope import PROJECT, Tx


@dataclass(frozen=True)
class Run:
    pk: int
    name: str
    depth: int
    """How deep it is pooled; 0 if it is only scored."""
    queries: int
    rows: int
    digest: str


def listed(tx: Tx) -> list[Run]:
    """In the order in which they were imported."""
    columns = (t.run.c[name] for name in Run.__dataclass_fields__)
    return [
        Run(*row)
        for row in tx.execute(select(*columns).where(t.run.c.project_pk == PROJECT).order_by(t.run.c.pk))
    ]


def get(tx: Tx, name: str) -> Run:
    runs = {run.name: run for run in listed(tx)}
    if name not in runs:
        raise NotFoundError(
            f'There is no run "{name}" in this project. Its runs are: {", ".join(runs) or "none"}.'
        )
    return runs[name]


def ranking(tx: Tx, run: Run) -> pa.Table:
    """query_id, doc_id, score, rank (from 1). A query's rows are together, best first."""
    return bulk.unpack(tx.execute(select(t.run.c.ranking).where(t.run.c.pk == run.pk)).scalar_one())


def top(ranking: pa.Table, depth: int) -> pa.Table:
    return ranking.filter(pc.field("rank") <= depth)


def put_in_order(run: pa.Table) -> pa.Table:
    """A table like `RUN` as `ranking` would give it."""
    return ranked(run).cast(RUN.append(pa.field("rank", pa.int64()))).combine_chunks()


def digest(ranking: pa.Table) -> str:
    """The same for two runs that hold the same lines, in whatever order."""
    rows = ranking.sort_by("query_id")  # Stable, so each query stays in rank order.
    whole = hashlib.sha256(rows["score"].to_numpy().tobytes())
    for name in ("query_id", "doc_id"):
        ids = pa.LargeListArray.from_arrays([0, len(rows)], rows[name].combine_chunks())
        whole.update(pc.binary_join(ids, pa.scalar(bulk.SEPARATOR, pa.large_string()))[0].as_buffer())
    return whole.hexdigest()
