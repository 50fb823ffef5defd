"""A paper's paragraph on how the labels were made. It says only what the project's records show."""

from collections import Counter
from collections.abc import Iterator

import polars as pl

from annotation.corpus import runs
from annotation.frames import IDS, best_ranks, is_among
from annotation.judging import orders
from annotation.judging.stored import stopping
from annotation.metrics.study import Coverage
from annotation.publishing.provenance import Provenance
from annotation.qrels.labels import ProjectLabels
from annotation.wording import counted, listed


def methods(labels: ProjectLabels, relevant_from: int) -> str:
    found = Provenance.of(labels)
    sentences = [
        *_about_pool(labels, found),
        _about_scale(labels, relevant_from),
        *found.about_sources(),
        *_about_consensus(labels),
        *found.about_disputes(),
        found.about_agreement(),
        *found.about_carrying(),
        *_about_gaps(labels, found),
        *found.about_models(),
    ]
    return " ".join(sentences)


def _about_pool(labels: ProjectLabels, found: Provenance) -> Iterator[str]:
    contents = labels.contents
    pairs = contents.pairs_by_id.filter(pl.col("pooled") | is_among(labels.qrels))
    corpora = f", in {counted(len(contents.corpora), 'corpus')}" * (len(contents.corpora) > 1)
    queries = counted(pairs["query_pk"].n_unique(), "query")
    yield f"The pool has {counted(found.pairs, 'query-passage pair')} for {queries}{corpora}."
    pooled = [run for run in contents.runs if run.depth]
    if not pooled:
        yield "None of the project's runs is pooled."
        return
    depths = sorted(Counter(run.depth for run in pooled).items(), reverse=True)
    groups = [f"{counted(count, 'run')} to depth {depth:,}" for depth, count in depths]
    yield f"We pooled {listed(groups, len(groups))}."
    tops = best_ranks(runs.top(contents.ranking(run), run.depth) for run in pooled)
    if others := len(pairs.join(tops, IDS, how="anti")):
        yield f"The pool also has {counted(others, 'pair')} from outside those runs' top results."
    past = {run.name for run in contents.runs} - {run.name for run in contents.current_runs}
    if past:
        earlier = counted(len(past), "earlier run")
        yield f"The pool no longer takes pairs from {earlier} of a series, but keeps their labels."
    if unpooled := len(contents.runs) - len(pooled) - len(past):
        yield f"We scored {counted(unpooled, 'other run')} without pooling."


def _about_scale(labels: ProjectLabels, relevant_from: int) -> str:
    names = labels.settings.scale.names
    grades = ", ".join(f"{grade} = {name}" for grade, name in enumerate(names))
    return (
        f"The scale has {len(names)} grades ({grades}), "
        f"and binary measures count a passage as relevant from grade {relevant_from}."
    )


def _about_consensus(labels: ProjectLabels) -> Iterator[str]:
    if several := len(labels.qrels.filter(pl.col("labels") > 1, source="judges")):
        rule = labels.settings.consensus
        tie = ". Of two middle labels, we picked one pseudo-randomly, by a hash of the pair's ids" * (
            rule == "median"
        )
        yield f"For {counted(several, 'pair')} with several labels, we took the {rule}{tie}."


def _about_gaps(labels: ProjectLabels, found: Provenance) -> Iterator[str]:
    if not found.unlabelled:
        yield "Every pair in the pool has a label."
        return
    settings = labels.settings
    why = {
        Coverage.FIRST_HITS: "Queries are judged in random order, "
        f"each run down to its first relevant passage or rank {settings.cutoff}.",
        Coverage.SAMPLE: f"Pairs are chosen for judging by how much they tell about the runs' nDCG@{settings.cutoff}.",
    }
    yield f"There is no label for {counted(found.unlabelled, 'pair')} in the pool."
    yield from filter(None, [why.get(orders.coverage(settings))])
    if stopping.is_stopped(labels.tx):
        yield "Judging stopped once a sequential test on these labels gave a verdict on the runs."
