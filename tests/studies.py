"""Simulated retrieval studies whose labels are known, for the tests of orders and estimates."""

import ir_measures
import numpy as np
import pandas as pd

from annotation.estimation.pool import PartialPool
from annotation.metrics.measures import Measure

DEPTH = 10


def _simulate(seed, queries, skills, grades):
    """Grades as queries × passages, and ranks as queries × passages × runs. Runs see merit through noise."""
    rng = np.random.default_rng(seed)
    merit = rng.standard_t(6, (queries, 40)) + rng.normal(-0.7, 0.7, (queries, 1))
    grade = np.digitize(merit + rng.normal(0, 0.4, merit.shape), np.linspace(0, 1.5, grades - 1))
    seen = merit[..., None] * skills * rng.lognormal(0, 0.3, (queries, 1, len(skills)))
    return grade, (-seen - rng.normal(size=seen.shape)).argsort(axis=1).argsort(axis=1) + 1


def pool_of(query, rank, label, grades, measure="nDCG@10"):
    """A fully judged one, of one corpus."""
    every, runs = np.ones(len(query), bool), np.zeros(rank.shape[1], int)
    no_hints, weight = np.empty((len(query), 0)), np.ones(query[-1] + 1)
    return PartialPool(
        Measure.parse(measure),
        query,
        rank,
        grades,
        label,
        every * 1.0,
        every,
        every,
        no_hints,
        every[:, None],
        runs,
        weight,
    )


def full_pool(seed=0, queries=30, skills=(1.0, 0.7, 0.4), grades=4, measure="nDCG@10"):
    grade, rank = _simulate(seed, queries, skills, grades)
    pooled = (rank <= DEPTH).any(axis=2)
    return pool_of(np.nonzero(pooled)[0], rank[pooled], grade[pooled], grades, measure)


def scores_by_query(pool):
    """Queries × runs of a judged pool, by ir_measures."""
    qrels = [
        ir_measures.Qrel(str(query), str(pair), int(pool.label[pair]))
        for pair, query in enumerate(pool.query)
    ]
    evaluator, scores = (
        ir_measures.evaluator([ir_measures.parse_measure(pool.measure.name)], qrels),
        np.zeros((pool.queries, pool.runs)),
    )
    for column, ranks in enumerate(pool.rank.T):
        run = [
            ir_measures.ScoredDoc(*qrel[:2], -float(rank))
            for qrel, rank in zip(qrels, ranks, strict=True)
            if rank
        ]
        for found in evaluator.iter_calc(run):
            scores[int(found.query_id), column] = found.value
    return scores


class Study:
    """Fills a project with runs named a, b, c, … `truth` has a grade for each pooled pair."""

    def __init__(self, project, seed=0, queries=6, skills=(1.0, 0.6, 0.3), without_text=()):
        grade, rank = _simulate(seed, queries, skills, len(project.settings.scale))
        ids = {(q, d): (f"q{q}", f"q{q}-d{d}") for q, d in np.ndindex(grade.shape)}
        self.project = project
        self.truth = {pair: int(grade[at]) for at, pair in ids.items() if rank[at].min() <= DEPTH}
        self.runs = {name: {f"q{q}": {} for q in range(queries)} for name in "abcde"[: len(skills)]}
        for at, (query, doc) in ids.items():
            for run, place in zip(self.runs.values(), rank[at], strict=True):
                run[query][doc] = -float(place)
        project.import_data(
            queries=pd.DataFrame({"query_id": list(self.runs["a"]), "query": "a question"}),
            passages=pd.DataFrame(
                {"doc_id": [d for _, d in ids.values() if d not in without_text], "text": "a text"}
            ),
            runs=self.runs,
        )

    def judge(self, most=None, judge="ann", batch=10):
        """Labels what the queue hands out, and returns those pairs in order."""
        done = []
        while pairs := self.project.next_pairs(
            judge, batch if most is None else min(batch, most - len(done))
        ):
            for pair in pairs:
                self.project.record(judge, pair.query_id, pair.doc_id, self.truth[pair.query_id, pair.doc_id])
                done.append((pair.query_id, pair.doc_id))
        return done

    def table(self, pairs=None):
        rows = [(*pair, self.truth[pair]) for pair in pairs or self.truth]
        return pd.DataFrame(rows, columns=["query_id", "doc_id", "label"])

    def exact(self, measure):
        """Each run's score on the whole pool, by ir_measures."""
        qrels = [ir_measures.Qrel(*pair, grade) for pair, grade in self.truth.items()]
        parsed = ir_measures.parse_measure(measure)
        return {
            name: ir_measures.calc_aggregate([parsed], qrels, run)[parsed] for name, run in self.runs.items()
        }
