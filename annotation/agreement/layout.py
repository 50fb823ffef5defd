"""The report's tables as text, the same on the page and in the terminal."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from annotation.agreement.stability import Stability
from annotation.reports.figures import figure, span
from annotation.reports.text_table import TextTable

if TYPE_CHECKING:
    from annotation.agreement.report import AgreementReport

_LONGEST_QUERY = 50


@dataclass(frozen=True)
class AgreementLayout:
    report: AgreementReport

    def fleiss(self) -> str:
        if self.report.fleiss_kappa is None:
            return "Fleiss' kappa does not apply: it needs the same number of labels on every shared pair."
        return f"Fleiss' kappa: {self.report.fleiss_kappa:{self.report.style}}"

    def levels(self) -> TextTable:
        style = self.report.style
        return TextTable.of(
            {
                "Level": f"binary, relevant from {self.report.relevant_from}" if name == "binary" else name,
                "Alpha": "undefined" if each.alpha is None else format(each.alpha, style),
                "95% interval": span(each.interval, style, "–"),
                "Raw agreement": figure(each.raw_agreement, ".0%"),
            }
            for name, each in self.report.levels.items()
        )

    def runs(self, stability: Stability) -> TextTable:
        return TextTable.of(
            {
                "Run": run.run,
                stability.measure: format(run.score, stability.style),
                "Range of scores": span((run.low, run.high), stability.style),
                "Rank": str(run.rank),
                "Range of ranks": span(sorted({run.best_rank, run.worst_rank}), "d"),
            }
            for run in stability.runs
        )

    def judge_pairs(self, limit: int | None = None) -> TextTable:
        """Those who share the most pairs first."""
        return TextTable.of(
            {
                "Judges": " and ".join(each.judges),
                "Pairs": f"{each.pairs:,}",
                "Raw agreement": figure(each.raw_agreement, ".0%"),
                "Kappa": figure(each.kappa),
                "Linear": figure(each.kappa_linear),
                "Quadratic": figure(each.kappa_quadratic),
            }
            for each in sorted(self.report.judge_pairs, key=lambda each: -each.pairs)[:limit]
        )

    def judges(self) -> TextTable:
        """Flagged judges first."""
        return TextTable.of(
            {
                "Judge": each.judge,
                "Flag": each.flag or ("not tested" if each.untested else "–"),
                "Labels": f"{each.labels:,}",
                "Shared": f"{each.shared:,}",
                "Agreement": figure(each.agreement, ".0%"),
                "Alpha without them": figure(each.alpha_without),
                "Leniency": figure(each.leniency, "+z.2f"),
                "Seconds": figure(each.seconds, ".1f"),
                "Gold": f"{each.gold_accuracy:.0%} of {each.gold_pairs:,}" if each.gold_pairs else "–",
            }
            for each in sorted(self.report.judges, key=lambda each: not each.flag)
        )

    def boundaries(self) -> TextTable:
        return TextTable.of(
            {
                "Boundary": f"{each.lower} | {each.upper}",
                "Alpha": figure(each.alpha),
                "Split pairs": f"{each.split_pairs:,}",
            }
            for each in self.report.boundaries
        )

    def queries(self, limit: int) -> TextTable:
        return TextTable.of(
            {
                "Query": _shortened(self.report.query_texts.get(each.query_id, "–")),
                "Id": each.query_id,
                "Pairs": f"{each.pairs:,}",
                "Raw agreement": f"{each.raw_agreement:.0%}",
                "Grades apart": f"{each.mean_gap:.2f}",
            }
            for each in self.report.by_query[:limit]
        )

    def timeline(self) -> TextTable:
        return TextTable.of(
            {
                "From (UTC)": f"{each.start:%Y-%m-%d %H:%M}",
                "Pairs": f"{each.pairs:,}",
                "Alpha": figure(each.alpha),
                "95% interval": span(each.interval, "z.2f", "–"),
                "Guidelines": "changed" if each.after_change else "–",
            }
            for each in self.report.timeline
        )


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_QUERY else f"{text[: _LONGEST_QUERY - 1]}…"
