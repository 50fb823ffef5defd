"""What the report on a model holds."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from annotation.reports.base import Report
from annotation.reports.figures import decimals, span
from annotation.reports.notebook import Block
from annotation.reports.text_table import TextTable


class Figure(NamedTuple):
    value: float | None
    interval: tuple[float, float] | None
    """95%, from resampling queries."""

    @property
    def style(self) -> str:
        """The format with the digits that the interval supports."""
        return f"z.{decimals(self.interval)}f"

    def text(self, *, signed: bool = False) -> str:
        if self.value is None:
            return "undefined"
        style = "+" * signed + self.style
        value = format(self.value, style)
        return f"{value} ({span(self.interval, style)})" if self.interval else value


class SamePairs(NamedTuple):
    """Alpha on the pairs that the model and at least two people have labelled."""

    pairs: int
    queries: int
    model: Figure
    """The model against one person."""
    people: Figure
    """One person against another."""
    difference: Figure
    """Model − people."""


class Leniency(NamedTuple):
    grades: Figure
    """The model's grade − the consensus, on average."""
    model_relevant: float
    people_relevant: float
    """The shares of the pairs that each calls relevant."""


class RunScores(NamedTuple):
    run: str
    people: float
    model: float
    people_rank: int
    model_rank: int


class RunOrder(NamedTuple):
    measure: str
    queries: int
    """Those whose top results both have labelled."""
    tau: Figure
    """Kendall's tau-b between the two orders."""
    runs: list[RunScores]
    """In people's order."""


class Disagreement(NamedTuple):
    query_id: str
    doc_id: str
    query: str | None
    passage: str | None
    people: int
    model: int
    reason: str | None


class ModelComparison(NamedTuple):
    """On the pairs that have both the model's label and people's."""

    pairs: int
    queries: int
    level: str
    alpha: Figure
    """The model against one person."""
    same_pairs: SamePairs | None
    kappa: float | None
    """Cohen's, unweighted, against the consensus."""
    confusion: list[list[int]]
    """The consensus down, the model across."""
    leniency: Leniency


class ModelFailures(NamedTuple):
    """The pairs that the model was asked about and gave no grade for."""

    pairs: int
    asked: int
    kinds: dict[str, int]
    """How often it failed in each way, the commonest first."""
    relevant: int
    relevant_asked: int
    """Among the pairs that people call relevant."""
    irrelevant: int
    irrelevant_asked: int
    """Among the others that people have labelled."""

    @property
    def worst_share(self) -> float:
        """Of all pairs, the relevant ones, or the irrelevant ones."""
        return max(
            self.pairs / max(self.asked, 1),
            self.relevant / max(self.relevant_asked, 1),
            self.irrelevant / max(self.irrelevant_asked, 1),
        )


class ModelVerdict(NamedTuple):
    answer: Literal["yes", "no", "unsure"]
    sentence: str


@dataclass(frozen=True)
class ModelReport(Report):
    model: str
    labels: int
    verdict: ModelVerdict
    findings: list[str]
    """Plain sentences that hold users' text, so show them as text."""
    failures: ModelFailures = field(repr=False)
    grades: list[str] = field(repr=False)
    comparison: ModelComparison | None = field(repr=False)
    run_orders: list[RunOrder] = field(repr=False)
    disagreements: list[Disagreement] = field(repr=False)
    """The worst first."""

    def _blocks(self) -> Iterator[Block]:
        yield from (f"{self.model}: {self.verdict.sentence}", *self.findings)
        if self.comparison:
            counts = zip(self.grades, self.comparison.confusion, strict=True)
            rows = [[grade, *(f"{count:,}" for count in row)] for grade, row in counts]
            yield TextTable(["The judges (down) and the model (across)", *self.grades], rows)
        for order in self.run_orders:
            rows = [[run.run, f"{run.people:.2f}", f"{run.model:.2f}"] for run in order.runs]
            yield TextTable(["Run", f"{order.measure} by the judges", "By the model"], rows)
