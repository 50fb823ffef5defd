"""What storing judgments and storing decisions share."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

from sqlalchemy import ColumnElement, String, cast, func

from annotation.corpus.pairs import PairKey
from annotation.corpus.stored import pairs
from annotation.errors import AnnotationError, ConflictError, InputError, NotFoundError
from annotation.judging import evidence
from annotation.judging.sent import SentJudgment
from annotation.judging.stored import asking, routing, seats
from annotation.store.tables import DecisionRow, JudgmentRow
from annotation.store.transactions import ProjectStore, Transaction

Refused = dict[int, AnnotationError]
"""Why judgments were not stored, by their place among those sent."""


def admit(
    tx: Transaction,
    sent: Sequence[SentJudgment],
    kinds: Mapping[str, bool],
    store: Callable[[SentJudgment, PairKey], object],
    judge_pk: int | None = None,
) -> Refused:
    """Locks the valid ones' pairs, calls `store` on each in order, and brings the queue up to date.

    `store` refuses one by raising, which holds up no other. The caller is inside `asking.writing_labels`.
    `judge_pk` is the sender, if the pairs came from the queue.
    """
    valid = {}
    refused: Refused = {}
    for place, each in enumerate(sent):
        try:
            valid[place] = each.checked(tx.settings.scale, kinds), routing.pair_for(tx, each, judge_pk)
        except (InputError, NotFoundError) as error:
            refused[place] = error
    touched = [pair for _, pair in valid.values()]
    seats.lock(tx, touched)
    for place, (each, pair) in valid.items():
        try:
            store(_with_genuine_evidence(tx, each, pair), pair)
        except (ConflictError, InputError, NotFoundError) as error:
            refused[place] = error
    asking.after_labels(tx, touched)
    return refused


def with_quotes(store: ProjectStore, sent: SentJudgment, quotes: str | Iterable[str] | None) -> SentJudgment:
    """With these quotes as its evidence. They are looked for now, before the write lock is taken."""
    if quotes is None:
        return sent
    with store.read() as tx:
        passage = pairs.passage_text(tx, pairs.find(tx, sent.query_id, sent.doc_id))
    return replace(sent, evidence=evidence.located(quotes, passage))


def _with_genuine_evidence(tx: Transaction, sent: SentJudgment, pair: PairKey) -> SentJudgment:
    if not sent.evidence:
        return sent
    passage = "" if sent.kind == "undo" else pairs.passage_text(tx, pair)
    return replace(sent, evidence=evidence.genuine(sent.evidence, passage))


def id_of(table: type[JudgmentRow] | type[DecisionRow]) -> ColumnElement[str]:
    """What `SentJudgment.seen` calls a row: its sender's id or, if it came from a file, its key."""
    return func.coalesce(table.uid, "#" + cast(table.pk, String))
