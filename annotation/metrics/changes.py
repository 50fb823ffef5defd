"""The queries on which a run has gained or lost most against another."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from annotation.metrics.measures import Measure
from annotation.metrics.study import Study
from annotation.metrics.weighting import weighted


class QueryChange(NamedTuple):
    query_id: str
    query: str | None
    baseline_score: float
    score: float


def largest_changes(
    study: Study, measure: Measure, run: str, baseline: str, texts: Mapping[str, str | None], most: int
) -> tuple[list[QueryChange], list[QueryChange]]:
    """The wins and the losses that move the mean most, among the queries on which both tops are judged."""
    own, other = (study.scores(measure, name) for name in (run, baseline))
    judged = study.scored_queries(run, baseline)
    for scores in own, other:
        judged[scores.labels.qrels.query[scores.missing]] = False
    change = weighted(np.where(judged, own.now - other.now, 0).round(12), study.weights)

    def largest(sign: int) -> list[QueryChange]:
        queries = [
            query for query in np.argsort(-sign * change, kind="stable")[:most] if sign * change[query] > 0
        ]
        ids = [study.query_ids[query] for query in queries]
        return [
            QueryChange(id_, texts.get(id_), float(other.now[query]), float(own.now[query]))
            for id_, query in zip(ids, queries, strict=True)
        ]

    return largest(1), largest(-1)
