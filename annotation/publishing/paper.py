"""What a paper needs from a project: its table of results, and its paragraph on methods."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from annotation.judging import orders
from annotation.metrics import of_project as scoring
from annotation.metrics.paper import paper_table
from annotation.metrics.study import Measures
from annotation.publishing.methods import methods
from annotation.qrels.labels import ProjectLabels
from annotation.reports.base import Report
from annotation.reports.markup import in_latex, in_markdown
from annotation.reports.notebook import Block
from annotation.reports.paper_table import PaperTable


@dataclass(frozen=True)
class Paper(Report):
    table: PaperTable
    methods: str
    """Plain text."""

    def markdown(self) -> str:
        return f"{self.table.markdown()}\n{in_markdown(self.methods)}\n"

    def latex(self) -> str:
        return f"{self.table.latex()}\n{in_latex(self.methods)}\n"

    def _blocks(self) -> Iterator[Block]:
        yield from self.table._blocks()
        yield self.methods


def paper(
    labels: ProjectLabels,
    measures: Measures,
    names: Sequence[str] | None,
    baseline: str | None,
    relevant_from: int | None,
    weighted: bool,
    digits: int | None,
) -> Paper:
    """The marks are the verdicts of `compare`. A single run has none. The past runs of a series must be named."""
    coverage = orders.coverage(labels.settings)
    names = names or [run.name for run in labels.contents.current_runs]
    if len({*names, *filter(None, [baseline])}) > 1:
        found = scoring.compare(
            labels, coverage, measures, names, baseline, relevant_from, orders.forecaster(labels), weighted
        )
        return Paper(found.paper_table(digits), methods(labels, found.study.relevant_from))
    scores = scoring.evaluate(labels, coverage, measures, names, relevant_from, weighted)
    return Paper(
        paper_table(scores.study, scores.measures, digits=digits), methods(labels, scores.study.relevant_from)
    )
