"""The order `estimate`: rounds of the pairs that tell most about the runs' nDCG.

A round is chosen while the last one is still being judged, so the queue does not run dry.
"""

from collections.abc import Collection
from typing import Any

import numpy as np
from sqlalchemy import bindparam, exists, func, select

from annotation.store import bulk
from annotation.store import tables as t
from annotation.workflow import labels, runs
from annotation.workflow.orders import asking
from annotation.workflow.queueing import seats
from annotation.workflow.scope import PROJECT, Scope, Tx

# A round is due when fewer pairs are untouched than one in 50 of the pool, within these bounds.
_SHARE, _FEWEST, _MOST = 50, 5, 200
_PAIRS_PER_WRITE = 500

_in_project = t.pair.c.project_pk == PROJECT
_untouched = (
    ~exists().where(t.judgment.c.pair_pk == t.pair.c.pk),
    ~exists().where(t.reservation.c.pair_pk == t.pair.c.pk),
)
_POOL = select(func.count()).where(_in_project, t.pair.c.pooled)
_ASKED = select(t.pair.c.pk).where(_in_project, t.pair.c.asked)
_UNASKED = select(t.pair.c.pk, t.pair.c.query_pk).where(_in_project, t.pair.c.pooled, ~t.pair.c.asked)
_ANY_LEFT = select(_UNASKED.where(seats.HAS_TEXT).exists())
_IN_STOCK = select(func.count()).select_from(
    select(t.pair.c.pk).where(_in_project, seats.OPEN, *_untouched).limit(bindparam("count")).subquery()
)


def follow(tx: Tx, query_pks: Collection[int] | None) -> Collection[int]:
    """New runs, labels or settings make the choice stale, so what nobody has begun is chosen again."""
    if query_pks is not None:
        return ()
    stale = tx.execute(_ASKED.where(*_untouched)).scalars().all()
    asking.mark(tx, stale, False)
    return stale


def plan(scope: Scope) -> None:
    with scope.read() as tx:
        if not _is_due(tx):
            return
        revision, chosen = tx.revision, _next_round(tx)
    for pairs in bulk.chunks(chosen, _PAIRS_PER_WRITE):
        with scope.write() as tx:
            if tx.revision != revision:  # Whoever changed the project plans anew.
                return
            seats.lock(tx, pairs)
            asking.mark(tx, [pair.pk for pair in pairs], True)
            seats.recount(tx, [pair.pk for pair in pairs])


def has_more(tx: Tx) -> bool:
    return bool(tx.execute(_ANY_LEFT).scalar())


def _is_due(tx: Tx) -> bool:
    pool = tx.cached("pool size", tx.revision, lambda: tx.execute(_POOL).scalar_one())
    enough = min(max(pool // _SHARE, _FEWEST), _MOST)
    return bool(tx.execute(_IN_STOCK, count=enough).scalar_one() < enough and has_more(tx))


def _next_round(tx: Tx) -> list[Any]:
    """Rows of `pk` and `query_pk`. The last round takes finished pairs too, which tells that it was the last."""
    from annotation.estimation import choice
    from annotation.workflow.estimating import pools

    unasked = tx.execute(_UNASKED.where(seats.HAS_TEXT).order_by(t.pair.c.query_pk)).all()
    if not runs.listed(tx):
        return list(unasked)
    found = pools.read(tx, tx.settings.cutoff)
    pair_pks = labels.pairs(tx)["pair_pk"].to_numpy()[found.rows]
    taken = ~np.isin(pair_pks, [pair.pk for pair in unasked])
    if np.count_nonzero(~taken & (found.pool.firm < 1)) <= choice.round_size(len(taken), found.pool.queries):
        return list(unasked)
    chosen = set(pair_pks[choice.choose(found.pool, taken)].tolist())
    return [pair for pair in unasked if pair.pk in chosen]
