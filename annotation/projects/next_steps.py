"""What a lead should do next, most pressing first."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from annotation.estimation import pace
from annotation.judging import orders
from annotation.judging.stored import aside, waiting
from annotation.metrics.study import Coverage
from annotation.projects import progress, team
from annotation.projects.progress import Status
from annotation.qrels.labels import ProjectLabels
from annotation.wording import counted

if TYPE_CHECKING:
    from annotation.agreement.report import AgreementReport
    from annotation.estimation.report import Estimate


@dataclass(frozen=True)
class Step:
    sentence: str
    """With what it costs, if that is judging."""
    page: str
    command: str
    """The same step on the command line."""
    view: str | None = None
    """Of the page, if not its first."""


def next_steps(
    labels: ProjectLabels, estimate: Estimate | None, agreement: AgreementReport | None
) -> Iterator[Step]:
    status, settings = progress.status(labels), labels.settings
    if kept := aside.count(labels.tx):
        sentence = f"Accept or discard {counted(kept, 'answer')} kept aside. They do not count until then."
        yield Step(sentence, "review", "aside", "Kept aside")
    if settings.archived:
        sentence = "This project is archived. To go on judging, turn that off."
        yield Step(sentence, "settings", "configure --no-archived")
    if not status.pairs and status.queries and status.passages:
        sentence = "Choose the pairs to judge: import a run or a table of pairs, or make a BM25 run."
        yield Step(sentence, "data", "import")
    elif not status.pairs and status.queries:
        sentence = "Add results for your queries: pull from a retriever, or import a run or a RAG log."
        yield Step(sentence, "data", "import")
    elif not status.pairs:
        yield Step("Import queries and passages with runs, a table of pairs, or a RAG log.", "data", "import")
    if agreement and (flagged := sum(judge.flag == "careless" for judge in agreement.judges)):
        judges = counted(flagged, "judge")
        yield Step(
            f"Decide whether to keep the labels of {judges} flagged as careless. That takes a few minutes.",
            "agreement",
            "agreement",
        )
    if status.stopped:
        yield Step("There is a verdict, so judging has stopped. See the scores.", "evaluate", "estimate")
    if status.labels_needed and not settings.archived:
        yield from _to_judge(labels, status, estimate)
    if status.waiting_for_text:
        held = counted(status.waiting_for_text, "pair")
        yield Step(
            f"Import the missing text of {held}. Judges get no pair without its text.", "data", "import"
        )
    if status.to_review:
        pairs, time = counted(status.to_review, "pair"), _time_for(labels, status.to_review)
        yield Step(f"Review {pairs} that the judges disputed or could not judge: {time}.", "review", "review")
    if status.judged_pairs and status.runs and not status.stopped:
        yield Step("See each run's scores, and the queries on which it fails.", "evaluate", "eval")
    if status.judged_twice:
        yield Step("See how well the judges agree.", "agreement", "agreement")
    if status.judged_pairs and not (status.labels_needed or status.stopped):
        yield Step("Export the qrels.", "export", "export")


def _to_judge(labels: ProjectLabels, status: Status, estimate: Estimate | None) -> Iterator[Step]:
    """What keeps the judges from finishing comes before the judging."""
    settings = labels.settings
    # A queue that stops by itself says so in its status.
    if not settings.stop_at_verdict and (estimate.settled if estimate else orders.has_verdict(labels)):
        yield Step("There is a verdict, so you can stop judging.", "settings", "configure --stop-at-verdict")
    people = settings.people_per_query
    if people > 1 and team.size(labels.tx) < people:
        yield Step(f"Invite judges. These settings need {people} different people.", "team", "invite NAME")
    if status.pairs_without_judge:
        short = counted(status.pairs_without_judge, "pair")
        yield Step(
            f"Assign another judge. The assigned judges are too few for {short}.",
            "team",
            "assign",
            "Assignments",
        )
    if awaited := waiting.long_awaited_judges(labels.tx):
        away = counted(awaited, "judge")
        yield Step(
            f"Work has waited for {away} for over a day. Give it to someone else.",
            "team",
            "assign",
            "Assignments",
        )
    if estimate and estimate.to_go and settings.stop_at_verdict:
        yield Step(estimate.to_go.sentence(), "judge", "serve")
        return
    needed, time = counted(status.labels_needed, "more label"), _time_for(labels, status.labels_needed)
    more = " More rounds may follow." * (orders.coverage(settings) is not Coverage.WHOLE_POOL)
    if checks := len(labels.waiting_checks):
        more += f" That includes {counted(checks, 'check')} of carried labels."
    yield Step(f"Give {needed}: {time}.{more}", "judge", "serve")


def _time_for(labels: ProjectLabels, count: int) -> str:
    return f"about {pace.time_for(count, pace.seconds_per_label(labels))}"
