"""SQL conditions that several features share. For a whole project, `annotation.qrels.labels` is quicker."""

from sqlalchemy import Boolean, and_, bindparam, exists, literal_column, or_, tuple_
from sqlalchemy.orm import aliased

from annotation.store.tables import (
    DecisionRow,
    JudgeRow,
    JudgmentRow,
    PairRow,
    PassageRow,
    QueryRow,
    ReservationRow,
)

_later_judgment, _later_decision = aliased(JudgmentRow), aliased(DecisionRow)

LATEST_JUDGMENT = ~exists().where(
    _later_judgment.pair_pk == JudgmentRow.pair_pk,
    _later_judgment.judge_pk == JudgmentRow.judge_pk,
    tuple_(_later_judgment.made_at, _later_judgment.pk) > tuple_(JudgmentRow.made_at, JudgmentRow.pk),
)
LATEST_DECISION = ~exists().where(
    _later_decision.pair_pk == DecisionRow.pair_pk,
    tuple_(_later_decision.made_at, _later_decision.pk) > tuple_(DecisionRow.made_at, DecisionRow.pk),
)

CURRENT_JUDGMENT = and_(JudgmentRow.kind != "skip", JudgmentRow.kind != "undo", LATEST_JUDGMENT)
"""The row is a label or a "can't judge" that its judge has not corrected or undone."""

COUNTED_JUDGMENT = and_(
    CURRENT_JUDGMENT,
    JudgmentRow.purpose != "practice",
    ~exists().where(JudgeRow.pk == JudgmentRow.judge_pk, JudgeRow.left_out).correlate_except(JudgeRow),
)
"""The judgment fills one of the pair's seats."""

CURRENT_DECISION = and_(DecisionRow.kind != "undo", LATEST_DECISION)

NEW_TO_JUDGE = and_(
    ~exists().where(
        JudgmentRow.pair_pk == PairRow.pk,
        JudgmentRow.judge_pk == bindparam("judge"),
        JudgmentRow.kind != "undo",
        LATEST_JUDGMENT,
    ),
    ~exists().where(ReservationRow.pair_pk == PairRow.pk, ReservationRow.judge_pk == bindparam("judge")),
)
"""The judge has not judged or skipped the pair, and does not hold it."""

_PARTS = (QueryRow, PairRow.query_pk), (PassageRow, PairRow.passage_pk)

HAS_TEXT = and_(
    *(
        exists()
        .where(table.pk == key, table.text.is_not(None), ~table.removed, ~table.retired)
        .correlate_except(table)
        for table, key in _PARTS
    )
)
"""The pair can be handed out: what is retired counts as having no text."""

RETIRED = or_(
    *(exists().where(table.pk == key, table.retired).correlate_except(table) for table, key in _PARTS)
)

UNASKED = and_(PairRow.pooled, ~PairRow.asked, PairRow.carried.is_(None), HAS_TEXT)
"""An order could still ask for the pair."""

HAS_JUDGMENT = exists().where(JudgmentRow.pair_pk == PairRow.pk)
"""Of any kind, and whether or not it counts."""

# Spelled out, since SQLite uses a partial index only for a condition that it can see.
SAMPLED = literal_column("pair.sampled", Boolean)
