"""What a person has judged or decided, as the desk shows it."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import islice
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, select, true
from sqlalchemy.orm import aliased

from annotation.folding import fold, holds
from annotation.judging.evidence import Evidence, from_json
from annotation.judging.stored.admission import id_of
from annotation.store import conditions
from annotation.store.tables import DecisionRow, JudgeRow, JudgmentRow, PairRow, PassageRow, QueryRow
from annotation.store.transactions import Transaction


class PastJudgment(NamedTuple):
    kind: str
    label: int | None
    note: str | None
    at: int
    id: str
    evidence: Evidence


class JudgeLabel(NamedTuple):
    judge: str
    label: int | None
    note: str | None
    evidence: Evidence


class HistoryTable(NamedTuple):
    """The table that a desk writes to, and what makes one of its rows current."""

    table: type[JudgmentRow] | type[DecisionRow]
    is_current: ColumnElement[bool]
    is_for_real: ColumnElement[bool]
    """The row is not from practice."""

    def size(self, tx: Transaction, judge_pk: int) -> int:
        return tx.count(self.table.judge_pk == judge_pk, self.is_current)

    def page(
        self,
        tx: Transaction,
        judge_pk: int,
        words: Collection[str],
        offset: int,
        limit: int,
        query_id: str | None = None,
    ) -> dict[int, PastJudgment]:
        """By pair, newest first: those that hold each of the words, in any case, or that count for a query."""
        table = self.table
        rows = (
            select(
                table.pair_pk, table.kind, table.label, table.note, table.made_at, id_of(table).label("id")
            )
            .add_columns(table.evidence)
            .join_from(table, PairRow)
            .join(QueryRow, QueryRow.pk == PairRow.query_pk)
            .join(PassageRow, PassageRow.pk == PairRow.passage_pk)
            .where(
                table.judge_pk == judge_pk,
                self.is_current,
                QueryRow.text.is_not(None),
                PassageRow.text.is_not(None),
            )
            .order_by(table.pk.desc())
        )
        if query_id is not None:
            of_query = QueryRow.project_pk == tx.project_pk, QueryRow.query_id == query_id
            rows = rows.where(*of_query, self.is_for_real, ~conditions.RETIRED)
        if not words:
            return {row.pair_pk: _past(row) for row in tx.execute(rows.limit(limit).offset(offset))}
        # SQLite folds only ASCII, and PostgreSQL as its locale says, so the texts are compared here.
        texts = (QueryRow.query_id, QueryRow.text, PassageRow.doc_id, PassageRow.title, PassageRow.text)
        wanted = [fold(word) for word in words]
        with tx.execute(rows.add_columns(*texts).execution_options(yield_per=200)) as read:
            hits = (row for row in read if holds(wanted, row.note, *row[-len(texts) :]))
            return {row.pair_pk: _past(row) for row in islice(hits, offset, offset + limit)}


def _past(row: Any) -> PastJudgment:
    return PastJudgment(row.kind, row.label, row.note, row.made_at, row.id, from_json(row.evidence))


JUDGMENTS = HistoryTable(JudgmentRow, conditions.CURRENT_JUDGMENT, JudgmentRow.purpose != "practice")
DECISIONS = HistoryTable(DecisionRow, conditions.CURRENT_DECISION, true())


def labels_by(tx: Transaction, judge_pk: int) -> int:
    """How many current labels the judge has, as `ProjectLabels.pace` counts them."""
    theirs = JudgmentRow.judge_pk == judge_pk, JudgmentRow.kind == "label", JudgmentRow.purpose != "practice"
    return tx.count(
        *theirs, conditions.LATEST_JUDGMENT, JudgmentRow.pair_pk == PairRow.pk, ~conditions.RETIRED
    )


def labels_on(tx: Transaction, pair_pks: Sequence[int]) -> dict[int, list[JudgeLabel]]:
    """Each pair's counted judgments, by their judges' names. For leads only."""
    judge = aliased(JudgeRow)
    rows = select(JudgmentRow.pair_pk, judge.name, JudgmentRow.label, JudgmentRow.note)
    rows = rows.add_columns(JudgmentRow.evidence).join_from(JudgmentRow, judge)
    found = defaultdict(list)
    for row in tx.execute(
        rows.where(JudgmentRow.pair_pk.in_(pair_pks), conditions.COUNTED_JUDGMENT).order_by(judge.name)
    ):
        found[row.pair_pk].append(JudgeLabel(row.name, row.label, row.note, from_json(row.evidence)))
    return found
