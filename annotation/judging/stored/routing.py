"""Which pair a judgment is for, once its query has had several wordings."""

import logging
from contextlib import suppress

from sqlalchemy import select

from annotation.corpus.pairs import PairKey
from annotation.corpus.stored import pairs, wordings
from annotation.errors import NotFoundError
from annotation.judging.sent import SentJudgment
from annotation.store.tables import HandoutRow, QueryRow, ReservationRow
from annotation.store.transactions import PROJECT, Transaction


def pair_for(tx: Transaction, sent: SentJudgment, judge_pk: int | None) -> PairKey:
    """That of the wording which it names. If it names none, of the one that its judge was last handed."""
    pair = pairs.find(tx, sent.query_id, sent.doc_id)
    earlier = dict(wordings.earlier(tx, str(sent.query_id)))
    if sent.wording in earlier:
        return pairs.find(tx, earlier[sent.wording], sent.doc_id)
    if sent.wording and not tx.exists(QueryRow.pk == pair.query_pk, QueryRow.wording == sent.wording):
        raise NotFoundError(f'Query "{sent.query_id}" has no wording {sent.wording} in this project.')
    if sent.wording is not None or judge_pk is None or not earlier:
        return pair
    if tx.exists(ReservationRow.judge_pk == judge_pk, ReservationRow.pair_pk == pair.pk):
        return pair
    known = {pair.pk: pair}
    for row_id in earlier.values():
        with suppress(NotFoundError):
            old = pairs.find(tx, row_id, sent.doc_id)
            known[old.pk] = old
    handouts = select(HandoutRow.pair_pk).where(
        HandoutRow.project_pk == PROJECT, HandoutRow.judge_pk == judge_pk, HandoutRow.pair_pk.in_(known)
    )
    handed = known[tx.execute(handouts.order_by(HandoutRow.pk.desc())).scalar() or pair.pk]
    if handed != pair:
        logging.getLogger(__name__).warning(
            "Query %r was reworded after this judge was given passage %r. "
            "The answer is kept with the earlier wording, and does not count.",
            sent.query_id,
            sent.doc_id,
        )
    return handed
