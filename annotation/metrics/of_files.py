"""Score and compare runs that come as files, data frames or nested dicts."""

import warnings
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any, TypeVar

import numpy as np
import polars as pl

from annotation.advice import Advice, Note, for_python
from annotation.corpus.queries import values_by_tag
from annotation.corpus.ranking import ranked
from annotation.corpus.runs import top
from annotation.errors import InputError
from annotation.formats.loading import Loader, RunSources
from annotation.formats.roles import Columns
from annotation.formats.sources import HeaderRows, Sheets, Source
from annotation.metrics import comparison, report
from annotation.metrics.corpus_study import CorpusStudy
from annotation.metrics.notes import NO_PASSAGE_IN_QRELS
from annotation.metrics.qrels import Qrels, Ranking, with_top_pairs
from annotation.metrics.study import Measures, Study, parse_measures
from annotation.metrics.unjudged import TOP, top_depth
from annotation.metrics.weighting import Weighting
from annotation.wording import quoted

Kept = TypeVar("Kept")


def evaluate(
    qrels: Source,
    run: Source,
    measures: Measures = None,
    *,
    relevant_from: int = 1,
    columns: Columns | None = None,
    label_map: Mapping[Any, Any] | None = None,
    all_relevant: bool = False,
    sheet: Sheets = None,
    header_row: HeaderRows = None,
) -> dict[str, float]:
    """One run's mean scores, as `trec_eval -c` gives them, keyed by the measures as typed. They are never weighted.

    The other arguments are those of an import. What an import would note comes as a `UserWarning`.
    """
    parsed = parse_measures(measures, report.DEFAULT_MEASURES, relevant_from)
    loader = Loader(columns, label_map, all_relevant, sheet=sheet, header_row=header_row)
    labels = Qrels.from_table(_load_qrels(loader, qrels))
    name, rows = loader.run(run)
    ranking = _locate(labels, name, rows)
    loader.require_all_used()
    notes = loader.notes if len(ranking.pair) else (*loader.notes, Note(f"{name}: {NO_PASSAGE_IN_QRELS}."))
    for note in notes:
        warnings.warn(for_python(note, note.advice), stacklevel=2)
    return {measure.name: float(measure.scores(ranking, labels).mean()) for measure in parsed}


def score_runs(
    qrels: Source,
    runs: RunSources,
    measures: Measures = None,
    *,
    relevant_from: int = 1,
    queries: "Source | None" = None,
    by: str | None = None,
    weighted: bool = True,
    columns: Columns | None = None,
    label_map: Mapping[Any, Any] | None = None,
    all_relevant: bool = False,
    sheet: Sheets = None,
    header_row: HeaderRows = None,
) -> report.ScoreReport:
    """The runs' scores, per query and as means, with intervals and the causes of misses.

    The queries' weights and tags come from the qrels' columns, or from a file of `queries`. `by` names a tag
    by which to break the scores down.
    """
    parsed = parse_measures(measures, report.DEFAULT_MEASURES, relevant_from)
    loader = Loader(columns, label_map, all_relevant, sheet=sheet, header_row=header_row)
    labels = Qrels.from_table(_load_qrels(loader, qrels, queries))
    rankings = _by_name(loader.map_runs(partial(_locate, labels), runs))
    return report.ScoreReport.of(_study(loader, labels, rankings, relevant_from, weighted), parsed).by(by)


def compare(
    qrels: Source,
    runs: RunSources,
    measures: Measures = None,
    *,
    relevant_from: int = 1,
    baseline: str | None = None,
    queries: "Source | None" = None,
    by: str | None = None,
    weighted: bool = True,
    columns: Columns | None = None,
    label_map: Mapping[Any, Any] | None = None,
    all_relevant: bool = False,
    sheet: Sheets = None,
    header_row: HeaderRows = None,
) -> comparison.Comparison:
    """Each run against the baseline, which is the first unless named. The other arguments are those of `score_runs`."""
    parsed = parse_measures(measures, comparison.DEFAULT_MEASURES, relevant_from)
    loader = Loader(columns, label_map, all_relevant, sheet=sheet, header_row=header_row)
    table = _load_qrels(loader, qrels, queries)
    cutoffs = [measure.cutoff or 0 for measure in parsed]
    deepest = 2 * max(TOP, *cutoffs) if all(cutoffs) else None  # A tie may reach past the cut-off.
    loaded = _by_name(loader.map_runs(lambda _, run: ranked(run, deepest), runs))
    depth = max(TOP, *map(top_depth, parsed))
    labels = Qrels.from_table(with_top_pairs(table, (top(run, depth) for run in loaded.values())))
    rankings = {name: _locate(labels, name, run) for name, run in loaded.items()}
    return comparison.Comparison.of(
        _study(loader, labels, rankings, relevant_from, weighted), parsed, baseline
    ).by(by)


def _study(
    loader: Loader, qrels: Qrels, rankings: dict[str, Ranking], relevant_from: int, weighted: bool
) -> Study:
    loader.require_all_used()
    notes = tuple(sorted(loader.notes))  # Runs are read side by side, so their order varies.
    queries = loader.queries().filter(pl.col("query_id").is_in(qrels.query_ids))
    weights = dict(queries.select("query_id", "weight").drop_nulls().iter_rows()) if weighted else {}
    weighting, top_grade = Weighting.of(qrels.query_ids, weights), float(np.nanmax(qrels.grade))
    part = CorpusStudy(qrels, rankings, relevant_from, top_grade, weighting=weighting)
    return Study.of(part, file_notes=notes, tags=values_by_tag(queries))


def _load_qrels(loader: Loader, source: Source, queries: "Source | None" = None) -> pl.DataFrame:
    listed = None if queries is None else loader.query_ids_in(queries)
    table = loader.qrels(source)
    if not len(table):
        raise InputError("The qrels hold no label.")
    if listed is not None and not table["query_id"].is_in(listed.implode()).any():
        raise InputError(
            f"The file of queries has none of the qrels' queries. It has {quoted(listed.unique().sort(), 3)}; "
            f"the qrels have {quoted(table['query_id'].unique().sort(), 3)}.",
            advice=[Advice(columns={"query_id": "HEADER"})],
        )
    return table


def _by_name(runs: Iterable[tuple[str, Kept]]) -> dict[str, Kept]:
    """A name that repeats is numbered."""
    kept: dict[str, Kept] = {}
    seen = Counter[str]()
    for name, result in runs:
        seen[name] += 1
        kept[name if seen[name] == 1 else f"{name} ({seen[name]})"] = result
    if not kept:
        raise InputError("There is no run to score.")
    return kept


def _locate(qrels: Qrels, name: str, run: pl.DataFrame) -> Ranking:
    ranking = qrels.locate(run)
    if not ranking.retrieved.any():
        theirs, ours = (
            ", ".join(f'"{id_}"' for id_ in ids[:3]) for ids in (ranking.other_queries, qrels.query_ids)
        )
        raise InputError(
            f'The run "{name}" and the qrels have no query in common. '
            f"The run has {theirs or 'none'}; the qrels have {ours}.",
            advice=[Advice(columns={"query_id": "HEADER"})],
        )
    return ranking
