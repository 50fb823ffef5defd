"""One study, replayed. The product gets the runs and the texts, and a label only when it asks for it."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import ir_measures
import numpy as np
import pandas as pd

from annotation import Project, Workspace
from benchmarks.replay.known import DEPTH, IDS, Collection

MEASURE = "nDCG@10"
BATCH = 10


class Replay:
    def __init__(self, project: Project, pool: dict[tuple[str, str], int]) -> None:
        self.project, self.pool, self.labels = project, pool, 0

    def judge_until(self, labels: int) -> bool:
        """Whether the queue had that many to give."""
        while self.labels < labels:
            pairs = self.project.next_pairs("replay", min(BATCH, labels - self.labels))
            if not pairs:
                return False
            for pair in pairs:
                self.project.record(
                    "replay", pair.query_id, pair.doc_id, self.pool[pair.query_id, pair.doc_id]
                )
            self.labels += len(pairs)
        return True

    def judge_all(self) -> int:
        """Until the queue stops. Returns how many labels that took."""
        before = self.labels
        self.judge_until(len(self.pool))
        return self.labels - before

    def add_runs(self, study: Collection) -> None:
        self.project.import_data(runs=study.runs, depth=DEPTH)
        pool = study.pool()
        if guesses := [(*pair, study.model[pair]) for pair in pool if pair in study.model]:
            self.project.import_data(model_labels=pd.DataFrame(guesses, columns=[*IDS, "label"]))
        if scores := [(*pair, study.scores[pair]) for pair in pool if pair in study.scores]:
            self.project.import_scores("cross-encoder", pd.DataFrame(scores, columns=[*IDS, "score"]))


@contextmanager
def replay(
    study: Collection, order: str, seed: int, first: Collection | None = None, **settings: object
) -> Iterator[Replay]:
    """With the study's runs, or only those of `first`. The seed sets the order of the queries."""
    pool = study.pool()
    queries, passages = (sorted({pair[side] for pair in pool}) for side in (0, 1))
    queries = np.random.default_rng(seed).permutation(queries)
    with tempfile.TemporaryDirectory() as folder, Workspace(Path(folder) / "replay.db") as workspace:
        project = workspace.create_project(
            "replay", scale=study.scale, relevant_from=study.relevant_from, order=order, **settings
        )
        project.import_data(
            queries=pd.DataFrame(
                {"query_id": queries, "query": [study.queries.get(each, "text") for each in queries]}
            ),
            passages=pd.DataFrame(
                {"doc_id": passages, "text": [study.passages.get(each, "text") for each in passages]}
            ),
        )
        going = Replay(project, pool)
        going.add_runs(first or study)
        yield going


def scores_by_query(
    study: Collection, labels: dict[tuple[str, str], int], measure: str = MEASURE
) -> pd.DataFrame:
    """Queries × runs, by ir_measures."""
    qrels = [ir_measures.Qrel(*pair, label) for pair, label in labels.items()]
    evaluator = ir_measures.evaluator([ir_measures.parse_measure(measure)], qrels)
    tops = {name: run.groupby("query_id").head(DEPTH) for name, run in study.runs.items()}
    # ir_measures breaks ties in its own way for some measures.
    tops = {name: top.assign(score=-top.groupby("query_id").cumcount() * 1.0) for name, top in tops.items()}
    scores = {
        name: {one.query_id: one.value for one in evaluator.iter_calc(top)} for name, top in tops.items()
    }
    return pd.DataFrame(scores).fillna(0)
