"""Runs located in one set of qrels: those of a file, or of one of a project's corpora."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np

from annotation.arrays import Flags, Floats, Ints
from annotation.metrics.answers.reading import Reading
from annotation.metrics.answers.scores import AnswerScores
from annotation.metrics.bounds import OpenQrels, OpenScores
from annotation.metrics.measures import Measure
from annotation.metrics.qrels import Qrels, Ranking
from annotation.metrics.unjudged import TOP, top_depth
from annotation.metrics.weighting import Weighting, Weights, relative
from annotation.qrels.pair_states import PairStates


@dataclass(frozen=True, eq=False)
class PoolState:
    """What a project knows of a corpus's labels, and a qrels file does not."""

    states: PairStates
    pooled: Flags
    """For each pair."""
    carried: Flags
    """For each pair, whether its label was carried from another text."""
    keys: Ints | None
    """For each pair, a number that it has in every corpus; none if the project has only one."""
    top_rank: Floats
    """For each pair outside the pool, its best rank in any of the corpus's runs, or NaN."""
    above_first_hits: Flags | None
    """If judging stops at first hits, the unjudged pairs that it may yet reach."""
    queries: dict[str, Flags]
    """For each run, the queries that it is scored on once judging is done."""
    quoted: Flags
    """For each query, whether an answer to it was imported as a quote."""
    to_come: Flags
    """For each query, whether it has its text and pooled pairs, and no label yet."""
    not_begun: Flags
    """The queries that are left out, as they have no label."""
    partly_judged: Flags
    """For each query, whether it has labels and pairs left to judge."""
    depths: dict[str, int]
    """How deep each run is pooled."""
    unpooled: frozenset[str]
    """The runs of depth 0 with unjudged top pairs that are not in the pool."""
    disputed: Ints
    """pair_pk of those that count by their consensus, and wait for a lead's decision."""
    alone: frozenset[str]
    """The runs whose own top holds nearly every label."""
    first_hits_to: int | None
    """If judging stops at each run's first relevant passage, the rank at which it stops at the latest."""
    sampled: bool
    """Whether pairs are picked for an estimate, and so only some of each query's are judged."""


