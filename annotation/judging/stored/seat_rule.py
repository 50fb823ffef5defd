"""How many judges the settings want for a pair, in SQL. A statement that uses any of this takes `values`."""

from sqlalchemy import Boolean, Integer, and_, bindparam, case, func

from annotation.settings import Settings
from annotation.store import conditions
from annotation.store.tables import JudgmentRow, PairRow

SEATS = case(
    (PairRow.overlap_slot < bindparam("overlap", type_=Integer), bindparam("judges", type_=Integer)), else_=1
)
"""Before any tie-break."""

COUNTED = and_(JudgmentRow.pair_pk == PairRow.pk, conditions.COUNTED_JUDGMENT)

_first = JudgmentRow.purpose != "tiebreak"
DISAGREE = and_(
    bindparam("tiebreak", type_=Boolean),
    SEATS > 1,
    func.count().filter(_first) >= SEATS,
    func.min(JudgmentRow.label).filter(_first) != func.max(JudgmentRow.label).filter(_first),
)
"""Over a pair's `COUNTED` judgments: one more judge is to break their tie."""

WITH_TIEBREAK = SEATS + case((DISAGREE, 1), else_=0)
"""Over the same: all of the pair's seats."""


def values(settings: Settings) -> dict[str, int | bool]:
    return {
        "judges": settings.judges_per_pair,
        "overlap": settings.overlapping_slots,
        "tiebreak": settings.tiebreak,
    }
