"""Whether runs differ from a baseline by more than chance, and by more than the missing labels."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from annotation.errors import InputError, NotFoundError
from annotation.metrics.answers.curve import CurvePoint, curve
from annotation.metrics.difference import (
    FEWEST_QUERIES,
    Difference,
    differences,
    differences_in_segments,
    p_title,
)
from annotation.metrics.layout import ComparisonLayout
from annotation.metrics.measures import Measure
from annotation.metrics.notes import notes
from annotation.metrics.paper import paper_table
from annotation.metrics.segments import Segmentation
from annotation.metrics.significance import ALPHA, DRAWS
from annotation.metrics.study import UNFAIR, Study
from annotation.reports.base import Report, plain
from annotation.reports.notebook import Block
from annotation.reports.paper_table import PaperTable
from annotation.wording import counted, quoted

if TYPE_CHECKING:
    import pandas as pd

DEFAULT_MEASURES = ("RR@10", "nDCG@10")
ACROSS_CHUNKINGS = ("Answers", *DEFAULT_MEASURES)


@dataclass(frozen=True, eq=False)
class Comparison(Report):
    study: Study = field(repr=False)
    measures: list[Measure] = field(repr=False)
    baseline: str
    results: list[Difference]
    segmentation: Segmentation | None = field(default=None, repr=False)

    @classmethod
    def of(cls, study: Study, measures: list[Measure], baseline: str | None = None) -> "Comparison":
        """The runs against the baseline, or the first. The qrels must list the runs' unjudged top pairs."""
        if len(study.runs) < 2:
            raise InputError("A comparison needs at least two runs. The first is the baseline.")
        baseline = baseline or next(iter(study.runs))
        if baseline not in study.runs:
            raise NotFoundError(f'The baseline "{baseline}" is none of the runs: {", ".join(study.runs)}.')
        results = [result for measure in measures for result in differences(study, measure, baseline)]
        return cls(study, measures, baseline, results)

    @cached_property
    def notes(self) -> list[str]:
        close_calls = filter(None, map(self.close_call, self.results))
        return [*close_calls, *notes(self.study, self.measures, self.baseline), *self.segment_notes]

    def close_call(self, result: Difference) -> str | None:
        """A caveat, if the verdict rests on the correction for the other runs. It may then depend on the baseline."""
        rivals = sum(
            each.measure == result.measure and not self.study.is_tested_alone(each.run, self.baseline)
            for each in self.results
        )
        p = result.p_value
        if p is None or result.verdict == "undecided" or not p < ALPHA <= p * rivals:
            return None
        if self.study.is_tested_alone(result.run, self.baseline):
            return None
        return (
            f"The verdict on {result.run} and {self.baseline} ({Measure.parse(result.measure).mean_name}) is a close "
            "call. By themselves, these two runs differ significantly. With the correction for the other runs, "
            "the verdict can depend on which run is the baseline."
        )

    def by(self, tag: str | None) -> "Comparison":
        """The same with `segments`: a difference and a verdict for each value of this tag."""
        return self if tag is None else replace(self, segmentation=Segmentation.by_tag(self.study, tag))

    @property
    def segment_notes(self) -> list[str]:
        found = list(self.segmentation.notes()) if self.segmentation else []
        small = {value for value, result in self.segment_results if not result.has_enough_queries}
        if small:
            segments = counted(len(small), "segment")
            found.append(f"With fewer than {FEWEST_QUERIES} queries, {segments} cannot show any difference.")
        tests = Counter(result.measure for _, result in self.segment_results if result.has_enough_queries)
        if max(tests.values(), default=0) > ALPHA * DRAWS:
            found.append("With so many runs and segments, none can be significant. Compare fewer runs.")
        return found

    @cached_property
    def segment_results(self) -> list[tuple[str, Difference]]:
        """With the tag's value. On each measure, the verdicts are corrected for all segments and runs."""
        studies = self.segmentation.studies if self.segmentation else {}
        return [
            (value, result)
            for measure in self.measures
            for value, results in zip(
                studies, differences_in_segments([*studies.values()], measure, self.baseline), strict=True
            )
            for result in results
        ]

    def segment_summary(self, run: str) -> str:
        """Where the run differs from the baseline, or may yet: a sentence for each measure."""
        sentences = []
        for measure in self.measures:
            values = defaultdict(list)
            for value, result in self.segment_results:
                if (result.run, result.measure) == (run, measure.name):
                    values[result.verdict].append(value)
            level = values.pop("not significant", [])
            parts = [f"{verdict} in {quoted(names, 5)}" for verdict, names in sorted(values.items())]
            parts += [f"not significantly different in {counted(len(level), 'segment')}"] * bool(level)
            if parts:
                sentences.append(
                    f"Compared with {self.baseline} on {measure.in_words}, {run} is {'; '.join(parts)}."
                )
        return " ".join(sentences)

    @property
    def segments(self) -> "pd.DataFrame":
        """`differences` for each `value` of the tag `by`."""
        import pandas as pd

        return pd.DataFrame(self.segment_columns())

    def segment_columns(self) -> dict[str, list[Any]]:
        values = {"value": [value for value, _ in self.segment_results]}
        return values | self._columns([result for _, result in self.segment_results])

    @property
    def differences(self) -> "pd.DataFrame":
        """A row for each measure and run, with the fields of `Difference`, the interval as `low` and `high`.

        The range is `worst_case` and `best_case`.
        """
        import pandas as pd

        return pd.DataFrame(self.columns())

    def columns(self) -> dict[str, list[Any]]:
        return self._columns(self.results)

    def _columns(self, results: list[Difference]) -> dict[str, list[Any]]:
        columns = {name: [getattr(r, name) for r in results] for name in Difference.__annotations__}
        for name, ends in {"interval": ("low", "high"), "range": ("worst_case", "best_case")}.items():
            spans = [span or (None, None) for span in columns.pop(name)]
            columns |= {end: [span[side] for span in spans] for side, end in enumerate(ends)}
        order = ["low", "high", "queries", "worst_case", "best_case"]
        hidden = (
            "early",
            "estimate",
            "may_be_worse",
            "is_safe",
            "waits_for",
            "needs",
            "queries_to_come",
            "effective_queries",
        )
        if corpora := self.study.corpora:
            columns["corpus"] = [corpora[result.run].name for result in results]
            order.append("corpus")
        if self.study.weighting:
            order.append("effective_queries")
        return {name: columns[name] for name in [*(n for n in columns if n not in (*order, *hidden)), *order]}

    @cached_property
    def curve_points(self) -> list[CurvePoint]:
        reading = next((measure for measure in self.measures if measure.family.reads_text), None)
        return curve(self.study, reading) if reading else []

    @property
    def curve(self) -> "pd.DataFrame":
        """`run`, `characters`, `share`, `low`, `high`, `queries`: the known answers found as more text is read.

        It is empty unless `Answers` is one of the measures.
        """
        import pandas as pd

        return pd.DataFrame(self.curve_points, columns=CurvePoint._fields)

    @cached_property
    def withheld(self) -> dict[str, dict[str, str]]:
        """For each run that is not compared with the baseline on some measures, the reasons by measure."""
        reasons = {
            run: {m.name: why for m in self.measures if (why := self.study.withheld(m, run, self.baseline))}
            for run in self.study.runs
            if run != self.baseline
        }
        return {run: by_measure for run, by_measure in reasons.items() if by_measure}

    @property
    def p_title(self) -> str:
        """The name of the one p that decides these verdicts."""
        return p_title(self.results)

    @property
    def layout(self) -> ComparisonLayout:
        return ComparisonLayout(self)

    def paper_table(self, digits: int | None = None) -> PaperTable:
        """Runs by measures, with the verdicts as marks. It has `latex()` and `markdown()`.

        Its scores have so many decimals, or else those that their intervals support.
        """
        return paper_table(self.study, self.measures, self.baseline, self.results, digits)

    def regressions(self) -> list[str]:
        """Runs that are worse, or are undecided and significantly behind on the labels as they stand."""
        found = [r.sentence for r in self.results if r.may_be_worse]
        if any(why != UNFAIR for reasons in self.withheld.values() for why in reasons.values()):
            found.append("A measure is withheld, so it cannot be checked. Choose other measures.")
        if not (self.study.cut_alike() or any(measure.family.reads_text for measure in self.measures)):
            found.append("These measures cannot check a run of another chunking. Add the measure Answers.")
        return found

    def _blocks(self) -> Iterator[Block]:
        yield f"The baseline is {self.baseline}. {self.study.basis}"
        yield from (self.layout.differences(), self.layout.curve(), self.layout.segments())
        yield from self.notes

    def _json(self) -> object:
        sources = [{"name": run, **self.study.sources(run, self.measures)} for run in self.study.runs]
        has_sources = any(len(run) > 1 for run in sources)
        segments = [{"value": value, **plain(result)} for value, result in self.segment_results]
        return {
            **self.study.summary(),
            **self.study.label_source.to_dict(),
            "baseline": self.baseline,
            "comparisons": self.results,
            **({"runs": sources, "withheld": self.withheld} if has_sources else {}),
            **({"curve": self.curve_points} if any(m.family.reads_text for m in self.measures) else {}),
            **({"by": self.segmentation.tag, "segments": segments} if self.segmentation else {}),
            "notes": self.notes,
        }