@dataclass(frozen=True, eq=False)
class CorpusStudy:
    qrels: Qrels
    rankings: dict[str, Ranking]
    relevant_from: int
    top_grade: float
    """The most that an unjudged passage could turn out to be."""
    pool: PoolState | None = None
    readings: Mapping[tuple[str, int], Reading] = field(default_factory=dict)
    """By run and threshold, for the measures that read text."""
    weighting: Weighting | None = None
    segment: Flags | None = None
    """The only queries to score, if not all."""
    known: dict[tuple[object, ...], Any] = field(default_factory=dict, repr=False)
    """What has been computed from this study, since reports, their notes and its segments ask for the same."""

    @property
    def first_hit_measure(self) -> Measure:
        """The reciprocal rank that a report leads with."""
        cutoff = self.pool.first_hits_to if self.pool else None
        return Measure.parse(f"RR@{cutoff or TOP}", self.relevant_from)

    @cached_property
    def begun(self) -> Flags:
        """The queries that have a label, or a quote for an answer."""
        return self.qrels.labelled_queries | self.pool.quoted if self.pool else self.qrels.labelled_queries

    @cached_property
    def has_answer(self) -> Flags:
        """The queries with a relevant passage, or a quote for an answer."""
        found = self.qrels.relevant(self.relevant_from) > 0
        return found | self.pool.quoted if self.pool else found

    def final_queries(self, run: str) -> Flags:
        """Those on which the run is scored once judging is done."""
        queries = self.asked_queries(run)
        return queries & (self.weighting.values > 0) if self.weighting else queries

    def asked_queries(self, run: str) -> Flags:
        """The final queries, and those that are left out for their weight of 0."""
        queries = self.pool.queries[run] if self.pool else np.ones(len(self.qrels.query_ids), bool)
        return queries if self.segment is None else queries & self.segment

    def weights_of(self, queries: Flags) -> Weights:
        return relative(self.weighting.values, queries) if self.weighting else None

    def scored_queries(self, run: str) -> Flags:
        """Those of the final queries that count already."""
        return self.final_queries(run) & ~self.pool.to_come if self.pool else self.final_queries(run)

    @cached_property
    def any_scored(self) -> Flags:
        """The queries on which some run is scored."""
        return np.asarray(np.any([self.scored_queries(run) for run in self.rankings], axis=0))

    @cached_property
    def without_relevant(self) -> Flags:
        """The judged queries that are known to have no relevant passage."""
        found = self.qrels.relevant(self.relevant_from) > 0
        if self.pool:
            unjudged = self.pool.pooled & np.isnan(self.qrels.grade) & self.pool.states.open
            found |= self.qrels.total(self.qrels.query, unjudged) > 0
        return self.any_scored & self.qrels.labelled_queries & ~found

    def scores(self, measure: Measure, run: str) -> OpenScores:
        key = OpenScores, measure, run
        if key not in self.known:
            basis = measure, self.rankings[run], self._open_qrels(measure)
            self.known[key] = (
                AnswerScores(*basis, self.readings[run, measure.relevant_from], self.pool.quoted)
                if self.pool and measure.family.reads_text
                else OpenScores(*basis)
            )
        scores: OpenScores = self.known[key]
        return scores

    def withheld(self, measure: Measure, run: str) -> str | None:
        """Why these labels cannot give this measure for this run, if they cannot."""
        if self.asked_queries(run).any() and not self.final_queries(run).any():
            return "all of its queries have the weight 0"
        if self.pool is None:
            return None
        if not self.final_queries(run).any():
            return "none of the queries that it was asked has a label, or a pair in the pool"
        if measure.family.reads_text:
            return self.readings[run, measure.relevant_from].too_short_for(measure.cutoff or 0)
        if self.pool.first_hits_to and not (measure.family.first_hit or measure.family.describes_labels):
            return (
                "judging stops at each run's first relevant passage, which is enough only for MRR and hit rate. "
                'Change the judging order to "pool", and judge the rest'
            )
        if measure.family.needs_other_runs and run in self.pool.alone:
            return (
                "only this run's own results are judged, so it finds every known relevant passage. "
                "Pool and judge a different run too"
            )
        return None

    def awaited(self, measures: Iterable[Measure], runs: Iterable[str]) -> tuple[Flags, Flags]:
        """The pairs whose next labels could change a score of these runs that is not withheld.

        First those in the runs' own tops, then also the others, which change what a score is divided by.
        """
        own, others = np.zeros((2, len(self.qrels.grade)), bool)
        for measure, run in product(measures, runs):
            if not self.withheld(measure, run):
                scores, final = self.scores(measure, run), self.final_queries(run)
                own[scores.awaited[final[self.qrels.query[scores.awaited]]]] = True
                if not measure.family.monotone or measure.family.divisor:
                    moves = final & (scores.bounds.high > scores.bounds.low)
                    others |= scores.labels.open & moves[self.qrels.query]
        return own, own | others

    def judgeable(self, pairs: Flags | Ints) -> int:
        """How many of these pairs the queue would hand out."""
        return int(self.pool.states.judgeable[pairs].sum()) if self.pool else len(self.qrels.grade[pairs])

    def carried(self, measure: Measure, run: str) -> tuple[int, int]:
        """How many of the labels that a score rests on were carried, and how many it rests on."""
        family, qrels = measure.family, self.qrels
        if self.pool is None or family.reads_text or not self.pool.carried.any():
            return 0, 0
        top = self.rankings[run].top(measure.cutoff)
        if family.first_hit:
            top = top.where(top.rank <= top.relevant(qrels, measure.relevant_from).first_rank()[top.query])
        pairs = np.arange(len(qrels.grade)) if family.divisor or not family.monotone else top.pair
        pairs = pairs[~np.isnan(qrels.grade[pairs]) & self.scored_queries(run)[qrels.query[pairs]]]
        return int(self.pool.carried[pairs].sum()), len(pairs)

    def _open_qrels(self, measure: Measure) -> OpenQrels:
        depth = top_depth(measure)
        grade = OpenQrels.top_grade_for(measure, self.top_grade)
        key = OpenQrels, depth, grade, measure.family.reads_text
        if key not in self.known:
            if self.pool:
                open_ = self.pool.states.open & (self.pool.pooled | (self.pool.top_rank <= depth))
                if measure.family.reads_text and self.pool.above_first_hits is not None:
                    open_ &= self.pool.above_first_hits
            else:
                open_ = np.zeros(len(self.qrels.grade), bool)
                for ranking in self.rankings.values():
                    open_[ranking.top(depth).pair] = True
                open_ &= np.isnan(self.qrels.grade)
            self.known[key] = OpenQrels(self.qrels, open_, grade, self.pool.keys if self.pool else None)
        labels: OpenQrels = self.known[key]
        return labels
