"""The review desk: disputed and can't-judge pairs, each with the judges' labels and notes."""

from collections.abc import Mapping
from typing import Any

import polars as pl

from annotation.agreement.review_order import review_order
from annotation.corpus.pairs import Pair
from annotation.corpus.stored import pairs as stored_pairs
from annotation.frames import IDS, is_among
from annotation.judging.desk.base import (
    AHEAD,
    SEPARATOR,
    Desk,
    DeskReply,
    DeskRequest,
    Json,
    as_many_as_fit,
    shown,
)
from annotation.judging.stored import asking, decisions, history, review_holds
from annotation.qrels.labels import ProjectLabels
from annotation.store.transactions import Transaction
from annotation.wording import counted


class ReviewDesk(Desk):
    role = "lead"
    table = history.DECISIONS

    def _save(self, request: DeskRequest, reply: DeskReply, patience: float) -> None:
        with asking.writing_labels(self.store, patience) as tx:
            lead = self._person(tx)
            reply.refused = decisions.save_from_desk(tx, lead, request.judgments)
            reply.archived = tx.settings.archived
            if request.leaving:
                review_holds.release(tx, lead.pk)

    def _top_up(self, request: DeskRequest, reply: DeskReply, patience: float) -> None:
        with self.store.read() as tx:
            waiting = _waiting(ProjectLabels.of(tx), request)
        with self.store.write(patience) as tx:
            mine = review_holds.take(tx, self._person(tx).pk, list(waiting), AHEAD)
        with self.store.read() as tx:
            reply.pairs = as_many_as_fit(
                mine, lambda some: self._shown(tx, stored_pairs.with_texts(tx, some))
            )
            reply.held, reply.revision = [waiting[pair_pk] for pair_pk in mine], tx.revision
            reply.idle = None if mine else _why_idle(ProjectLabels.of(tx), bool(waiting))

    def progress(self) -> dict[str, int]:
        with self.store.read() as tx:
            return {
                "done": self.table.size(tx, self._person(tx).pk),
                "left": len(ProjectLabels.of(tx).unsettled),
            }

    def _shown(self, tx: Transaction, pairs: Mapping[int, Pair]) -> list[Json]:
        labels = history.labels_on(tx, list(pairs))
        return [
            shown(pair) | {"answers": [each._asdict() for each in labels[pk]]} for pk, pair in pairs.items()
        ]


def _waiting(labels: ProjectLabels, request: DeskRequest) -> dict[int, str]:
    """Enough pairs to review for every lead, with their keys: those that the desk has first, those put off last."""
    if labels.settings.archived:
        return {}
    readable = review_order(labels).filter(is_among(labels.contents.pairs.filter("has_text")))
    enough = 2 * AHEAD + len(request.passed) + review_holds.count(labels.tx)
    name = pl.concat_str(IDS, separator=SEPARATOR)
    # The order moves with each decision, and must not take away the pair that is on screen.
    near = readable.filter((pl.int_range(pl.len()) < enough) | name.is_in(list(request.holding)))
    places = {name: place for place, name in enumerate(request.holding)}

    def turn(pair: tuple[Any, ...]) -> tuple[bool, int]:
        place = places.get(pair[1])
        return place != 0 and pair[1] in request.passed, len(places) if place is None else place

    return dict(sorted(near.select("pair_pk", name).iter_rows(), key=turn))


def _why_idle(labels: ProjectLabels, others_have_some: bool) -> str:
    if labels.settings.archived:
        return "This project is archived, so its qrels cannot change. To review, reopen it under Settings."
    if others_have_some:
        return (
            "Another lead is reviewing the remaining pairs. If they give some back, those will appear here."
        )
    if without_text := len(labels.unsettled):
        return f"To review the remaining {counted(without_text, 'pair')}, import the missing text on the Data page."
    return "Nothing is left to review. New disputes will appear here."
