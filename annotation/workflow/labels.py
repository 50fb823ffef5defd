"""A whole project's pairs, labels and consensus as Arrow tables.

They are kept between calls, and only new judgments are read again. They need a `Scope.read` transaction.
All come sorted by `query_id` and `doc_id`, unless said otherwise.
"""

from collections.abc import Callable, Hashable
from threading import RLock
from typing import TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from sqlalchemy import ColumnElement, and_, func, select

from annotation.agreement import consensus as rules
from annotation.formats.parallel import in_parallel
from annotation.store import bulk
from annotation.store import tables as t
from annotation.workflow import standing
from annotation.workflow.scope import Tx

T = TypeVar("T")

_IDS = ["query_id", "doc_id"]
_PIECE = 50_000


def version(tx: Tx) -> Hashable:
    """Differs whenever anything in this module would."""
    return tx.revision, tx.count(t.judgment), tx.count(t.decision)


def derived(tx: Tx, name: Hashable, make: Callable[[], T]) -> T:
    """`make()`, kept until a label, a decision or the project changes."""
    with turn(tx, name):
        return tx.cached(name, version(tx), make)


def turn(tx: Tx, name: Hashable) -> RLock:
    """Held while something slow is made, so that a second page waits for it and does not make it too."""
    return tx.cached(("turn", name), None, RLock)


def pairs(tx: Tx) -> pa.Table:
    """query_id, doc_id, pair_pk, query_pk, passage_pk, lot, pooled, has_text (of both query and passage)."""

    def read() -> pa.Table:
        columns = t.pair.c
        has_text = and_(t.query.c.text.is_not(None), t.passage.c.text.is_not(None)).label("has_text")
        statement = (
            select(t.query.c.query_id, t.passage.c.doc_id, columns.pk.label("pair_pk"), columns.query_pk)
            .add_columns(columns.passage_pk, columns.lot, columns.pooled, has_text)
            .join_from(t.pair, t.query)
            .join(t.passage, t.passage.c.pk == columns.passage_pk)
            .where(columns.project_pk == tx.project_pk)
        )
        return bulk.scan(tx.connection, statement).sort_by([(name, "ascending") for name in _IDS])

    with turn(tx, "pairs"):
        return tx.cached("pairs", tx.revision, read)


def pair_rows(tx: Tx, pair_pks: pa.ChunkedArray) -> NDArray[np.int64]:
    """Where each of these keys stands in `pairs`."""

    def index() -> tuple[int, NDArray[np.int64]]:
        keys = pairs(tx)["pair_pk"].to_numpy()
        first, last = (keys.min(), keys.max()) if len(keys) else (0, 0)
        rows = np.zeros(last - first + 1, np.int64)
        rows[keys - first] = np.arange(len(keys))
        return first, rows

    first, rows = tx.cached("pair rows", tx.revision, index)
    found: NDArray[np.int64] = rows[pair_pks.to_numpy() - first]
    return found


def log(tx: Tx) -> pa.Table:
    """Every judgment ever made, in no set order and without notes.

    judgment_pk, pair_pk, judge_pk, kind, label, purpose, spent_ms, made_at, imported.
    """
    count = tx.count(t.judgment)

    def extend() -> pa.Table:
        known = tx.last_cached("log")
        if known and len(known) < count:
            parts = [known, _scan_log(tx, t.judgment.c.pk > pc.max(known["judgment_pk"]).as_py())]
        else:
            parts = _log_in_pieces(tx) if count > _PIECE else []
        # PostgreSQL may commit a lower key after a higher one.
        if not parts or sum(map(len, parts)) != count:
            parts = [_scan_log(tx)]
        return pa.concat_tables(parts).combine_chunks()

    with turn(tx, "log"):
        return tx.cached("log", count, extend)


def _scan_log(tx: Tx, *where: ColumnElement[bool]) -> pa.Table:
    row = t.judgment.c
    plain = (row[name] for name in ("pair_pk", "judge_pk", "kind", "label", "purpose", "spent_ms", "made_at"))
    statement = select(row.pk.label("judgment_pk"), *plain, row.uid.is_(None).label("imported"))
    return bulk.scan(tx.connection, statement.where(row.project_pk == tx.project_pk, *where))


def _log_in_pieces(tx: Tx) -> list[pa.Table]:
    """On several connections at once. They see the same rows as `tx`, since rows never change."""
    key = t.judgment.c.pk
    first, last = (
        tx.execute(select(end(key)).where(t.judgment.c.project_pk == tx.project_pk)).scalar_one()
        for end in (func.min, func.max)
    )

    def piece(start: int) -> pa.Table:
        with tx.scope.read() as own:
            return _scan_log(own, key.between(start, min(start + _PIECE - 1, last)))

    return list(in_parallel(piece, range(first, last + 1, _PIECE)))


def latest(tx: Tx, judgments: pa.Table) -> pa.Table:
    """Of rows like those of `log`, each judge's last for each pair."""
    judge = judgments["judge_pk"].to_numpy()
    key = pair_rows(tx, judgments["pair_pk"]) * (judge.max(initial=0) + 1) + judge
    order = np.argsort(key)
    again = np.flatnonzero(np.diff(key[order]) == 0)
    # Only the few pairs that a judge came back to need sorting by time.
    places = np.union1d(again, again + 1)
    rows = order[places]
    by_time = (judgments[name].to_numpy()[rows] for name in ("judgment_pk", "made_at"))
    order[places] = rows[np.lexsort((*by_time, key[rows]))]
    return judgments.take(np.delete(order, again))


