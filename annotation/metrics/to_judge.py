"""The pairs that a project's scores wait for, as query_id and doc_id."""

from collections.abc import Sequence
from itertools import compress

import polars as pl

from annotation.corpus.stored import texts
from annotation.frames import IDS, is_among
from annotation.metrics import of_project, report
from annotation.metrics.diagnosis import Diagnosis
from annotation.metrics.study import Coverage, Measures
from annotation.metrics.unjudged import TOP
from annotation.qrels.labels import ProjectLabels


def unjudged(
    labels: ProjectLabels, coverage: Coverage, measures: Measures, names: Sequence[str] | None
) -> pl.DataFrame:
    """The pairs whose labels could change these measures."""
    study, parsed = of_project.prepared(labels, coverage, names, measures, report.DEFAULT_MEASURES)
    return study.awaited(parsed).ids


def deeper(labels: ProjectLabels, coverage: Coverage, names: Sequence[str] | None) -> pl.DataFrame:
    """Each run's next ten passages that could be judged, for each of its misses whose cause is unknown."""
    study, contents = of_project.study(labels, coverage, names), labels.contents
    answered, found = contents.with_ids(pl.concat([labels.answered, contents.retired_pairs])), []
    for name, part in study.runs.items():
        causes = Diagnosis.of(part, name).causes
        scored = compress(study.query_ids, study.scored_queries(name))
        unknown = [*compress(scored, (cause == "unknown" for cause in causes))]
        lists = contents.ranking(contents.run(name)).filter(
            pl.col("query_id").is_in(unknown), is_among(contents.passages.filter("has_text"), "doc_id")
        )
        left = lists.join(answered, IDS, how="anti", maintain_order="left")
        found.append(left.group_by("query_id", maintain_order=True).head(TOP).select(IDS))
    return pl.concat(found).unique(maintain_order=True)


def of_query(labels: ProjectLabels, query_id: str, names: Sequence[str] | None) -> pl.DataFrame:
    """Each run's best ten results for this query that have their text and are not finished."""
    contents = labels.contents
    query = texts.query(labels.tx, query_id).select("query_id")
    finished = contents.with_ids(labels.finished.select("pair_pk"))
    found = [pl.DataFrame(schema=dict.fromkeys(IDS, pl.String))]
    for run in contents.current_runs if names is None else map(contents.run, names):
        results = contents.ranking(run).filter(is_among(query, "query_id")).select(IDS).cast(pl.String)
        left = results.filter(contents.has_text, ~contents.is_retired)
        found.append(left.join(finished, IDS, how="anti", maintain_order="left").head(TOP))
    return pl.concat(found).unique(maintain_order=True)
