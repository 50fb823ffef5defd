"""Each run's scores, with their intervals and what the means hide."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress, product
from math import isfinite, nan
from typing import TYPE_CHECKING, Any

import numpy as np

from annotation.arrays import Flags
from annotation.metrics.corpus_study import CorpusStudy
from annotation.metrics.diagnosis import Diagnosis
from annotation.metrics.layout import ScoreLayout
from annotation.metrics.measures import Measure
from annotation.metrics.notes import ABOUT_RANGES, notes
from annotation.metrics.score import Score
from annotation.metrics.segments import Segmentation, SegmentScore, segment_scores
from annotation.metrics.study import Study
from annotation.reports.base import Report, plain
from annotation.reports.figures import span_outward
from annotation.reports.notebook import Block

if TYPE_CHECKING:
    import pandas as pd

DEFAULT_MEASURES = ("RR@10", "nDCG@10", "R@10", "P@10", "Judged@10")
_FIGURES = ("score", "low", "high", "best_case", "worst_case")


@dataclass(frozen=True, eq=False)
class RunReport:
    name: str
    queries: Flags
    """For each query of the study, whether the run is scored on it."""
    no_results: int
    """How many queries it found nothing for, with those that are not begun."""
    scores: dict[str, Score]
    withheld: dict[str, str]
    """For each measure that has no score, the reason."""
    diagnosis: Diagnosis


@dataclass(frozen=True, eq=False)
class ScoreReport(Report):
    study: Study = field(repr=False)
    measures: list[Measure]
    runs: list[RunReport] = field(repr=False)
    segmentation: Segmentation | None = field(default=None, repr=False)

    @classmethod
    def of(cls, study: Study, measures: list[Measure]) -> "ScoreReport":
        return cls(study, measures, [_run_report(part, name, measures) for name, part in study.runs.items()])

    def by(self, tag: str | None) -> "ScoreReport":
        """The same with `segments`: the scores for each value of this tag."""
        return self if tag is None else replace(self, segmentation=Segmentation.by_tag(self.study, tag))

    @property
    def segment_notes(self) -> list[str]:
        return list(self.segmentation.notes()) if self.segmentation else []

    @cached_property
    def notes(self) -> list[str]:
        """What a reader must know to read these scores rightly, a sentence or two each."""
        return [*notes(self.study, self.measures), *self.segment_notes]

    @property
    def basis(self) -> str:
        """The line that goes with a table of the scores."""
        scores = [score for run in self.runs for score in run.scores.values()]
        brackets = " The 95% intervals are in brackets." * any(each.mean is not None for each in scores)
        return self.study.basis + brackets + f" {ABOUT_RANGES}." * any(each.mean is None for each in scores)

    @property
    def layout(self) -> ScoreLayout:
        return ScoreLayout(self)

    def shortfalls(self, floors: Iterable[tuple[str, float]]) -> list[str]:
        """A sentence for each score that is under the least given for its measure, or that cannot be given."""
        found = []
        named = {m.name.partition("@")[0]: m.name for m in self.measures if m.family.reads_text}
        for run, (name, least) in product(self.runs, floors):
            name = named.get(name, name)
            if name in run.withheld:
                found.append(f"{name} of {run.name} is withheld, so it cannot be checked.")
                continue
            score = run.scores[name]
            if self.study.in_project and score.range and score.range[0] < least - 1e-12:
                found.append(
                    f"{name} of {run.name} may be under {least:g}: with all labels, it will be in the range "
                    f"{span_outward(score.range)}."
                )
            elif score.mean is not None and score.mean < least - 1e-12:
                found.append(f"{name} of {run.name} is {score.mean:.4f}, under {least:g}.")
        return found

    def next_work(self, run: RunReport) -> tuple[str, str]:
        return run.diagnosis.next_work()

    @property
    def scores(self) -> "pd.DataFrame":
        """`run`, `measure`, `score`, `low`, `high` and `best_case`. Withheld measures have no row.

        A project adds `worst_case`, `queries` and `pairs_to_judge`, and has no `score` while a top lacks labels.
        One with several corpora adds `corpus`, and weights add `effective_queries`.
        """
        import pandas as pd

        table = pd.DataFrame(self.score_columns())
        return table.astype({name: float for name in _FIGURES if name in table})

    @property
    def per_query(self) -> "pd.DataFrame":
        """`run`, `query_id`, a column for each measure, `first_relevant_rank`, `miss` and any `weight`."""
        import pandas as pd

        frames = (pd.DataFrame({"run": run.name, **self.query_columns(run)}) for run in self.runs)
        return pd.concat(frames, ignore_index=True).astype({"first_relevant_rank": "Int64"})

    @cached_property
    def segment_scores(self) -> list[SegmentScore]:
        return list(segment_scores(self.segmentation, self.measures)) if self.segmentation else []

    @property
    def segments(self) -> "pd.DataFrame":
        """A row for each `value` of the tag `by`, `run` and `measure`: `queries`, `effective_queries`, `score`,
        `low`, `high`, `worst_case` and `best_case`."""
        import pandas as pd

        return pd.DataFrame(self.segment_columns()).astype(dict.fromkeys(_FIGURES, float))

    def by_group(self, measure: str, groups: Mapping[str, str]) -> "pd.DataFrame":
        """`value`, `run`, `queries`, `score`, `low` and `high`, where `groups` gives queries their values."""
        measures = [each for each in self.measures if each.name == measure]
        rows = replace(self, measures=measures, segmentation=Segmentation.of(self.study, "", groups)).segments
        rows = rows[rows["queries"] > 0].sort_values("value", kind="stable", ignore_index=True)
        return rows[["value", "run", "queries", "score", "low", "high"]]

    def segment_columns(self) -> dict[str, list[Any]]:
        rows = [
            (
                each.value,
                each.run,
                each.measure.name,
                each.queries,
                each.effective_queries,
                *_figures(each.score),
            )
            for each in self.segment_scores
        ]
        return _columns(["value", "run", "measure", "queries", "effective_queries", *_FIGURES], rows)

    def score_columns(self) -> dict[str, list[Any]]:
        rows = [
            (
                run.name,
                name,
                *_figures(score),
                int(run.queries.sum()),
                score.pairs_to_judge,
            )
            for run in self.runs
            for name, score in run.scores.items()
        ]
        names = ["run", "measure", "score", "low", "high", "best_case"]
        names += ["worst_case", "queries", "pairs_to_judge"] if self.study.in_project else []
        columns = _columns(names, rows)
        if corpora := self.study.corpora:
            columns["corpus"] = [corpora[run.name].name for run in self.runs for _ in run.scores]
        if self.study.weighting:
            counts = (self.study.effective_queries(run.queries) for run in self.runs for _ in run.scores)
            columns["effective_queries"] = list(counts)
        return columns

    def query_columns(self, run: RunReport) -> dict[str, list[Any]]:
        query_ids, pool = [*compress(self.study.query_ids, run.queries)], self.study.runs[run.name].pool
        columns: dict[str, list[Any]] = {"query_id": query_ids}
        for measure in self.measures:
            score = run.scores.get(measure.name)
            values = score.per_query.tolist() if score else [nan] * len(query_ids)
            columns[measure.name] = [value if isfinite(value) else None for value in values]
        ranks = run.diagnosis.first_rank.tolist()
        columns["first_relevant_rank"] = [int(rank) if isfinite(rank) else None for rank in ranks]
        columns["miss"] = run.diagnosis.causes
        if pool:
            columns["partly_judged"] = (pool.partly_judged[run.queries] | run.diagnosis.unsettled).tolist()
            for score in run.scores.values():
                columns["partly_judged"] = (np.isnan(score.per_query) | columns["partly_judged"]).tolist()
        if self.study.weights is not None:
            columns["weight"] = self.study.weights[run.queries].tolist()
        return columns

    def to_dict(self, *, per_query: bool = False) -> dict[str, Any]:
        return dict(plain(self._json(per_query)))

    def _blocks(self) -> Iterator[Block]:
        yield self.basis
        yield from (self.layout.scores(), self.layout.ranges(), self.layout.segments())
        yield from self.notes

    def _json(self, per_query: bool = False) -> object:
        runs = [self._run_dict(run, per_query) for run in self.runs]
        found = {**self.study.summary(), **self.study.label_source.to_dict(), "runs": runs}
        if self.segmentation:
            found |= {
                "by": self.segmentation.tag,
                "segments": [each.as_json() for each in self.segment_scores],
            }
        return found | {"notes": self.notes}

    def _run_dict(self, run: RunReport, per_query: bool) -> dict[str, Any]:
        part, scores = self.study.runs[run.name], run.scores.items()
        result = {
            "name": run.name,
            **self.study.sources(run.name, self.measures),
            "scores": dict.fromkeys(m.name for m in self.measures) | {name: s.mean for name, s in scores},
            "intervals": {name: score.interval for name, score in scores},
            "ranges": {name: score.range for name, score in scores if score.range},
            "withheld": run.withheld,
            "at_rank_1": run.diagnosis.at_rank_1,
            "missed": run.diagnosis.missed,
            "misses": run.diagnosis.misses,
            "first_relevant_ranks": run.diagnosis.histogram,
            "next_work": self.next_work(run)[0],
            "queries_missing_from_run": run.no_results,
            "queries_only_in_run": 0 if self.study.in_project else len(part.rankings[run.name].other_queries),
        }
        if part.pool:
            result |= {
                "pooled": part.pool.depths[run.name] > 0,
                "queries": int(run.queries.sum()),
                "no_results": run.no_results,
                "so_far": {name: score.so_far for name, score in scores if score.so_far},
                "pairs_to_judge": {name: score.pairs_to_judge for name, score in scores},
            }
        if self.study.weighting:
            result["effective_queries"] = self.study.effective_queries(run.queries)
        if per_query:
            columns = self.query_columns(run)
            query_ids = columns.pop("query_id")
            rows = (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))
            result["per_query"] = dict(zip(query_ids, rows, strict=True))
        return result


def _run_report(study: CorpusStudy, name: str, measures: list[Measure]) -> RunReport:
    withheld = {m.name: reason for m in measures if (reason := study.withheld(m, name))}
    scores = {m.name: Score.of(study, name, m) for m in measures if m.name not in withheld}
    queries, lead = study.scored_queries(name), study.first_hit_measure
    has_shares = queries.any() and (not study.pool or Score.of(study, name, lead).mean is not None)
    no_results = int((study.rankings[name].retrieved[study.final_queries(name)] == 0).sum())
    return RunReport(name, queries, no_results, scores, withheld, Diagnosis.of(study, name, bool(has_shares)))


def _figures(score: Score) -> tuple[float | None, ...]:
    ends = score.interval or score.so_far or (None, None)
    return score.mean, *ends, score.best_case, score.range and score.range[0]


def _columns(names: list[str], rows: Sequence[tuple[object, ...]]) -> dict[str, list[Any]]:
    return {name: [row[index] for row in rows] for index, name in enumerate(names)}
