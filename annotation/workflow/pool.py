"""Changes to the pool that bring no file."""

import pyarrow as pa

from annotation.formats.bundle import PAIRS, Bundle
from annotation.workflow import importing
from annotation.workflow.importing import Change, Imported
from annotation.workflow.scope import Scope


def request(scope: Scope, pairs: pa.Table) -> Imported:
    """Pools these pairs (query_id, doc_id) and puts them at the front of the queue, whatever the order."""
    nothing = pa.nulls(len(pairs), pa.large_string())
    table = pa.table([pairs["query_id"], pairs["doc_id"], nothing, nothing], schema=PAIRS)
    return importing.store(scope, Change(Bundle(pairs=table), urgent=True))


def set_depth(scope: Scope, run: str, depth: int) -> Imported:
    """Pools the run to this depth; 0 only scores it. Pairs that nobody has judged may leave the pool."""
    return importing.store(scope, Change(depths={run: depth}))


def remove_run(scope: Scope, run: str) -> None:
    """Its unjudged pairs leave the pool, unless another run or a table put them there too. Labels stay."""
    importing.store(scope, Change(depths={run: None}))
