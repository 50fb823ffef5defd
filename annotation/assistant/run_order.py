"""Whether a model's labels put the runs in the order that people's do."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from annotation.agreement.resampling import MIN_QUERIES
from annotation.agreement.stability import kendall_tau
from annotation.arrays import Flags, Floats
from annotation.assistant.comparison import Sample
from annotation.assistant.report import RunOrder, RunScores
from annotation.metrics.measures import Measure
from annotation.metrics.qrels import Qrels, Ranking
from annotation.metrics.unjudged import open_pairs

_MOST_OPEN = 0.05
"""The share of a query's top results that may lack a label that could change a score."""


class TwiceLabelled(NamedTuple):
    """The runs of one corpus, and its pairs as people and as the model labelled them."""

    rankings: Mapping[str, Ranking]
    people: Qrels
    model: Qrels
    judgeable: Flags


def run_order(measure: Measure, corpora: Sequence[TwiceLabelled], asked: Flags) -> RunOrder | None:
    """On the `asked` queries whose top results both have labelled; None with too few, or only one run.

    Elsewhere, the run with the most labels would win under both, and any model would seem to agree.
    """
    names = [name for corpus in corpora for name in corpus.rankings]
    if len(names) < 2:
        return None
    both = []
    for rankings, people, model, judgeable in corpora:
        if not measure.family.first_hit:  # The ideal ranking must come from the same pairs.
            either_missing = 0 * (people.grade + model.grade)
            people, model = (qrels.relabel(qrels.grade + either_missing) for qrels in (people, model))
        tops = [ranking.top(measure.cutoff) for ranking in rankings.values()]
        asked = asked & _covered(measure, tops, (people, model), judgeable)
        both += [(measure.scores(top, people), measure.scores(top, model)) for top in tops]
    queries = np.flatnonzero(asked)
    if len(queries) < MIN_QUERIES:
        return None
    scores = np.column_stack([run[side][queries] for side in (0, 1) for run in both])
    sample, runs = Sample(queries, corpora[0].people.query_ids), len(names)
    tau = sample.figure(sample.sums(scores), lambda sums: kendall_tau(sums[..., runs:], sums[..., :runs]))
    by_people, by_model = scores.mean(axis=0).reshape(2, runs)
    columns = by_people.tolist(), by_model.tolist(), _ranks(by_people), _ranks(by_model)
    table = sorted(map(RunScores, names, *columns), key=lambda run: run.people_rank)
    return RunOrder(measure.name, len(queries), tau, table)


def _covered(measure: Measure, tops: list[Ranking], sides: tuple[Qrels, Qrels], judgeable: Flags) -> Flags:
    shown, unsettled = np.zeros((2, len(judgeable)), bool)
    for top in tops:
        shown[top.pair] = True
        for qrels in sides:
            unsettled[open_pairs(measure, top, qrels)] = True
    total, query = sides[0].total, sides[0].query
    results = total(query, shown & judgeable)
    return (results > 0) & (total(query, unsettled & judgeable) <= _MOST_OPEN * results)


def _ranks(scores: Floats) -> list[int]:
    return [1 + int((scores > score + 1e-12).sum()) for score in scores]
