"""A check as a few lines of Markdown. Whatever a user wrote stands in a code span, and in no table."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from annotation.metrics.difference import Difference, p_title
from annotation.metrics.measures import Measure
from annotation.metrics.notes import about_disputed, about_reworded
from annotation.metrics.weighting import weighted_like
from annotation.reports.notebook import Block
from annotation.reports.text_table import TextTable
from annotation.wording import counted

if TYPE_CHECKING:
    from annotation.metrics.series.check import Check

_HEADINGS = {
    "passed": "No regression in",
    "regression": "Regression in",
    "labels needed": "Labels are needed to check",
}
_LONGEST = 120


def markdown(check: Check) -> str:
    parts = (part if isinstance(part, str) else part.markdown().strip() for part in blocks(check, _code))
    return "### " + "\n\n".join(parts) + "\n"


def blocks(check: Check, quote: Callable[[str], str]) -> list[Block]:
    """A heading, then paragraphs and a table. Whatever a user wrote goes through `quote`."""
    return [f"{_HEADINGS[check.outcome]} {quote(check.series)}", *_paragraphs(check, quote)]


def _code(text: str) -> str:
    """Backslashes stop neither a mention, an issue's number nor a bare address. A code span stops them all."""
    line = " ".join(text.split())
    line = line if len(line) <= _LONGEST else f"{line[:_LONGEST]}…"
    fence = "`" * (max(map(len, re.findall("`+", line)), default=0) + 1)
    return f"{fence} {line} {fence}" if "`" in line or not line else f"`{line}`"


def _paragraphs(check: Check, quote: Callable[[str], str]) -> Iterator[Block]:
    if check.baseline is None:
        which = "is its only run" if check.runs == 1 else "is itself the baseline"
        yield f"The run {quote(check.run)} {which}, so there is nothing to compare it with."
        return
    whose = "the pinned baseline " * check.pinned
    first = check.comparisons[0] if check.comparisons else None
    opening = f"The run {quote(check.run)} was compared with {whose}{quote(check.baseline)}"
    held = " That is still the baseline, because an earlier check against it lacked labels." * check.held
    held += " The run before this one found nothing, so it is not the baseline." * check.follows_outage
    reworded = f" {about_reworded(check.reworded)}" * bool(check.reworded)
    yield f"{opening}{_basis(first) if first else '.'}{held}{reworded}"
    if check.comparisons:
        can_move = any(
            each.verdict == "undecided" and each.difference is not None for each in check.comparisons
        )
        yield TextTable.of(_row(result, can_move) for result in check.comparisons)
    if sentences := [*_about_results(check), *_about_labels(check)]:
        yield " ".join(sentences)
    if first and check.losses and check.outcome == "regression":
        yield f"Largest losses on {first.measure}:"
        yield "\n".join(
            f"- {loss.baseline_score:.2f} to {loss.score:.2f}: {quote(loss.query or loss.query_id)}"
            for loss in check.losses
        )
    if notes := check.label_source.sentences(quote) + [about_disputed(check.disputed)] * bool(check.disputed):
        yield " ".join(notes)


def _basis(result: Difference) -> str:
    to_come = 0 if result.difference is None else result.queries_to_come
    over = f", over {counted(result.queries_shown, 'query')}"
    if result.effective_queries is not None:
        over += f", {weighted_like(result.effective_queries if to_come == result.queries_to_come else None)}"
    return f"{over}." + f" The figures leave out {counted(to_come, 'query')} with no label yet." * bool(
        to_come
    )


def _row(result: Difference, with_range: bool) -> dict[str, str]:
    return {
        "Measure": Measure.parse(result.measure).mean_name,
        "Verdict": result.verdict,
        **dict(zip(("Baseline", "Run"), result.score_texts, strict=True)),
        "Difference": result.difference_text,
        **({"Range with all labels": result.range_text} if with_range else {}),
        "95% interval": result.interval_text,
        p_title([result]): result.p_text,
        "Win/tie/loss": result.record_text,
    }


def _about_results(check: Check) -> Iterator[str]:
    if (gone := check.vanished) and gone.queries:
        yield gone.sentence + " That is a regression." * gone.is_regression
    if gone and gone.no_results > gone.queries:
        yield f"In all, the run finds nothing for {counted(gone.no_results, 'query')}."
    if check.outcome == "passed":
        if any(result.verdict == "undecided" for result in check.comparisons):
            yield "More labels could show the run to be better, but not worse."
        yield from (
            result.power
            for result in check.comparisons[:1]
            if result.verdict == "not significant" and result.power
        )


def _about_labels(check: Check) -> Iterator[str]:
    if check.queued:
        yield f"The queue now starts with the {counted(check.queued, 'pair')} to judge. Check again after that."
    elif len(check.pairs):
        yield f"The verdict needs the labels of {counted(len(check.pairs), 'pair')}. Nothing was queued."
    yield from check.needs
