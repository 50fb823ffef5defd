"""The measures, as trec_eval 10 defines them. Each takes a ranking that is already cut off.

R is the number of a query's relevant passages. A query with none scores 0.
"""

from typing import TYPE_CHECKING

import numpy as np

from annotation.arrays import Floats, Ints
from annotation.errors import InputError
from annotation.metrics.qrels import Qrels, Ranking, count_within

if TYPE_CHECKING:
    from annotation.metrics.measures import Measure


def reciprocal_rank(ranking: Ranking, qrels: Qrels, measure: "Measure") -> Floats:
    """1 / the rank of the first relevant passage."""
    return 1 / ranking.relevant(qrels, measure.relevant_from).first_rank()


def success(ranking: Ranking, qrels: Qrels, measure: "Measure") -> Floats:
    """1 if any passage is relevant."""
    return np.minimum(_found(ranking, qrels, measure), 1)


def precision(ranking: Ranking, qrels: Qrels, measure: "Measure") -> Floats:
    """Relevant passages / the cut-off, even where the list is shorter. With no cut-off, / its length."""
    return ratio(_found(ranking, qrels, measure), measure.cutoff or ranking.retrieved)


def recall(ranking: Ranking, qrels: Qrels, measure: "Measure") -> Floats:
    """Relevant passages / R."""
    return ratio(_found(ranking, qrels, measure), qrels.relevant(measure.relevant_from))


def r_precision(ranking: Ranking, qrels: Qrels, measure: "Measure") -> Floats:
    """Precision at rank R."""
    known = qrels.relevant(measure.relevant_from)
    return recall(ranking.where(ranking.rank <= known[ranking.query]), qrels, measure)


def average_precision(ranking: Ranking, qrels: Qrels, measure: "Measure") -> Floats:
    """Σ precision at the rank of each relevant passage / R."""
    hits = ranking.relevant(qrels, measure.relevant_from)
    precisions = count_within(hits.query) / hits.rank
    return ratio(qrels.total(hits.query, precisions), qrels.relevant(measure.relevant_from))


def ndcg(ranking: Ranking, qrels: Qrels, measure: "Measure") -> Floats:
    """Σ gain / log2(rank + 1), over the same sum for the best order of all judged passages.

    The gain is the grade, or 2^grade − 1 if exponential (Järvelin and Kekäläinen, 2002).
    """
    ideal = ideal_dcg(qrels, measure)
    return ratio(_dcg(ranking, qrels, measure), ideal)


def ideal_dcg(qrels: Qrels, measure: "Measure") -> Floats:
    kind = measure.cutoff, measure.exponential
    if kind not in qrels.ideal_dcg:
        if measure.exponential and (qrels.grade > 100).any():
            raise InputError("Exponential gain needs grades of at most 100.")
        qrels.ideal_dcg[kind] = _dcg(qrels.ideal.top(measure.cutoff), qrels, measure)
    return qrels.ideal_dcg[kind]


def known_relevant(qrels: Qrels, measure: "Measure") -> Floats:
    return qrels.relevant(measure.relevant_from)


def bpref(ranking: Ranking, qrels: Qrels, measure: "Measure") -> Floats:
    """Σ over relevant passages of (1 − min(n, R) / min(N, R)), / R (Buckley and Voorhees, 2004).

    N passages are judged irrelevant, n of them above this one. A negative grade counts as unjudged.
    """
    known = qrels.relevant(measure.relevant_from)
    irrelevant = qrels.relevant(0) - known
    judged = ranking.relevant(qrels, 0)
    is_hit = qrels.grade[judged.pair] >= measure.relevant_from
    query = judged.query[is_hit]
    above = count_within(judged.query)[is_hit] - count_within(query)
    penalty = ratio(np.minimum(above, known[query]), np.minimum(irrelevant, known)[query])
    return ratio(qrels.total(query, 1 - penalty), known)


def judged(ranking: Ranking, qrels: Qrels, measure: "Measure") -> Floats:
    """The share of the list's passages that have a label, as in ir_measures."""
    return ratio(qrels.total(ranking.judged(qrels).query), ranking.passages)


def answers(ranking: Ranking, qrels: Qrels, measure: "Measure") -> Floats:
    """Known answers within the list's first characters / all known answers. `answers/` has it for projects."""
    raise InputError(
        f"{measure.name} needs the passages' texts. Import the runs into a project, and score it."
    )


def discount(rank: Ints | Floats) -> Floats:
    return 1 / np.log2(rank + 1.0)


def reciprocal(rank: Ints | Floats) -> Floats:
    return np.divide(1.0, rank, dtype=np.float64)


def flat(rank: Ints | Floats) -> Floats:
    return np.ones(len(rank))


def gain(grade: Floats, measure: "Measure") -> Floats:
    grade = np.fmax(grade, 0)
    return 2**grade - 1 if measure.exponential else grade


def _dcg(ranking: Ranking, qrels: Qrels, measure: "Measure") -> Floats:
    return qrels.total(ranking.query, gain(qrels.grade[ranking.pair], measure) * discount(ranking.rank))


def _found(ranking: Ranking, qrels: Qrels, measure: "Measure") -> Floats:
    return qrels.total(ranking.relevant(qrels, measure.relevant_from).query)


def ratio(part: Floats, whole: Floats | Ints | int) -> Floats:
    return np.divide(part, whole, out=np.zeros(len(part)), where=np.greater(whole, 0))
