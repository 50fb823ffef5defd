"""Keeps the queue in step with what was just written. Every writer ends with one of these."""

from collections.abc import Collection
from typing import Any

from annotation.workflow import orders
from annotation.workflow.queueing import seats
from annotation.workflow.scope import Tx


def after_answers(tx: Tx, pairs: Collection[Any]) -> None:
    """After judgments or decisions on these pairs (rows with `pk` and `query_pk`), which the caller has locked."""
    moved = orders.named(tx.settings.order).follow(tx, {pair.query_pk for pair in pairs})
    seats.recount(tx, {*moved, *(pair.pk for pair in pairs)})


def after_change(tx: Tx, first_pk: int = 0) -> None:
    """After anything else that bears on who should judge what, inside `Scope.change`.

    A change that only added pairs passes the first one's key, and spares the others a recount.
    """
    moved = orders.named(tx.settings.order).follow(tx, None)
    seats.recount_all(tx, min([first_pk, *moved]))
