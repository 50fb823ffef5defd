"""The sentences that go with scores: what was left out, and where the numbers could mislead."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

import numpy as np

from annotation.advice import Advice, Note
from annotation.metrics.measures import Measure
from annotation.metrics.score import Score
from annotation.metrics.study import PoolState, Study
from annotation.metrics.ties import tie_ranges
from annotation.metrics.unjudged import TOP, top_depth
from annotation.reports.figures import span
from annotation.wording import counted

_FEW_QUERIES = 200
NO_PASSAGE_IN_QRELS = "none of its passages is in the qrels. Check that both use the same passage ids"


def notes(study: Study, measures: list[Measure]) -> list[str]:
    about_pool = _about_pool(study, study.pool, measures) if study.pool else ()
    return [*study.file_notes, *about_pool, *_about_runs(study, measures), *_about_queries(study, measures)]


def _about_pool(study: Study, pool: PoolState, measures: list[Measure]) -> Iterator[str]:
    if pool.not_begun:
        yield f"Left out, not scored 0: {counted(pool.not_begun, 'query')} with no label yet."
    if partly := int(pool.partly_judged.sum()):
        yield f"The scores may still move, with {counted(partly, 'query')} only partly judged."
    if pool.disputed:
        yield about_disputed(pool.disputed)
    if partly and pool.sampled:
        yield Note(
            "This project judges only a part of its pool, so these ranges, which allow for any labels, stay "
            "wide. For the scores that the full pool would give, and the grounds for a verdict on nDCG, see the "
            "estimate.",
            [Advice("estimate")],
        )
    shown = [m for m in measures if not all(study.withheld(m, run) for run in study.rankings)]
    if relative := [m.name for m in shown if m.family.relative_to_pool]:
        yield (
            f"{_listed(relative)} {'is' if len(relative) == 1 else 'are'} relative to the pool: "
            "a relevant passage that nobody judged is not counted, which flatters the runs that were pooled."
        )


def about_disputed(pairs: int) -> str:
    return f"Review may still move the scores and verdicts: the consensus stands for {counted(pairs, 'disputed pair')}."


def _about_runs(study: Study, measures: list[Measure]) -> Iterator[str]:
    runs_by_note = defaultdict(list)
    for run in study.rankings:
        for note in _about_run(study, run, measures):
            runs_by_note[note].append(run)
    for note, runs in runs_by_note.items():
        yield f"{'Every run' if len(runs) == len(study.rankings) > 1 else _listed(runs)}: {note}."
    if study.pool:
        return
    tops = {name: ranking.top(TOP) for name, ranking in study.rankings.items()}
    judged = {name: len(top.judged(study.qrels).pair) for name, top in tops.items()}
    unjudged = {name: int(top.passages.sum()) - judged[name] for name, top in tops.items()}
    if runs := [f"{name} ({number:,})" for name, number in unjudged.items() if number]:
        yield f"Unjudged passages in the top {TOP} count as irrelevant for now: {_listed(runs)}."


def _about_run(study: Study, run: str, measures: list[Measure]) -> Iterator[str]:
    ranking = study.rankings[run]
    queries = study.final_queries(run)
    if study.pool:
        yield from _about_run_in_pool(study, study.pool, run, measures)
    withheld = defaultdict(list)
    for measure in measures:
        if reason := study.withheld(measure, run):
            withheld[reason].append(measure.name)
    for reason, names in withheld.items():
        yield f"{_listed(names)} withheld, because {reason}"
    if missing := int((ranking.retrieved[queries] == 0).sum()):
        yield f"{counted(missing, 'query')} {'with no results' if study.pool else 'missing from the run'}, scored 0"
    yield from _about_ties(study, run, measures)
    if ranking.other_queries and not study.pool:
        yield f"{counted(len(ranking.other_queries), 'query')} not in the qrels, left out"
    if not len(ranking.pair) and not study.pool:
        yield NO_PASSAGE_IN_QRELS


def _about_run_in_pool(study: Study, pool: PoolState, run: str, measures: list[Measure]) -> Iterator[str]:
    if run in pool.unpooled:
        yield "not pooled, so what it alone finds goes to no judge"
    if never_asked := int((study.any_scored & ~study.final_queries(run)).sum()):
        yield f"not scored on {counted(never_asked, 'query')} that it was never asked"
    shown = [measure for measure in measures if not study.withheld(measure, run)]
    if ranges := [measure for measure in shown if Score.of(study, run, measure).mean is None]:
        yield (
            "its top is not fully judged, so a range stands in place of a score, from the least to the most "
            "that the missing labels could give"
        )
        if 0 < (depth := pool.depths[run]) < max(map(top_depth, ranges)):
            yield f"pooled only to depth {depth}. Score it at that cut-off, as in RR@{depth}, or pool it deeper"
        for obstacle in pool.states.obstacles(study.awaited(shown, [run])):
            yield obstacle[0].lower() + obstacle[1:].removesuffix(".")


def _about_ties(study: Study, run: str, measures: list[Measure]) -> Iterator[str]:
    """Names the first measure that they change."""
    shown = (
        measure
        for measure in measures
        if not study.pool
        or (not study.withheld(measure, run) and Score.of(study, run, measure).mean is not None)
    )
    for measure, ends in islice(
        tie_ranges(shown, study.rankings[run], study.qrels, study.scored_queries(run)), 1
    ):
        yield (
            "tied scores are ordered by passage id, as in trec_eval, and not by the file's ranks. "
            f"Other orders of the ties give {measure.name} from {span(ends, '.4f')}"
        )


def _about_queries(study: Study, measures: list[Measure]) -> Iterator[str]:
    relevant = study.qrels.relevant(study.relevant_from)[study.any_scored]
    if not len(relevant):
        return
    if hopeless := study.without_relevant():
        yield (
            f"The means include {counted(hopeless, 'query')} with no passage of grade {study.relevant_from} or "
            "more, scored 0 wherever that threshold applies."
        )
    if len(relevant) < _FEW_QUERIES:
        yield (
            f"With {counted(len(relevant), 'query')}, one slipping from rank 1 to 3 moves MRR by "
            f"{(1 - 1 / 3) / len(relevant):.3f}. As a rule of thumb, steady means need {_FEW_QUERIES}."
        )
    is_counted = not study.pool or not (
        study.pool.first_hits_to or study.pool.partly_judged.sum() > len(relevant) / 10
    )
    if is_counted and np.median(relevant) > 1 and any(measure.family.first_hit for measure in measures):
        yield (
            f"A typical query has {np.median(relevant):.0f} relevant passages. MRR and hit rate see only the first, "
            "so nDCG or recall fits better."
        )


def _listed(names: list[str], most: int = 5) -> str:
    *others, last = names if len(names) <= most else [*names[: most - 1], f"{len(names) - most + 1} more"]
    return f"{', '.join(others)} and {last}" if others else last
