"""Judgments that reached the server but do not count until a lead says so."""

from collections.abc import Collection
from contextlib import suppress

import polars as pl
from sqlalchemy import delete, exists, select

from annotation.corpus.contents import Contents
from annotation.corpus.pairs import PairKey
from annotation.corpus.queries import with_users_ids
from annotation.frames import IDS
from annotation.judging import evidence
from annotation.judging.sent import SentJudgment, UnseenAnswerError
from annotation.judging.stored import asking, judges, judgments
from annotation.qrels.evidence import quote_texts
from annotation.store import bulk
from annotation.store.tables import AsideRow, JudgeRow, JudgmentRow, PairRow
from annotation.store.transactions import PROJECT, ProjectStore, Transaction

ARCHIVED, NOT_HANDED_OUT = "archived", "not handed out"
MOST_A_JUDGE = 500

# A desk may send one again, with success, once it has been given the pair.
_stored_since = exists().where(JudgmentRow.judge_pk == AsideRow.judge_pk, JudgmentRow.uid == AsideRow.uid)
_waiting = AsideRow.project_pk == PROJECT, ~_stored_since
_ALL = select(AsideRow).where(*_waiting).order_by(AsideRow.pk)


def keep(tx: Transaction, judge: JudgeRow, sent: SentJudgment, pair: PairKey, reason: str) -> bool:
    """Returns False if the judge has too many waiting."""
    theirs = AsideRow.judge_pk == judge.pk
    if tx.exists(theirs, AsideRow.uid == sent.uid):
        return True
    says_something = sent.kind in ("label", "cannot") or sent.note
    follows_one = reason == ARCHIVED or tx.exists(theirs, AsideRow.pair_pk == pair.pk)
    if not (says_something or (sent.kind == "undo" and follows_one)):
        return True
    if count(tx, judge.pk) >= MOST_A_JUDGE:
        return False
    values = {
        name: getattr(sent, name) for name in ("kind", "label", "spent_ms", "in_list", "uid", "note", "seen")
    }
    values["evidence"] = evidence.to_json(sent.evidence)
    tx.insert(
        AsideRow, pair_pk=pair.pk, judge_pk=judge.pk, reason=reason, made_at=sent.time_after(None), **values
    )
    return True


def count(tx: Transaction, judge_pk: int | None = None, reason: str | None = None) -> int:
    """Of all that wait, or of a judge's, or of those with this reason."""
    theirs = [] if judge_pk is None else [AsideRow.judge_pk == judge_pk]
    return tx.count(*_waiting, *theirs, *([AsideRow.reason == reason] if reason else []))


def listed(tx: Transaction) -> pl.DataFrame:
    """id, query_id, doc_id, at, judge, kind, label, note, reason, evidence; in the order in which they came."""
    rows = (
        select(AsideRow.uid.label("id"), AsideRow.pair_pk, AsideRow.made_at, JudgeRow.name.label("judge"))
        .add_columns(AsideRow.kind, AsideRow.label, AsideRow.note, AsideRow.reason, AsideRow.evidence)
        .join_from(AsideRow, JudgeRow)
        .where(*_waiting)
        .order_by(AsideRow.pk)
    )
    named = Contents.of(tx).with_ids(bulk.read(tx.connection, rows, project=tx.project_pk))
    at = pl.col("made_at").cast(pl.Datetime("ms", "UTC")).alias("at")
    return with_users_ids(named).select(
        "id", *IDS, at, "judge", "kind", "label", "note", "reason", quote_texts()
    )


def accept(store: ProjectStore, ids: Collection[str] | None) -> int:
    """Lets these count, or all, also in an archived project. Returns how many there were."""
    with store.change() as tx:
        chosen = _chosen(tx, ids)
        _let_count(tx, chosen, unless_unseen=False)
    asking.plan(store)
    return len(chosen)


def discard(store: ProjectStore, ids: Collection[str] | None) -> int:
    with store.change() as tx:
        chosen = _chosen(tx, ids)
        for some in bulk.chunks([row.pk for row in chosen]):
            tx.execute(delete(AsideRow).where(AsideRow.pk.in_(some)))
    return len(chosen)


def count_after_reopening(tx: Transaction) -> None:
    """Inside `ProjectStore.change`. One that would replace an answer that its judge had not seen stays aside."""
    _let_count(tx, [row for row in tx.rows(_ALL) if row.reason == ARCHIVED], unless_unseen=True)


def _chosen(tx: Transaction, ids: Collection[str] | None) -> list[AsideRow]:
    wanted = None if ids is None else {ids} if isinstance(ids, str) else set(ids)
    return [row for row in tx.rows(_ALL) if wanted is None or row.uid in wanted]


def _let_count(tx: Transaction, rows: list[AsideRow], *, unless_unseen: bool) -> None:
    if not rows:
        return
    team = {judge.pk: judge for judge in judges.everyone(tx)}
    for row in rows:
        judge = team[row.judge_pk]
        pair = PairKey(
            *tx.execute(select(PairRow.pk, PairRow.query_pk).where(PairRow.pk == row.pair_pk)).one()
        )
        seen, marked = row.seen if unless_unseen else None, evidence.from_json(row.evidence)
        sent = SentJudgment(
            "",
            "",
            row.kind,
            row.label,
            row.note,
            row.spent_ms,
            row.made_at,
            row.uid,
            seen=seen,
            evidence=marked,
            in_list=row.in_list,
        )
        with suppress(UnseenAnswerError):
            judgments.append(tx, judge, sent, pair, judgments.Past.of(tx, judge, sent, pair), keep_seat=False)
            tx.execute(delete(AsideRow).where(AsideRow.pk == row.pk))
    asking.after_change(tx)