def answers(tx: Tx) -> pa.Table:
    """Each judge's standing label or "can't judge" (a null label) for each pair. Practice is not in it.

    query_id, doc_id, judge, left_out, and the columns of `log`.
    """

    def make() -> pa.Table:
        rows = latest(tx, log(tx))
        answered = pc.is_in(rows["kind"], pa.array(["label", "cannot"]))
        rows = _where(rows, pc.and_(answered, pc.not_equal(rows["purpose"], "practice")))
        team = tx.execute(select(t.judge).where(t.judge.c.project_pk == tx.project_pk)).all()
        judge = pc.index_in(rows["judge_pk"], pa.array([row.pk for row in team], pa.int64()))
        names = pa.array([row.name for row in team], pa.large_string()).take(judge)
        left_out = pa.array([row.left_out for row in team], pa.bool_()).take(judge)
        return with_ids(tx, rows.add_column(0, "judge", names).add_column(1, "left_out", left_out))

    return derived(tx, "answers", make)


def counted(tx: Tx) -> pa.Table:
    """The rows of `answers` that make the consensus: labels by judges who are not left out."""
    rows = answers(tx)
    return derived(
        tx, "counted", lambda: _where(rows, pc.and_not(rows["label"].is_valid(), rows["left_out"]))
    )


def independent(tx: Tx) -> pa.Table:
    """The rows of `counted` on which agreement may be measured: not those asked for because others disagreed."""
    rows = counted(tx)
    return derived(tx, "independent", lambda: _where(rows, pc.not_equal(rows["purpose"], "tiebreak")))


def decisions(tx: Tx) -> pa.Table:
    """The standing decisions, in no set order. `kind` is review, gold or cannot (a null label).

    query_id, doc_id, pair_pk, decision_pk, judge, kind, label, note, made_at.
    """

    def read() -> pa.Table:
        columns = t.decision.c
        statement = (
            select(
                columns.pair_pk, columns.pk.label("decision_pk"), t.judge.c.name.label("judge"), columns.kind
            )
            .add_columns(columns.label, columns.note, columns.made_at)
            .join_from(t.decision, t.judge)
            .where(columns.project_pk == tx.project_pk, standing.DECIDED)
        )
        return with_ids(tx, bulk.read(tx.connection, statement))

    return derived(tx, "decisions", read)


def consensus(tx: Tx) -> pa.Table:
    """The qrels: query_id, doc_id, relevance, labels (how many), disputed, source (judges, review, gold), pair_pk."""

    def make() -> pa.Table:
        every, given, decided = pairs(tx), counted(tx), decisions(tx)
        agreed = rules.consensus(
            pair_rows(tx, given["pair_pk"]),
            given["label"].to_numpy(),
            every["lot"].to_numpy() & 1,
            tx.settings.consensus,
            tx.settings.scale.relevant_from,
        )
        relevance, disputed = agreed.label.astype(np.int64), agreed.disputed.copy()
        source = np.zeros(len(every), np.int8)
        rows = pair_rows(tx, decided["pair_pk"])
        relevance[rows] = decided["label"].fill_null(rules.NO_LABEL).to_numpy()
        disputed[rows] = False
        source[rows] = 1 + pc.equal(decided["kind"], "gold").to_numpy()
        columns = {
            "relevance": relevance,
            "labels": agreed.labels,
            "disputed": disputed,
            "source": pa.array(["judges", "review", "gold"], pa.large_string()).take(source),
            "pair_pk": every["pair_pk"],
        }
        return pa.table({name: every[name] for name in _IDS} | columns).filter(relevance != rules.NO_LABEL)

    return derived(tx, "consensus", make)


def unsettled(tx: Tx) -> NDArray[np.bool_]:
    """For each row of `pairs`: whether it is disputed or somebody could not judge it, and no lead has decided."""
    agreed, given = consensus(tx), answers(tx).select(["pair_pk", "label", "left_out"])
    waiting = np.zeros(len(pairs(tx)), bool)
    waiting[pair_rows(tx, agreed["pair_pk"].filter(agreed["disputed"]))] = True
    cannot = given.filter(pc.field("label").is_null() & ~pc.field("left_out"))
    waiting[pair_rows(tx, cannot["pair_pk"])] = True
    waiting[pair_rows(tx, decisions(tx)["pair_pk"])] = False
    return waiting


def qrels(tx: Tx) -> pa.Table:
    """query_id, doc_id, relevance."""
    return consensus(tx).select([*_IDS, "relevance"])


def with_ids(tx: Tx, table: pa.Table) -> pa.Table:
    """Puts `query_id` and `doc_id` in front of a table that has `pair_pk`."""
    ids = pairs(tx).select(_IDS).take(pair_rows(tx, table["pair_pk"]))
    return table.add_column(0, "query_id", ids["query_id"]).add_column(1, "doc_id", ids["doc_id"])


def _where(table: pa.Table, keep: pa.ChunkedArray) -> pa.Table:
    """`filter`, without a copy where every row stays."""
    return table if pc.all(keep, min_count=0).as_py() else table.filter(keep)
