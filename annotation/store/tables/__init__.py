"""The schema: a class for each table. Statements are built on these classes."""

from annotation.store.tables.assignments import AssigneeRow, AssignmentRow, KeeperRow
from annotation.store.tables.base import Row, metadata
from annotation.store.tables.contents import (
    CorpusRow,
    EarlierPassageRow,
    EarlierQueryRow,
    PairRow,
    PassageRow,
    QueryRow,
    QuoteRow,
    RunRow,
)
from annotation.store.tables.imports import EarlierRunRow, ImportRow
from annotation.store.tables.judgments import (
    AllowanceRow,
    AsideRow,
    DecisionRow,
    HandoutRow,
    JudgmentRow,
    ReservationRow,
    ReviewHoldRow,
)
from annotation.store.tables.models import (
    HintRow,
    ModelFailureRow,
    ModelJobRow,
    ModelLabelRow,
    ModelPlanRow,
    ModelPromptRow,
    ModelRow,
)
from annotation.store.tables.people import CredentialRow, JudgeRow
from annotation.store.tables.projects import GuidelineRow, ProjectRow, WorkspaceRow
from annotation.store.tables.snapshots import SnapshotRow

__all__ = [
    "AllowanceRow",
    "AsideRow",
    "AssigneeRow",
    "AssignmentRow",
    "CorpusRow",
    "CredentialRow",
    "DecisionRow",
    "EarlierPassageRow",
    "EarlierQueryRow",
    "EarlierRunRow",
    "GuidelineRow",
    "HandoutRow",
    "HintRow",
    "ImportRow",
    "JudgeRow",
    "JudgmentRow",
    "KeeperRow",
    "ModelFailureRow",
    "ModelJobRow",
    "ModelLabelRow",
    "ModelPlanRow",
    "ModelPromptRow",
    "ModelRow",
    "PairRow",
    "PassageRow",
    "ProjectRow",
    "QueryRow",
    "QuoteRow",
    "ReservationRow",
    "ReviewHoldRow",
    "Row",
    "RunRow",
    "SnapshotRow",
    "WorkspaceRow",
    "metadata",
]
