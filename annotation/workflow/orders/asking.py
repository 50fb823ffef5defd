"""The flag by which an order tells the queue what to hand out."""

from collections.abc import Collection

from sqlalchemy import bindparam

from annotation.store import bulk
from annotation.store import tables as t
from annotation.workflow.scope import Tx

_MARK = (
    t.pair.update()
    .where(t.pair.c.pk.in_(bindparam("pairs", expanding=True)))
    .values(asked=bindparam("wanted"))
)


def mark(tx: Tx, pair_pks: Collection[int], asked: bool) -> None:
    """The caller has these pairs' seats recounted."""
    for pairs in bulk.chunks(sorted(pair_pks)):
        tx.connection.execute(_MARK, {"pairs": pairs, "wanted": asked})
