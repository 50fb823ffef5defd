"""Where judges disagree: on which queries, and between which grades. Every pair given here is shared."""

from typing import NamedTuple

import numpy as np

from annotation.agreement.coincidence import against_others, alphas
from annotation.agreement.labels import CodedLabels, known, ratio
from annotation.arrays import Floats, Ints
from annotation.frames import IDS

_EXAMPLES = 3
QUERIES_WITH_EXAMPLES = 10


class Example(NamedTuple):
    query_id: str
    doc_id: str
    labels: dict[str, str]
    """Each judge's grade, by its name."""

    def text(self, separator: str = "; ") -> str:
        return separator.join(f"{judge}: {grade}" for judge, grade in self.labels.items())


class QueryAgreement(NamedTuple):
    query_id: str
    pairs: int
    raw_agreement: float
    mean_gap: float
    """How many grades apart two labels of a pair are, on average."""
    examples: list[Example]


class Boundary(NamedTuple):
    lower: str
    upper: str
    alpha: float | None
    """With the scale cut in two here."""
    split_pairs: int
    """Pairs with labels on both sides."""
    examples: list[Example]


def queries(labels: CodedLabels) -> list[QueryAgreement]:
    """Worst first. A query with few pairs is drawn toward the mean, so that one slip does not put it on top."""
    steps = np.arange(len(labels.grades))
    differ = 1 - np.eye(len(steps))
    gap = _between_labels(labels, np.abs(steps[:, None] - steps) if labels.grades.ordered else differ)
    pairs = np.bincount(labels.query)
    gaps, differing = (np.bincount(labels.query, each) for each in (gap, _between_labels(labels, differ)))
    usual = gap.sum() / max(len(gap), 1)
    order = np.argsort(-(gaps + 5 * usual) / (pairs + 5), kind="stable")
    order = order[pairs[order] > 0]
    examples = {
        query: _examples(labels, gap * (labels.query == query)) for query in order[:QUERIES_WITH_EXAMPLES]
    }
    columns = order, pairs[order], 1 - ratio(differing, pairs)[order], ratio(gaps, pairs)[order]
    return [
        QueryAgreement(labels.query_ids[query], count, same, apart, examples.get(query, []))
        for query, count, same, apart in zip(*(column.tolist() for column in columns), strict=True)
    ]


def boundaries(labels: CodedLabels) -> list[Boundary]:
    """From the lowest up. The examples are the pairs most evenly split between the two grades that meet."""
    grades, counts = labels.grades, labels.counts
    total = against_others(labels).sum(axis=0)
    found, below = [], np.zeros(len(counts))
    for upper in range(1, len(grades) if grades.ordered else 0):
        below += counts[:, upper - 1]
        split = (below > 0) & (below < labels.sizes)
        alpha = known(alphas(total, grades.cut_at(upper), "binary"))
        closeness = counts[:, upper - 1] * counts[:, upper] / labels.sizes**2
        examples = _examples(labels, split * (1 + closeness))
        found.append(
            Boundary(grades.names[upper - 1], grades.names[upper], alpha, int(split.sum()), examples)
        )
    return found


def furthest_from_others(labels: CodedLabels, judge: int) -> list[Example]:
    """The pairs on which a judge's grade is furthest from the mean of the others'."""
    theirs = labels.where(labels.judge == judge)
    sizes, sums = labels.sizes[theirs.pair], labels.counts[theirs.pair] @ np.arange(len(labels.grades))
    gap = np.zeros(len(labels.query))
    gap[theirs.pair] = np.abs(theirs.grade * sizes - sums) / (sizes - 1)
    return _examples(labels, gap)


def _between_labels(labels: CodedLabels, distance: Floats | Ints) -> Floats:
    """For each pair, the mean distance between two of its labels."""
    summed = np.einsum("pg,pg->p", labels.counts @ distance, labels.counts)
    return ratio(summed, labels.sizes * (labels.sizes - 1))


def _examples(labels: CodedLabels, score: Floats) -> list[Example]:
    """The pairs with the highest scores above 0, from different queries where there is a choice."""
    candidates = np.flatnonzero(score > 0)
    best = candidates[np.argsort(-score[candidates], kind="stable")[:1000]]
    repeats = ~np.isin(np.arange(len(best)), np.unique(labels.query[best], return_index=True)[1])
    chosen = best[np.lexsort((repeats, -score[best]))[:_EXAMPLES]]
    return [
        Example(query_id, doc_id, _by_judge(labels, pair))
        for pair, (query_id, doc_id) in zip(chosen, labels.pairs.select(IDS)[chosen].iter_rows(), strict=True)
    ]


def _by_judge(labels: CodedLabels, pair: int) -> dict[str, str]:
    rows = np.flatnonzero(labels.pair == pair)
    return dict(sorted((labels.judges[labels.judge[i]], labels.grades.names[labels.grade[i]]) for i in rows))
