"""The sentences that go with scores: what was left out, and where the numbers could mislead."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

import numpy as np

from annotation.advice import Advice, Note
from annotation.metrics.corpus_study import CorpusStudy, PoolState
from annotation.metrics.measures import Measure
from annotation.metrics.score import Score
from annotation.metrics.study import UNFAIR, Study
from annotation.metrics.ties import tie_ranges
from annotation.metrics.unjudged import TOP, top_depth
from annotation.reports.figures import span
from annotation.wording import counted, listed

_FEW_QUERIES = 200
_FEW_EFFECTIVE = 10
ABOUT_RANGES = "A range goes from the lowest to the highest score that the missing labels could give"
NO_PASSAGE_IN_QRELS = "none of its passages is in the qrels. Check that both use the same passage ids"


def notes(study: Study, measures: list[Measure], baseline: str | None = None) -> list[str]:
    """With a baseline, they are for a comparison."""
    return [
        *study.label_source.sentences(),
        *study.file_notes,
        *_about_weights(study),
        *_about_chunkings(study, measures, baseline),
        *_about_answers(study, measures),
        *(_about_pool(study, measures, baseline) if study.in_project else ()),
        *_about_series(study, baseline),
        *_about_runs(study, measures, baseline),
        *_about_queries(study, measures),
    ]


def _about_weights(study: Study) -> Iterator[str]:
    if not study.weighting:
        return
    counts = study.summary()
    if (weights := study.weights_of(study.any_scored)) is not None:
        yield Note(
            f"Means, intervals and tests are weighted, so they differ from trec_eval's. The heaviest query has "
            f"{weights.max() / len(weights):.1%} of the weight. The {len(weights):,} weighted queries are as "
            f"precise as {counts['effective_queries']:,.1f} equal ones, which is their effective number.",
            [Advice(weighted=False)],
        )
        if counts["effective_queries"] < min(_FEW_EFFECTIVE, len(weights) / 2):
            yield (
                "A few queries hold most of the weight, so intervals are wide or withheld, and even a large "
                "difference may not be significant. Flatter weights, such as their square roots, help."
            )
    if missing := counts["queries_without_weight"]:
        yield f"The weight {study.weighting.default:g} is used for {counted(missing, 'query')} with no weight."
    if weightless := counts["queries_of_weight_0"]:
        yield f"The scores leave out {counted(weightless, 'query')} with the weight 0."


def _about_series(study: Study, baseline: str | None) -> Iterator[str]:
    alone = [
        run for run in study.runs if baseline and run != baseline and study.is_tested_alone(run, baseline)
    ]
    if alone and len(study.runs) > 2:
        yield f"The p of {listed(alone)} is not corrected for the other runs, as the baseline is of the same series."


def _about_chunkings(study: Study, measures: list[Measure], baseline: str | None) -> Iterator[str]:
    if study.cut_alike():
        return
    if not baseline and (counting := [m.name for m in measures if m.family.counts_passages]):
        yield (
            f"Each run is scored within its own corpus. Do not compare {listed(counting)} across chunkings: "
            "smaller chunks spread one answer over more passages."
        )
    if any(measure.family.first_hit for measure in measures):
        yield (
            "Larger chunks hold more text, so they win on MRR and hit rate without being better. "
            "The measure Answers gives each run the same amount of text."
        )


def _about_answers(study: Study, measures: list[Measure]) -> Iterator[str]:
    for measure in [measure for measure in measures if measure.family.reads_text][:1]:
        yield (
            f"{measure.name} is the share of a query's known answers that lie within the first {measure.cutoff:,} "
            "characters of its list. Each answer counts once. If only a part of it is there, that part counts."
        )
        readings = [part.readings[run, measure.relevant_from] for run, part in study.runs.items()]
        known, unmarked = (int(each[study.any_scored].sum()) for each in readings[0].known)
        if unmarked:
            yield (
                f"Of {counted(known, 'known answer')}, {unmarked:,} {'is' if unmarked == 1 else 'are'} known only as "
                "a relevant passage. Marked evidence would tell where in it the answer is."
            )
        if any(reading.unexamined_within(measure.cutoff or 0).any() for reading in readings):
            yield (
                "A large passage that was carried, or has no marked evidence, may hold more answers than are known. "
                "That favours smaller chunks, so a comparison's interval and verdict allow for it."
            )
        if any(pool.first_hits_to for pool in study.pools):
            yield (
                "Judging stops at each run's first relevant passage, so answers further down stay unknown, "
                f"and every run's {measure.name} is too high where a query has several."
            )


def _shown(study: Study, measures: list[Measure], baseline: str | None, *runs: str) -> list[Measure]:
    """The measures that are given for any of these runs."""
    if baseline in runs and not study.cut_alike():
        runs = tuple(run for run in study.runs if run != baseline)
    against = None if study.cut_alike() else baseline
    return [m for m in measures if not all(study.withheld(m, run, against) for run in runs)]


def _about_pool(study: Study, measures: list[Measure], baseline: str | None) -> Iterator[str]:
    counts = study.summary()
    if study.past_runs:
        yield Note(
            "Only the newest runs and the baseline of a series are shown. "
            f"Its trend shows the {counted(study.past_runs, 'other run')}.",
            [Advice("trend SERIES"), Advice(runs="NAME")],
        )
    if study.reworded_queries:
        yield about_reworded(study.reworded_queries)
    if not_begun := counts["queries_not_begun"]:
        where = " in a run's corpus" * (len(study.parts) > 1)
        yield f"The scores leave out {counted(not_begun, 'query')} with no label yet{where}. They do not count as 0."
    if partly := counts["queries_partly_judged"]:
        yield f"The scores may still change, because some pairs have no label yet in {counted(partly, 'query')}."
    if study.disputed:
        yield about_disputed(study.disputed)
    if partly and study.sampled:
        yield Note(
            "This project judges only a part of its pool. The ranges cover every possible label, so they stay "
            "wide. For the scores that the full pool would give, and for the verdict on nDCG, see the estimate.",
            [Advice("estimate")],
        )
    elif not_begun and any(pool.first_hits_to for pool in study.pools):
        yield Note(
            "For the MRR of all queries, and an early verdict, see the estimate.", [Advice("estimate")]
        )
    shown = _shown(study, measures, baseline, *study.runs)
    if relative := [m.name for m in shown if m.family.relative_to_pool]:
        yield (
            f"{listed(relative)} {'is' if len(relative) == 1 else 'are'} relative to the pool: "
            "a relevant passage that nobody judged is not counted, which favours the runs that were pooled."
        )


def about_reworded(queries: int) -> str:
    return f"The scores leave out {counted(queries, 'reworded query')} for the runs that were asked an earlier wording."


def about_disputed(pairs: int) -> str:
    return (
        f"The consensus label is used for {counted(pairs, 'disputed pair')}. "
        "A review may still change the scores and verdicts."
    )


def _about_runs(study: Study, measures: list[Measure], baseline: str | None) -> Iterator[str]:
    runs_by_note = defaultdict(list)
    for run in study.runs:
        for note in _about_run(study, run, measures, baseline):
            runs_by_note[note].append(run)
    for note, runs in runs_by_note.items():
        yield f"{'Every run' if len(runs) == len(study.runs) > 1 else listed(runs)}: {note}."
    if not study.in_project:
        yield from _about_unjudged(study.parts[0])


def _about_unjudged(study: CorpusStudy) -> Iterator[str]:
    tops = {name: ranking.top(TOP) for name, ranking in study.rankings.items()}
    judged = {name: len(top.judged(study.qrels).pair) for name, top in tops.items()}
    unjudged = {name: int(top.passages.sum()) - judged[name] for name, top in tops.items()}
    if runs := [f"{name} ({number:,})" for name, number in unjudged.items() if number]:
        yield f"Unjudged passages in the top {TOP} count as irrelevant for now: {listed(runs)}."


def _about_run(study: Study, run: str, measures: list[Measure], baseline: str | None) -> Iterator[str]:
    part, shown = study.runs[run], _shown(study, measures, baseline, run)
    ranking, queries = part.rankings[run], part.final_queries(run)
    if part.pool:
        yield from _about_run_in_pool(study, part.pool, run, shown)
    withheld = defaultdict(list)
    for measure in measures:
        is_unfair = baseline and study.withheld(measure, run, baseline) == UNFAIR
        if reason := UNFAIR if is_unfair else part.withheld(measure, run):
            withheld[reason].append(measure.name)
    for reason, names in withheld.items():
        yield f"{listed(names)} withheld, because {reason}"
    if missing := int((ranking.retrieved[queries] == 0).sum()):
        yield f"{counted(missing, 'query')} {'with no results' if part.pool else 'missing from the run'}, scored 0"
    yield from _about_ties(part, run, shown)
    yield from _about_carried(part, run, shown)
    for measure in shown:
        if measure.family.reads_text:
            ends_early = part.readings[run, measure.relevant_from].ends_before(measure.cutoff or 0)
            if short := int((ends_early & queries).sum()):
                yield f"for {counted(short, 'query')}, its list ends before {measure.cutoff:,} characters"
    if ranking.other_queries and not part.pool:
        yield f"{counted(len(ranking.other_queries), 'query')} not in the qrels, left out"
    if not len(ranking.pair) and not part.pool:
        yield NO_PASSAGE_IN_QRELS


def _about_carried(study: CorpusStudy, run: str, measures: list[Measure]) -> Iterator[str]:
    names = defaultdict(list)
    for measure in measures:
        names[study.carried(measure, run)].append(measure.name)
    if shares := [f"{some:,} of {all_:,} for {listed(each)}" for (some, all_), each in names.items() if some]:
        yield f"some of the labels behind its scores were carried from other texts: {'; '.join(shares)}"


def _about_run_in_pool(study: Study, pool: PoolState, run: str, shown: list[Measure]) -> Iterator[str]:
    if run in pool.unpooled:
        yield "not pooled, so no judge gets the passages that only this run finds"
    asked = study.final_queries(run) | study.reworded.get(run, False)
    if never_asked := int((study.any_scored & ~asked).sum()):
        yield f"not scored on {counted(never_asked, 'query')} that it was never asked"
    if ranges := [measure for measure in shown if Score.of(study.runs[run], run, measure).mean is None]:
        yield "its top results do not have all their labels, so it has a range and no score"
        if 0 < (depth := pool.depths[run]) < max(map(top_depth, ranges)):
            yield f"pooled only to depth {depth}. Score it at that cut-off, as in RR@{depth}, or pool it deeper"
        for obstacle in study.awaited(shown, [run]).obstacles:
            yield obstacle[0].lower() + obstacle[1:].removesuffix(".")


def _about_ties(study: CorpusStudy, run: str, measures: list[Measure]) -> Iterator[str]:
    """Names the first measure that they change."""
    shown = (m for m in measures if not study.pool or Score.of(study, run, m).mean is not None)
    queries = study.scored_queries(run)
    ranges = tie_ranges(shown, study.rankings[run], study.qrels, queries, study.weights_of(queries))
    for measure, ends in islice(ranges, 1):
        yield (
            "tied scores are ordered by passage id, as in trec_eval, and not by the file's ranks. "
            f"Other orders of the ties give {measure.name} from {span(ends, '.4f')}"
        )


def _about_queries(study: Study, measures: list[Measure]) -> Iterator[str]:
    counts = study.summary()
    relevant = np.max([part.qrels.relevant(study.relevant_from) for part in study.parts], axis=0)[
        study.any_scored
    ]
    if not len(relevant):
        return
    if hopeless := counts["queries_without_relevant"]:
        yield (
            f"The means include {counted(hopeless, 'query')} with no passage of grade {study.relevant_from} or "
            "more. Such a query scores 0 on every measure that uses this threshold."
        )
    if len(relevant) < _FEW_QUERIES and study.weights_of(study.any_scored) is None:
        yield (
            f"With {counted(len(relevant), 'query')}, MRR falls by {(1 - 1 / 3) / len(relevant):.2g} if one answer "
            f"drops from rank 1 to rank 3. Stable means usually need about {_FEW_QUERIES} queries."
        )
    is_counted = not study.in_project or not (
        any(pool.first_hits_to for pool in study.pools)
        or counts["queries_partly_judged"] > len(relevant) / 10
        or not study.cut_alike()
    )
    if is_counted and np.median(relevant) > 1 and any(measure.family.first_hit for measure in measures):
        yield (
            f"A typical query has {np.median(relevant):.0f} relevant passages. MRR and hit rate see only the first, "
            "so nDCG or recall fits better."
        )
