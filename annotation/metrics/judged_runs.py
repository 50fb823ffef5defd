"""The runs of a project that can be put in order, for reports that have no room for ranges."""

from collections import Counter

import numpy as np

from annotation.arrays import Flags
from annotation.corpus.contents import Contents
from annotation.corpus.runs import Run
from annotation.metrics.asked import asked
from annotation.metrics.located import located
from annotation.metrics.qrels import LocatedRuns
from annotation.qrels.labels import ProjectLabels
from annotation.qrels.pair_states import PairStates


def comparable_runs(contents: Contents) -> list[Run]:
    """Those of the chunking with the most runs, or the first of such: across chunkings, no order is fair."""
    chunking = {run: contents.corpus_of(run).chunking for run in contents.current_runs}
    commonest = [number for number, _ in Counter(chunking.values()).most_common(1)]
    return [run for run in contents.current_runs if chunking[run] in commonest]


def judged_runs(labels: ProjectLabels) -> tuple[list[LocatedRuns], Flags | None]:
    """The tops of the comparable runs, and the queries on which no judge could add a label to any of them.

    A run is left out if it would halve the queries, as a new one does.
    """
    contents, covered = labels.contents, {}
    corpora = located(labels, chosen=comparable_runs(contents), cut=True)
    for qrels, tops in corpora:
        missing = np.isnan(qrels.grade) & PairStates.of(labels, qrels.pairs).for_judges
        for name, top in tops.items():
            is_judged = qrels.labelled_queries & (qrels.total(top.query, missing[top.pair]) == 0)
            covered[name] = is_judged & asked(contents, contents.run(name), top.retrieved > 0)
    kept, queries = set(), None
    for name in sorted(covered, key=lambda name: -int(covered[name].sum())):
        shared = covered[name] if queries is None else queries & covered[name]
        if shared.sum() > (0 if queries is None else queries.sum() / 2):
            kept.add(name)
            queries = shared
    found = (LocatedRuns(qrels, {n: top for n, top in tops.items() if n in kept}) for qrels, tops in corpora)
    return [runs for runs in found if runs.rankings], queries
