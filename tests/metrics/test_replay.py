"""Projects stopped at random points, while runs and queries are added, against what all labels would give."""

import numpy as np
import pandas as pd
import pytest
import pytrec_eval

from annotation import Workspace
from annotation.metrics.significance import holm, randomisation_test

DEPTH, DOCS, FIRST_QUERIES, QUERIES = 5, 12, 14, 18
ORACLES = {"RR@5": "recip_rank", "nDCG@5": "ndcg_cut_5", "P@5": "P_5"}


class Replay:
    """A simulated judge who knows the truth. Run `a` misses one query, and one passage has no text."""

    def __init__(self, project, seed):
        self.project, self.rng = project, np.random.default_rng(seed)
        self.merit = self.rng.normal(size=(QUERIES, DOCS))
        self.truth = {
            (f"q{q}", f"q{q}-{d}"): int(np.digitize(self.merit[q, d], [0, 0.7, 1.4]))
            for q, d in np.ndindex(QUERIES, DOCS)
        }
        self.runs, self.asked, self.judged, self.queries = {}, {}, set(), 0
        self.textless = ("q1", "q1-0")

    def add(self, name, queries, depth=DEPTH):
        scores = self.merit * self.rng.choice([0, 0.5, 3]) + self.rng.normal(size=self.merit.shape)
        self.queries, self.asked[name] = queries, [f"q{q}" for q in range(queries)]
        self.runs[name] = {
            f"q{q}": {f"q{q}-{d}": scores[q, d] for d in np.argsort(-scores[q])[:DEPTH]}
            for q in range(queries)
            if (name, q) != ("a", 2)
        }
        docs = [
            doc for query, doc in self.truth if query in self.asked[name] and (query, doc) != self.textless
        ]
        self.project.import_data(
            queries=pd.DataFrame({"query_id": self.asked[name], "text": self.asked[name]}),
            passages=pd.DataFrame({"doc_id": docs, "text": docs}),
            runs={name: self.runs[name]},
            depth=depth,
        )

    def judge(self, count):
        handed_out = set()
        while len(handed_out) < count and (pairs := self.project.next_pairs("ann", 1)):
            pair = pairs[0].query_id, pairs[0].doc_id
            self.project.record("ann", *pair, self.truth[pair])
            handed_out.add(pair)
        self.judged |= handed_out
        return handed_out

    def top(self, run):
        return {(query, doc) for query, docs in self.runs[run].items() for doc in docs}

    def final(self, measure):
        """For each run and each query that it was asked, the score once every run's top is judged."""
        qrels = {f"q{q}": {} for q in range(self.queries)}
        for query, doc in set().union(*map(self.top, self.runs)):
            qrels[query][doc] = self.truth[query, doc]
        oracle = pytrec_eval.RelevanceEvaluator(qrels, [ORACLES[measure]], 2)
        found = {name: oracle.evaluate(run) for name, run in self.runs.items()}
        return {
            name: {q: found[name].get(q, {}).get(ORACLES[measure], 0) for q in asked}
            for name, asked in self.asked.items()
        }

    def check_scores(self, measure):
        final, report = self.final(measure), self.project.evaluate(measure)
        for run in report.to_dict(per_query=True)["runs"]:
            mean, ends = run["scores"][measure], run["ranges"].get(measure)
            low, high = ends or (mean, mean)
            assert low - 1e-9 <= np.mean([*final[run["name"]].values()]) <= high + 1e-9
            assert set(run["per_query"]) <= set(self.asked[run["name"]])
            if measure != "RR@5" and mean is not None:
                begun = {pair for pair in self.top(run["name"]) if pair[0] in run["per_query"]}
                assert begun - self.judged <= {self.textless}

    def verdicts(self, measure):
        """Each verdict that is given now, and the one that the finished project would give."""
        final, results = self.final(measure), self.project.compare(measure).results
        changes = [
            np.array([final[r.run][q] - final["a"][q] for q in final[r.run] if q in final["a"]]).round(12)
            for r in results
        ]
        for result, change, p in zip(
            results, changes, holm([*map(randomisation_test, changes)]), strict=True
        ):
            assert result.verdict == "undecided" or not result.pairs_to_judge
            side = "better" if change.sum() > 0 else "worse"
            yield result.verdict, side if p < 0.05 else "not significant"

    def check_queue(self, measure, run):
        said = self.project.evaluate(measure, runs=[run]).runs[0].scores[measure].pairs_to_judge
        if said:
            waiting = self.top(run) - self.judged - {self.textless}
            assert self.project.queue_unjudged(measure, runs=[run]).pairs == said
            handed_out = self.judge(said)
            assert len(handed_out) == said
            assert handed_out <= waiting if measure == "RR@5" else handed_out == waiting
            assert not self.project.evaluate(measure, runs=[run]).runs[0].scores[measure].pairs_to_judge


def replay(project, order, seed):
    going, measures = Replay(project, seed), ["RR@5"] if order == "first-hit" else list(ORACLES)
    going.add("a", FIRST_QUERIES)
    going.add("b", FIRST_QUERIES)
    events = {
        2: lambda: going.add("c", FIRST_QUERIES, depth=int(going.rng.choice([0, DEPTH]))),
        4: lambda: going.check_queue(measures[-1], "c"),
        5: lambda: going.add("d", QUERIES),
    }
    for stop in range(8):
        events.get(stop, lambda: None)()
        going.judge(going.rng.integers(1, 10 if order == "first-hit" else 45))
        for measure in measures:
            going.check_scores(measure)
            for given, final in going.verdicts(measure):
                yield measure, given, final
        if order == "estimate":
            check_one_verdict(project)


def check_one_verdict(project):
    estimate = project.estimate()
    # These queues go on after the verdict, so a lead must hear that they need not, before being sent to judge.
    pages = [step.page for step in project.next_steps() if step.page in ("settings", "judge")]
    assert pages in ([], ["settings", "judge"] if estimate.settled and not estimate.exact else ["judge"])
    rows = {(row.run, row.other): row.verdict for row in estimate.differences.itertuples()}
    for result in project.compare("nDCG@5").results:
        ahead, behind = rows.get((result.run, "a")), rows.get(("a", result.run))
        said = {"better": "better" if ahead else "worse", "too close": "not significant"}.get(ahead or behind)
        assert said in (None, result.verdict.replace("equivalent", "not significant"))
        assert said or result.verdict == "undecided" or not estimate.has_intervals


@pytest.mark.parametrize("order", ["pool", pytest.param("first-hit", marks=pytest.mark.slow), "estimate"])
def test_ranges_hold_verdicts_stand_and_the_queue_hands_out_what_was_said(tmp_path, order):
    workspace = Workspace(tmp_path / "annotation.db")
    looks = [
        look
        for seed in range(2)
        for look in replay(
            workspace.create_project(f"seed {seed}", order=order, cutoff=DEPTH, stop_at_verdict=False),
            order,
            seed,
        )
    ]
    given = [(verdict, final) for _, verdict, final in looks if verdict != "undecided"]
    assert 0 < len(given) < len(looks)
    assert all(verdict == final for verdict, final in given)
