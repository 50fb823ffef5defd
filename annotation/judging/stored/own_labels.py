"""The texts that a judge has labelled for a query, and what follows from them for the passages to come."""

from collections import defaultdict
from collections.abc import Sequence

from sqlalchemy import bindparam, select

from annotation.judging import evidence
from annotation.judging.already_read import LabelledText, Stretch, already_read
from annotation.store import conditions
from annotation.store.tables import JudgmentRow, PairRow, PassageRow
from annotation.store.transactions import Transaction

_PASSAGES = (
    select(PairRow.pk, PairRow.query_pk, PassageRow.text, PassageRow.home)
    .join_from(PairRow, PassageRow)
    .where(PairRow.pk.in_(bindparam("pairs", expanding=True)))
)
_of_query = select(PairRow.pk).where(PairRow.query_pk == bindparam("query")).correlate(None)
_LABELLED = (
    select(PassageRow.text, PassageRow.home, JudgmentRow.label, JudgmentRow.evidence)
    .join_from(JudgmentRow, PairRow)
    .join(PassageRow, PassageRow.pk == PairRow.passage_pk)
    # The `+ 0` has the database start from the query's pairs, and not from all of the judge's labels.
    .where(JudgmentRow.pair_pk.in_(_of_query), JudgmentRow.judge_pk + 0 == bindparam("judge"))
    .where(JudgmentRow.kind == "label", JudgmentRow.purpose != "practice", conditions.LATEST_JUDGMENT)
)


def read_before(tx: Transaction, judge_pk: int, pair_pks: Sequence[int]) -> dict[int, list[Stretch]]:
    """`already_read`, by pair. It reads only the judge's labels for these pairs' queries."""
    by_query: dict[int, dict[int, tuple[str, int]]] = defaultdict(dict)
    for pair_pk, query_pk, text, home in tx.execute(_PASSAGES, pairs=pair_pks):
        by_query[query_pk][pair_pk] = text or "", home
    found: dict[int, list[Stretch]] = {}
    relevant_from = tx.settings.scale.relevant_from
    for query_pk, passages in by_query.items():
        labelled = [
            LabelledText(text or "", home, (label or 0) >= relevant_from, evidence.from_json(marked))
            for text, home, label, marked in tx.execute(_LABELLED, query=query_pk, judge=judge_pk)
        ]
        found |= dict(zip(passages, already_read(list(passages.values()), labelled), strict=True))
    return found
