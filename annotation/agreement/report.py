"""What an agreement report holds."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import TYPE_CHECKING, Literal, NamedTuple, Self

from annotation.agreement.alpha import Reliability
from annotation.agreement.disagreements import Boundary, Example, QueryAgreement
from annotation.agreement.judges import JudgeSummary, named_judges
from annotation.agreement.kappa import JudgePair
from annotation.agreement.layout import AgreementLayout
from annotation.agreement.stability import Stability
from annotation.agreement.timeline import Period
from annotation.reports.base import Report
from annotation.reports.notebook import Block

if TYPE_CHECKING:
    import pandas as pd

_ROWS = {
    "judges": JudgeSummary,
    "judge_pairs": JudgePair,
    "by_query": QueryAgreement,
    "boundaries": Boundary,
    "timeline": Period,
}


class Finding(str):
    """A sentence that knows what it is about, so that a page can put it in the right place."""

    topic: str

    @classmethod
    def on(cls, topic: str, sentence: str) -> Self:
        found = cls(sentence)
        found.topic = topic
        return found


class Findings(NamedTuple):
    """The report in plain sentences. They hold users' text, so show them as text."""

    trust: list[Finding]
    """Topics: verdict, caveat (it changes the answer), background."""
    runs: list[str]
    """One for each entry of `stability`."""
    problems: list[Finding]
    """Topics: flag, judges, grades, queries."""
    next_steps: list[Finding]
    """Topics: judging, overlap, flag, gold, grades, review, nothing."""


@dataclass(frozen=True)
class AgreementReport(Reliability, Report):
    """It begins with the figures at the level that was asked for."""

    labels: int
    relevant_from: float | None
    to_review: int | None
    """Disputed and can't-judge pairs with no decision. None where labels have no order."""
    fleiss_kappa: float | None
    grades: dict[str, int]
    """How often each grade was given to a shared pair."""
    levels: dict[str, Reliability] = field(repr=False)
    judges: list[JudgeSummary] = field(repr=False)
    judge_examples: dict[str, list[Example]] = field(repr=False)
    """For flagged judges, the labels furthest from the others'."""
    judge_pairs: list[JudgePair] = field(repr=False)
    set_aside: list[str] = field(repr=False)
    """Those flagged as careless or for missing gold. `by_query` and `boundaries` leave out their labels."""
    by_query: list[QueryAgreement] = field(repr=False)
    boundaries: list[Boundary] = field(repr=False)
    timeline: list[Period] = field(repr=False)
    guideline_changes: list[datetime] = field(repr=False)
    stability: list[Stability] = field(repr=False)
    findings: Findings = field(repr=False)
    left_out: list[str] = field(default_factory=list, repr=False)
    notes: list[str] = field(default_factory=list, repr=False)
    """How the labels were read or chosen."""
    query_texts: dict[str, str] = field(default_factory=dict, repr=False)
    """By id, for the first queries of `by_query`, where a project has their text."""

    def table(
        self, name: Literal["judges", "judge_pairs", "by_query", "boundaries", "timeline"]
    ) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(getattr(self, name), columns=_ROWS[name]._fields)  # type: ignore[attr-defined]

    @property
    def layout(self) -> AgreementLayout:
        return AgreementLayout(self)

    @property
    def named_judges(self) -> list[JudgeSummary]:
        """Those whom the findings name."""
        return named_judges(self.judges)

    def _blocks(self) -> Iterator[Block]:
        yield from self.findings.trust
        yield from (self.layout.levels(), self.layout.judges(), self.layout.judge_pairs())
        yield from (*self.findings.runs, *self.findings.problems, *self.findings.next_steps, *self.notes)
