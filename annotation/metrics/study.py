"""Runs, each located in the qrels of its corpus: what every report and comparison starts from."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np

from annotation.arrays import Flags, Floats
from annotation.corpus.corpora import Corpus
from annotation.metrics.awaited import Awaited
from annotation.metrics.bounds import Bounds, OpenScores
from annotation.metrics.corpus_study import CorpusStudy, PoolState
from annotation.metrics.label_source import LabelSource
from annotation.metrics.measures import Measure
from annotation.metrics.prospect import Prospect
from annotation.metrics.verdict import Contest
from annotation.metrics.weighting import Weighting, Weights, effective_count, weighted_like
from annotation.wording import counted

if TYPE_CHECKING:
    from annotation.settings import Settings

Measures = str | Iterable[object] | None
"""Names of measures, or ir_measures' objects; none for the default ones."""
Forecaster = Callable[[Measure, str, str, int, bool], Prospect | None]
"""`Contest.forecast`, for a measure, a run, its baseline, how many queries they share, and whether weights count."""

UNFAIR = (
    "its corpus is chunked differently from the baseline's. The measure counts passages, "
    "and smaller chunks spread one answer over more passages"
)


class Coverage(Enum):
    """Which of the pooled pairs a judging order asks for."""

    WHOLE_POOL = auto()
    FIRST_HITS = auto()
    """Each run's, down to its first relevant passage."""
    SAMPLE = auto()
    """Those that tell most for an estimate."""

    def measure(self, settings: "Settings") -> Measure:
        """The one for whose verdict the order works, and that an estimate is of by default."""
        name = "RR" if self is Coverage.FIRST_HITS else "nDCG"
        return Measure.parse(f"{name}@{settings.cutoff}", settings.scale.relevant_from)


@dataclass(frozen=True, eq=False)
class Study:
    """Its parts have the same queries in the same order, and each has its own pairs."""

    runs: Mapping[str, CorpusStudy]
    """For each run, the part in which it is scored."""
    corpora: Mapping[str, Corpus] = field(default_factory=dict)
    """Each run's, in a project that has several."""
    forecaster: Forecaster = lambda *_: None
    file_notes: tuple[str, ...] = ()
    """What an import of the same files would note."""
    tags: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """For each tag's name, each query's value."""
    label_source: LabelSource = field(default_factory=LabelSource)
    series: Mapping[str, str] = field(default_factory=dict)
    """For each run that is of one, its name."""
    past: frozenset[str] = frozenset()
    """The runs that no longer stand for their series."""
    reworded: Mapping[str, Flags] = field(default_factory=dict)
    """For each run of a series, the queries that have become another question since it was asked them."""
    past_runs: int = 0
    """How many runs of series are left out for their age."""

    @classmethod
    def of(cls, part: CorpusStudy, **more: Any) -> "Study":
        return cls(dict.fromkeys(part.rankings, part), **more)

    @cached_property
    def parts(self) -> list[CorpusStudy]:
        return list(dict.fromkeys(self.runs.values()))

    @cached_property
    def pools(self) -> list[PoolState]:
        """One for each part in a project, and none for files."""
        return [part.pool for part in self.parts if part.pool]

    @property
    def in_project(self) -> bool:
        return bool(self.pools)

    @property
    def has_series(self) -> bool:
        """Then the runs keep their order, which is by date, wherever they are listed."""
        return bool(self.series)

    def is_tested_alone(self, run: str, baseline: str) -> bool:
        """A current run of the baseline's own series is no rival of the others, so it has the verdict of `check`."""
        return run in self.series and run not in self.past and self.series[run] == self.series.get(baseline)

    @property
    def reworded_queries(self) -> int:
        """How many are left out for some run, because it was asked an earlier wording."""
        return int(np.any([*self.reworded.values()], axis=0).sum())

    @property
    def sampled(self) -> bool:
        return any(pool.sampled for pool in self.pools)

    @property
    def query_ids(self) -> list[str]:
        return self.parts[0].qrels.query_ids

    @property
    def relevant_from(self) -> int:
        return self.parts[0].relevant_from

    @property
    def weighting(self) -> Weighting | None:
        return self.parts[0].weighting

    @property
    def weights(self) -> Floats | None:
        """One for each of `query_ids`, if any query has one. Every mean, interval, test and verdict uses them."""
        return self.weighting.values if self.weighting else None

    @cached_property
    def is_uneven(self) -> bool:
        """Whether the weights change any figure."""
        asked = None if self.weights is None else self.weights[self.any_asked]
        return asked is not None and (len(np.unique(asked)) > 1 or not asked.all())

    def weights_of(self, queries: Flags) -> Weights:
        return self.parts[0].weights_of(queries)

    def effective_queries(self, queries: Flags) -> float:
        return effective_count(int(queries.sum()), self.weights_of(queries))

    def unweighted(self) -> "Study":
        return self._with(lambda part: replace(part, weighting=None, known={})) if self.weighting else self

    def within(self, queries: Flags) -> "Study":
        """The same runs and labels, scored on these queries only."""
        return self._with(
            lambda part: replace(part, segment=queries if part.segment is None else queries & part.segment)
        )

    def _with(self, change: Callable[[CorpusStudy], CorpusStudy]) -> "Study":
        changed = {part: change(part) for part in self.parts}
        return replace(self, runs={run: changed[part] for run, part in self.runs.items()})

    def cut_alike(self, *runs: str) -> bool:
        """Whether these runs, or all, are of one chunking."""
        return not self.corpora or len({self.corpora[run].chunking for run in runs or self.runs}) == 1

    def final_queries(self, *runs: str) -> Flags:
        """Those on which all of these runs are scored once judging is done."""
        return np.asarray(np.all([self.runs[run].final_queries(run) for run in runs], axis=0))

    def scored_queries(self, *runs: str) -> Flags:
        """Those of the final queries that count already."""
        return np.asarray(np.all([self.runs[run].scored_queries(run) for run in runs], axis=0))

    @cached_property
    def any_scored(self) -> Flags:
        """The queries on which some run is scored."""
        return np.asarray(np.any([part.any_scored for part in self.parts], axis=0))

    @property
    def any_final(self) -> Flags:
        """Those on which some run is scored once judging is done."""
        return np.asarray(np.any([self.final_queries(run) for run in self.runs], axis=0))

    @property
    def any_asked(self) -> Flags:
        """Those, and the ones that are left out for their weight of 0."""
        return np.asarray(np.any([part.asked_queries(run) for run, part in self.runs.items()], axis=0))

    def scores(self, measure: Measure, run: str) -> OpenScores:
        return self.runs[run].scores(measure, run)

    def contests(self, measure: Measure, baseline: str) -> dict[str, Contest]:
        """Each other run's against the baseline, unless that is withheld."""
        others = (run for run in self.runs if run != baseline and not self.withheld(measure, run, baseline))
        return {run: self._contest(measure, run, baseline) for run in others}

    def _contest(self, measure: Measure, run: str, baseline: str) -> Contest:
        own, other = self.scores(measure, run), self.scores(measure, baseline)
        shared = self.final_queries(run, baseline)
        # Rounded, so that equal sums taken in another order are ties.
        now, low, high = (each[shared].round(12) for each in (own.now - other.now, *own.lead_over(other)))
        doubtful, weights = own.doubtful_lead_over(other), self.weights_of(shared)
        doubtful = None if doubtful is None else doubtful[shared].round(12)
        contest = Contest(now, Bounds(low, high), doubtful=doubtful, weights=weights)
        if self.runs[run].segment is not None:
            return contest  # A forecast is of all queries.
        forecast = partial(self.forecaster, measure, run, baseline, len(now), self.weighting is not None)
        return replace(contest, forecast=forecast)

    def withheld(self, measure: Measure, run: str, baseline: str | None = None) -> str | None:
        """Why the run cannot be given this measure, or be compared on it with a baseline, if it cannot."""
        if baseline and measure.family.counts_passages and not self.cut_alike(run, baseline):
            return UNFAIR
        return self.runs[run].withheld(measure, run) or (
            self.withheld(measure, baseline) if baseline else None
        )

    def awaited(self, measures: Iterable[Measure], runs: Iterable[str] | None = None) -> Awaited:
        """The pairs whose next labels could change a score of these runs, or of any, that is not withheld.

        Those in the runs' own tops come first. Only when none of them can be judged do the others follow.
        """
        measures, names = list(measures), set(runs or self.runs)
        found = {
            part: part.awaited(measures, own)
            for part in self.parts
            if (own := [run for run in part.rankings if run in names])
        }
        tops, everything = (Awaited({part: pairs[side] for part, pairs in found.items()}) for side in (0, 1))
        return tops if tops.judgeable else everything

    def pairs_to_judge(self, measures: Iterable[Measure], runs: Iterable[str] | None = None) -> int:
        return self.awaited(measures, runs).judgeable

    def title(self, measure: Measure) -> str:
        """The heading for the measure's mean."""
        marks = {
            "weighted": self.weighting,
            "relative to the pool": self.pools and measure.family.relative_to_pool,
        }
        said = ", ".join(mark for mark, applies in marks.items() if applies)
        return f"{measure.mean_name} ({said})" if said else measure.mean_name

    def is_unpooled(self, run: str) -> bool:
        return any(run in pool.unpooled for pool in self.pools)

    def marked(self, run: str) -> str:
        return f"{run} (not pooled)" if self.is_unpooled(run) else run

    @property
    def basis(self) -> str:
        queries = counted(int(self.any_scored.sum()), "query")
        if self.weighting:
            queries += f", {weighted_like(self.effective_queries(self.any_scored))}"
        return f"{queries}; relevant from grade {self.relevant_from}."

    @property
    def disputed(self) -> int:
        """Pairs that count by their consensus, and wait for a lead's decision."""
        return len({pair for pool in self.pools for pair in pool.disputed.tolist()})

    def summary(self) -> dict[str, Any]:
        """The counts that every score rests on. A query is counted if it is so in any of the corpora."""
        flags = {"queries_without_relevant": [part.without_relevant for part in self.parts]}
        if self.pools:
            flags["queries_not_begun"] = [pool.not_begun for pool in self.pools]
            flags["queries_partly_judged"] = [pool.partly_judged for pool in self.pools]
        counts: dict[str, Any] = {name: int(np.any(queries, axis=0).sum()) for name, queries in flags.items()}
        if self.weighting:
            asked = self.any_asked
            counts |= {
                "weighted": True,
                "effective_queries": self.effective_queries(self.any_scored),
                "queries_without_weight": int((asked & ~self.weighting.is_given).sum()),
                "queries_of_weight_0": int((asked & (self.weighting.values == 0)).sum()),
            }
        return {"queries": int(self.any_scored.sum()), "relevant_from": self.relevant_from, **counts}

    def sources(self, run: str, measures: Iterable[Measure]) -> dict[str, Any]:
        """For JSON: the run's corpus if there are several, and each score's carried labels if it has any."""
        part = self.runs[run]
        counts = {m.name: part.carried(m, run) for m in measures if not part.withheld(m, run)}
        carried = {name: {"carried": some, "labels": all_} for name, (some, all_) in counts.items() if some}
        found = {"corpus": self.corpora[run].name if self.corpora else None, "carried": carried}
        return {key: value for key, value in found.items() if value}


def parse_measures(names: Measures, default: Iterable[str], relevant_from: int) -> list[Measure]:
    typed = [names] if isinstance(names, str) else [*map(str, names or ())]
    return [Measure.parse(name, relevant_from) for name in dict.fromkeys(typed or default)]
