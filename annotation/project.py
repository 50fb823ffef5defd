"""The Python API: a `Project` is one study. Its methods hold no rule; each hands over to a feature.

A feature that is slow to load is imported by the method that needs it, so that a judge's first pair does not wait.
"""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from typing import IO, TYPE_CHECKING, Any, Unpack

import polars as pl

from annotation.corpus import baselines, corpus_list, hosts
from annotation.corpus import series as run_series
from annotation.corpus.contents import Contents
from annotation.corpus.stored import pairs as stored_pairs
from annotation.corpus.stored import texts
from annotation.frames import IDS, to_pandas
from annotation.judging import orders
from annotation.judging.desk import DESKS, Desk
from annotation.judging.sent import SentJudgment, Standing
from annotation.judging.stored import aside, asking, assignments, decisions, judges, judgments, queue, waiting
from annotation.judging.stored.admission import with_quotes
from annotation.judging.stored.assignments import QueryIds, Reassigned, TagValues
from annotation.judging.stored.judges import OWNER
from annotation.metrics import comparison, report, results, to_judge
from annotation.metrics import of_project as scoring
from annotation.metrics.unjudged import TOP
from annotation.projects import configuring, progress, team
from annotation.projects.next_steps import Step, next_steps
from annotation.projects.stored import access, projects
from annotation.qrels import hints, models, snapshots, substitutes, trace
from annotation.qrels.carrying import of_project as carrying
from annotation.qrels.carrying.checks import CarryingCheck
from annotation.qrels.evidence import quote_texts
from annotation.qrels.labels import ProjectLabels, has_label

if TYPE_CHECKING:
    import pandas as pd

    from annotation.agreement.alpha import Reliability
    from annotation.agreement.report import AgreementReport
    from annotation.assistant.jobs import Job, ScoringJob
    from annotation.assistant.limits import Limits
    from annotation.assistant.plans import Plan
    from annotation.assistant.report import ModelReport
    from annotation.assistant.scoring.imported import ImportedScores
    from annotation.assistant.scoring.plans import ScoringPlan
    from annotation.corpus.pairs import Pair
    from annotation.corpus.queries import Query
    from annotation.editing.retiring import Retirement
    from annotation.estimation.report import Estimate
    from annotation.exports.request import ExportOptions, ExportSummary
    from annotation.formats.request import Date, ImportRequest, Progress
    from annotation.formats.roles import Columns
    from annotation.formats.sources import HeaderRows, Sheets, Source
    from annotation.importing.pool import Queued
    from annotation.importing.preview import ImportPreview
    from annotation.importing.summary import Imported
    from annotation.importing.undo import Undone
    from annotation.metrics.series.check import Check
    from annotation.metrics.series.trend import Trend
    from annotation.metrics.standings import Standings
    from annotation.metrics.study import Measures
    from annotation.projects.team import Member
    from annotation.publishing.paper import Paper
    from annotation.publishing.report import ProjectReport
    from annotation.retrievers.calling import Search
    from annotation.retrievers.pull import Pulled
    from annotation.retrievers.trial import RetrieverTrial
    from annotation.settings import Settings
    from annotation.store.transactions import ProjectStore

    Sources = Source | Iterable[Source] | None


class Project:
    """A scale, a pool of pairs, its judges and their labels."""

    def __init__(self, store: ProjectStore) -> None:
        self._store = store
        self.key = store.project_pk
        """Names the project in its workspace for good."""

    def __repr__(self) -> str:
        return f"<Project {self.name!r}>"

    @contextmanager
    def _labels(self, snapshot: str | None = None, fill_from: str | None = None) -> Iterator[ProjectLabels]:
        with self._store.read() as tx:
            yield substitutes.chosen(ProjectLabels.of(tx), snapshot, fill_from)

    @contextmanager
    def _contents(self) -> Iterator[Contents]:
        with self._store.read() as tx:
            yield Contents.of(tx)

    # Settings and progress

    @property
    def settings(self) -> Settings:
        with self._store.read() as tx:
            return tx.settings

    @property
    def name(self) -> str:
        return self.settings.name

    @property
    def order(self) -> orders.Order:
        """The judging order that the settings name."""
        return orders.named(self.settings.order)

    def configure(self, *, seen: Settings | None = None, **settings: object) -> Settings:
        """Changes any of `Settings`, or `relevant_from`. Labels are kept, and only what is missing is queued.

        With `seen`, the settings as you read them, only what differs from those is saved, and a `ConflictError`
        is raised if someone else has changed the same setting since.
        """
        return configuring.configure(self._store, settings, seen)

    def version(self, *, labels: bool = True) -> Hashable:
        """Differs whenever an answer from this project could. With `labels=False`, new labels do not move it."""
        with self._store.read() as tx:
            return (ProjectLabels if labels else Contents).of(tx).version

    def status(self) -> progress.Status:
        asking.plan(self._store)
        with self._labels() as labels:
            return progress.status(labels)

    def next_steps(
        self, *, estimate: Estimate | None = None, agreement: AgreementReport | None = None
    ) -> list[Step]:
        """What a lead should do next, most pressing first.

        With an `estimate`, the cost of judging is that of its verdict. An `agreement` adds what it calls for.
        """
        with self._labels() as labels:
            return list(next_steps(labels, estimate, agreement))

    def has_pairs(self) -> bool:
        """Whether anything is in the pool."""
        with self._store.read() as tx:
            return stored_pairs.any_pooled(tx)

    def has_pair(self, query_id: str, doc_id: str) -> bool:
        """Whether these two, by the project's ids, are a pair that `record` and `decide` take."""
        with self._contents() as contents:
            return len(contents.pairs_by_id.filter(query_id=str(query_id), doc_id=str(doc_id))) > 0

    def pair(self, query_id: str, doc_id: str) -> Pair:
        """What a judge is shown of this query and passage, by the project's ids. They need not be in the pool."""
        with self._store.read() as tx:
            return stored_pairs.as_shown(tx, query_id, doc_id)

    def has_labels(self) -> bool:
        """Whether anybody, a model included, has used the scale. From then on its grades are fixed."""
        with self._store.read() as tx:
            return projects.has_labels(tx)

    def labels_over_time(self) -> pd.DataFrame:
        """time, labels: how many of today's labels had been given by then, at up to 100 moments."""
        with self._labels() as labels:
            return to_pandas(progress.labels_over_time(labels))

    # People

    def team(self) -> pd.DataFrame:
        """judge, role, state, left_out, labels, seconds (per label), last_label_at."""
        with self._labels() as labels:
            return to_pandas(team.members(labels))

    def member(self, name: str) -> Member | None:
        """The person of this name, in any case: name, role, labels. Unlike `team`, it reads nobody else's labels."""
        with self._store.read() as tx:
            return team.member(tx, name)

    def invite(self, name: str, role: str | None = None, url: str | None = None, *, new: bool = False) -> str:
        """A single-use sign-in link. `url` is the app's address, by default the one where it was last served.

        For a name on the team, it signs in as that person; `new=True` refuses such a name. It never demotes a lead.
        """
        return access.invite(self._store, name, role, url, new)

    def set_role(self, name: str, role: str) -> None:
        """`judge`, `lead`, or `viewer`, who sees results and can change nothing. Labels stay and count."""
        judges.set_role(self._store, name, role)

    def sign_out(self, name: str) -> None:
        """Ends the person's sign-ins and unused links."""
        access.sign_out_judge(self._store, name)

    def remove_judge(self, name: str) -> None:
        """Signs the person out and gives them no more pairs. Their labels stay and count."""
        access.sign_out_judge(self._store, name, remove=True)

    def leave_out(self, name: str, left_out: bool = True) -> None:
        """Stops the judge's labels from counting and returns their pairs to the queue. False undoes it."""
        judges.leave_out(self._store, name, left_out)

    # Who judges what

    def assign(self, judge: str, query_ids: QueryIds = (), *, tags: TagValues | None = None) -> Reassigned:
        """These queries, and all that have or later get one of these tags, go only to those they are assigned to.

        `tags` is such as `{"language": "de"}` or `{"language": ["de", "fr"]}`. A new name becomes a judge.
        """
        return assignments.assign(self._store, judge, query_ids, {} if tags is None else tags)

    def unassign(
        self, judge: str, query_ids: QueryIds | None = None, *, tags: TagValues | None = None
    ) -> Reassigned:
        """Takes these assignments back or, with none named, all of the judge's. Their labels stay and count."""
        return assignments.unassign(self._store, judge, query_ids, tags)

    def hand_on(self, judge: str, to: str | None = None) -> Reassigned:
        """Gives the judge's assignments, and the unfinished queries that they keep, `to` another or to the rest."""
        return assignments.hand_on(self._store, judge, to)

    def assignments(self) -> pd.DataFrame:
        """Oldest first: judge, query_id or else tag and value, and how many queries that stands for now."""
        with self._store.read() as tx:
            return to_pandas(assignments.listed(tx))

    def query_judges(self) -> pd.DataFrame:
        """query_id, judge, whether it is `assigned` to them, and whether the judge `keeps` it under `same_judges`."""
        with self._store.read() as tx:
            return to_pandas(assignments.by_query(tx))

    def waiting_work(self) -> pd.DataFrame:
        """judge, query_id, pairs: what cannot be finished without someone who is not judging now.

        A row with no judge counts the pairs for which the query has too few judges.
        """
        with self._store.read() as tx:
            return to_pandas(assignments.named(tx, waiting.work(tx)).select("judge", "query_id", "pairs"))

    # Queries, passages and runs

    def import_data(
        self,
        *,
        queries: Sources = None,
        passages: Sources = None,
        runs: Sources | Mapping[str, Source] = None,
        depth: int | None = None,
        pairs: Sources = None,
        labels: Sources = None,
        gold: Sources = None,
        model_labels: Sources = None,
        judge: str | None = None,
        name: str | None = None,
        replace: bool = False,
        columns: Columns | None = None,
        label_map: Mapping[Any, Any] | None = None,
        all_relevant: bool = False,
        unnamed_judges: bool = False,
        sheet: Sheets = None,
        header_row: HeaderRows = None,
        only_named: bool = False,
        corpus: str | None = None,
        on_change: str = "rejudge",
        series: str | None = None,
        date: Date | None = None,
        dry_run: bool = False,
        progress: Progress | None = None,
    ) -> Imported:
        """Imports everything or nothing, and returns what was added.

        Each source is a path, a data frame, a nested dict or a `File(name, data)`, or a list of them. `runs`
        may also be a folder, or a dict of names and sources. They are pooled to `depth`: 10 at first, then
        the depth last used; 0 only scores them. `columns` names roles, as in `{"passage": "name"}`, and
        `label_map` takes values to grades, as in `{"Exact": 3}`. Under a file's name, either holds for that
        file alone. `all_relevant` is for labels that only list the relevant pairs, and `unnamed_judges` for
        those that have several for a pair but no names. `sheet` and `header_row` say where a table is, for
        all files or as a dict by file.

        A known id with a new text, or chunks that are cut differently, start a new corpus, unless `corpus` names
        one. Such a passage is judged again or, with `on_change="keep"`, keeps its labels.

        The runs join a `series`, if one is named, at the `date`: by default the one in a run's name, or now.
        """
        from annotation.formats.request import ImportRequest, gather

        inputs = gather(
            queries,
            passages,
            pairs,
            runs,
            labels,
            gold,
            model_labels,
            judge=judge,
            name=name,
            all_relevant=all_relevant,
            unnamed_judges=unnamed_judges,
        )
        request = ImportRequest(
            inputs,
            columns,
            label_map,
            only_named,
            corpus=corpus,
            on_change=on_change,
            sheet=sheet,
            header_row=header_row,
            series=series,
            date=date,
        )
        return self.import_request(request, depth=depth, replace=replace, dry_run=dry_run, progress=progress)

    def import_request(
        self,
        request: ImportRequest,
        *,
        depth: int | None = None,
        replace: bool = False,
        dry_run: bool = False,
        progress: Progress | None = None,
        by: str = OWNER,
    ) -> Imported:
        """`import_data` for sources that each have their own name and columns. It is listed as made `by`."""
        from annotation.importing import files, together

        if dry_run:
            return self.preview_import(request, depth=depth, replace=replace, progress=progress).imported
        report = progress or (lambda *_: None)
        change = files.read(self._store, request, depth, replace, by, report)
        return together.save(self._store, change, lambda step: report(step, 1.0))

    def preview_import(
        self,
        request: ImportRequest,
        *,
        depth: int | None = None,
        replace: bool = False,
        progress: Progress | None = None,
    ) -> ImportPreview:
        """What `import_request` would do, with a few pairs as a judge would get them. Changes nothing."""
        from annotation.importing import files, together

        change = files.read(self._store, request, depth, replace, OWNER, progress or (lambda *_: None))
        return together.look(self._store, change)

    def imports(self) -> pd.DataFrame:
        """Oldest first: number, at, by, sources, summary, and undone_at and undone_by if it was undone."""
        from annotation.importing.stored import imports

        with self._store.read() as tx:
            return to_pandas(imports.listed(tx))

    def undo_import(self, number: int, *, by: str = OWNER) -> Undone:
        """Removes what the import added and restores what it replaced, but for what a later one gave too.

        Labels that people gave here stay, with their pairs and texts. No snapshot changes.
        """
        from annotation.importing import undo

        return undo.undo(self._store, number, by)

    def queries(self, query_ids: Sequence[str] | None = None) -> pd.DataFrame:
        """query_id, text and description of these queries, or of all that are not retired."""
        with self._contents() as contents:
            found = texts.queries(contents.tx, query_ids).select("query_id", "text", "description")
            return to_pandas(contents.not_retired(found) if query_ids is None else found)

    def passages(self, doc_ids: Sequence[str] | None = None) -> pd.DataFrame:
        """doc_id, title and text of these passages, or of all that are not retired."""
        with self._contents() as contents:
            found = texts.passages(contents.tx, doc_ids).select("doc_id", "title", "text")
            return to_pandas(contents.not_retired(found) if doc_ids is None else found)

    def address_fields(self) -> list[str]:
        """The fields that hold web addresses, and so could be among `image_fields` or `link_fields`."""
        with self._contents() as contents:
            return list(hosts.address_fields(contents))

    def host_notices(
        self, image_fields: Sequence[str] | None = None, link_fields: Sequence[str] | None = None
    ) -> list[str]:
        """Sentences on the hosts that judges' browsers reach with these fields, or else with the project's."""
        with self._contents() as contents:
            images = contents.settings.image_fields if image_fields is None else image_fields
            links = contents.settings.link_fields if link_fields is None else link_fields
            return hosts.of_project(contents, images, links)

    def corpora(self) -> pd.DataFrame:
        """Oldest first: name, created_at, cut_like (the first corpus of its chunking), passages, runs."""
        with self._contents() as contents:
            return to_pandas(corpus_list.listed(contents))

    def doc_id(self, own_id: str, corpus: str | None = None) -> str:
        """The project's id, which `record` takes, for the passage with this id in a corpus (default: the newest)."""
        with self._contents() as contents:
            return contents.doc_id_of(own_id, corpus)

    def query_texts(self) -> Mapping[str, str | None]:
        with self._contents() as contents:
            return dict(contents.query_texts)

    def query_tags(self) -> Mapping[str, Mapping[str, str]]:
        """For each tag's name, each query's value: the groups that `ScoreReport.by_group` takes."""
        with self._contents() as contents:
            return {name: dict(values) for name, values in contents.query_tags.items()}

    def query_weights(self) -> Mapping[str, float]:
        """By id, for the queries that have one."""
        with self._contents() as contents:
            return dict(contents.query_weights)

    def waiting_for_text(self) -> pd.DataFrame:
        """query_id and doc_id of the pairs that are held out of the queue."""
        with self._contents() as contents:
            return to_pandas(contents.sorted_by_ids(contents.waiting_for_text).select(IDS))

    def runs(self) -> pd.DataFrame:
        """name, depth (0: scored but not pooled), queries, rows, and corpus where the project has several."""
        schema = pl.Schema({"name": pl.String, "depth": pl.Int64, "queries": pl.Int64, "rows": pl.Int64})
        with self._contents() as contents:
            runs = pl.DataFrame([asdict(run) for run in contents.runs], schema)
            names = pl.Series("corpus", [contents.corpus_of(run).name for run in contents.runs], pl.String)
            return to_pandas(runs.with_columns(names) if len(contents.corpora) > 1 else runs)

    # Series

    def pull(
        self,
        series: str,
        search: Search | str | None = None,
        *,
        date: Date | None = None,
        depth: int | None = None,
        fields: Sequence[str] | None = None,
        corpus: str | None = None,
        on_change: str | None = None,
        concurrency: int | None = None,
        timeout: float | None = None,
        dry_run: bool = False,
        progress: Progress | None = None,
        by: str = OWNER,
    ) -> Pulled:
        """Asks every query, and adds the answers to the series as a dated run. A failed pull changes nothing.

        `search(query_text)` gives `[{"doc_id": ..., "text": ...}, ...]`, best first, and may be async. In its
        place goes a retriever's name, by default the series'. Judges see a result's text, its title and the
        keys in `fields`. `depth`, `corpus` and `on_change` are those of `import_data`.

        Up to 8 calls are under way at once, on other threads, and each may take 60 seconds. With
        `concurrency=1` all are made on this thread, for a function that is not thread-safe.
        """
        from annotation.retrievers import pull

        options = pull.PullOptions(date, depth, fields, corpus, on_change, concurrency, timeout, dry_run, by)
        return pull.pull(self._store, series, search, options, progress or (lambda *_: None))

    def retrievers(self) -> dict[str, str]:
        """The kind of each named retriever that this project may ask."""
        from annotation.retrievers import definitions

        return definitions.kinds(self._store.database, self.name)

    def try_retriever(self, name: str, query: str | None = None, /, **settings: object) -> RetrieverTrial:
        """Its results for one query, by default the project's first. It is tried as `settings` would change it."""
        from annotation.retrievers import trial

        return trial.try_out(self._store, name, query, settings)

    def series(self) -> pd.DataFrame:
        """Each series' runs, oldest first: series, run, date, no_results (queries), median_ms, p95_ms, baseline."""
        with self._contents() as contents:
            return to_pandas(run_series.listed(contents.series))

    def current_runs(self) -> list[str]:
        """The names of those that count unless others are named: of a series, the newest two and the baseline."""
        with self._contents() as contents:
            return [run.name for run in contents.current_runs]

    def trend(
        self, series: str, measure: str | None = None, *, last: int | None = None, weighted: bool = True
    ) -> Trend:
        """The score of each run, or of the `last` so many, by today's labels and on the queries that all share."""
        from annotation.metrics.series import trend

        with self._labels() as labels:
            return trend.trend(labels, orders.coverage(labels.settings), series, measure, last, weighted)

    def check(
        self,
        series: str,
        measures: Measures = None,
        *,
        baseline: str | None = None,
        weighted: bool = True,
        snapshot: str | None = None,
        fill_from: str | None = None,
        queue: bool = True,
        remember: bool = True,
    ) -> Check:
        """Whether the newest run is worse than `baseline`: by default `baseline_of(series)`.

        If labels are needed to tell, their pairs go first in the queue, unless no label could count: in a snapshot
        or an archived project. The run before then stays the baseline until a check passes or fails; with
        `remember=False`, this check neither begins nor ends that. `snapshot` and `fill_from` are as in `evaluate`.
        """
        from annotation.importing import pool
        from annotation.metrics.series import check

        with self._labels(snapshot, fill_from) as labels:
            coverage, forecaster = orders.coverage(labels.settings), orders.forecaster(labels)
            found = check.check(labels, coverage, forecaster, series, measures, baseline, weighted)
        if remember and baseline is None and found.baseline:
            baselines.remember(self._store, found.run, found.baseline, found.outcome)
        if not queue or snapshot is not None or found.pairs.is_empty():
            return found
        return replace(found, queued=pool.put_first(self._store, lambda _: found.pairs).pairs)

    def baseline_of(self, series: str) -> str:
        """The run that `check` takes: the pinned one, one that a check has left open, or else the one before."""
        with self._contents() as contents:
            return baselines.usual(contents, series).name

    def pinned_baseline(self, series: str) -> str | None:
        with self._contents() as contents:
            return run.name if (run := baselines.pinned(contents, series)) else None

    def pin_baseline(self, series: str, run: str | None) -> None:
        """From now on `check` compares with this run of the series, and so catches a slow slide. None clears it."""
        baselines.pin(self._store, series, run)

    # Browsing and editing

    def browse_queries(
        self, search: str = "", *, retired: bool | None = None, offset: int = 0, limit: int = 50
    ) -> pd.DataFrame:
        """A page of query_id, text, description, tags (a dict), weight, retired.

        `search` is part of an id, or words that must all be there. `retired` keeps only those that are, or are not.
        """
        from annotation.editing import browsing

        with self._contents() as contents:
            found = browsing.queries(contents, browsing.Browsing(search, retired, offset, limit))
        return to_pandas(found).assign(tags=[json.loads(tags or "{}") for tags in found["tags"]])

    def browse_passages(
        self,
        search: str = "",
        *,
        corpus: str | None = None,
        retired: bool | None = None,
        offset: int = 0,
        limit: int = 50,
    ) -> pd.DataFrame:
        """The same for a corpus, by default the newest: doc_id (its own), title, text, retired."""
        from annotation.editing import browsing

        with self._contents() as contents:
            return to_pandas(
                browsing.passages(contents, corpus, browsing.Browsing(search, retired, offset, limit))
            )

    def query(self, query_id: str) -> Query:
        from annotation.editing import queries

        with self._store.read() as tx:
            return queries.named(tx, query_id)

    def add_query(
        self,
        text: str,
        *,
        query_id: str | None = None,
        description: str | None = None,
        tags: Mapping[str, str] | None = None,
        weight: float | str | None = None,
    ) -> Query:
        """With no id, it gets the one that an import would give it. Later runs bring its pairs."""
        from annotation.editing import queries

        return queries.add(self._store, text, query_id, description, tags, weight)

    def edit_query(
        self,
        query_id: str,
        *,
        text: str | None = None,
        description: str | None = None,
        tags: Mapping[str, str] | None = None,
        weight: float | str | None = None,
        labels_hold: bool | None = None,
        seen: Query | None = None,
        by: str = OWNER,
    ) -> Query:
        """Changes what is given. An empty `description` or `weight` removes it, and `tags` replace all of its tags.

        A new text or description for a query that `has_labels` needs `labels_hold`. If that is False, the labels
        stop counting and the pairs are queued again. With `seen`, the query as you read it, only what differs
        from that is saved, and a `ConflictError` is raised if someone else has changed the same since.
        """
        from annotation.editing import queries

        return queries.edit(self._store, query_id, text, description, tags, weight, labels_hold, seen, by)

    def retire_query(self, query_id: str, *, undo: bool = False) -> Retirement:
        """Takes it out of the queue, the qrels and later pools. `undo` restores it, with its labels."""
        from annotation.editing import retiring

        return retiring.of_query(self._store, query_id, not undo)

    def retire_passage(self, doc_id: str, *, corpus: str | None = None, undo: bool = False) -> Retirement:
        """The same for a passage, in every corpus of the same chunking as `corpus` (by default the newest).

        In a run it keeps its rank, and has no gain.
        """
        from annotation.editing import retiring

        return retiring.of_passage(self._store, doc_id, corpus, not undo)

    # The pool

    def set_depth(self, run: str, depth: int) -> Imported:
        """Pools a run to this depth. Pairs that nobody has judged may leave the pool."""
        from annotation.importing import pool

        return pool.set_depth(self._store, run, depth)

    def remove_run(self, run: str) -> None:
        """Removes a run, and the unjudged pairs that only it had pooled. Labels stay."""
        from annotation.importing import pool

        pool.remove_run(self._store, run)

    def add_pair(self, query_id: str, doc_id: str, *, corpus: str | None = None) -> Imported:
        """Pools a passage that no run found, at the front of the queue."""
        from annotation.importing import pool

        return pool.add_pair(self._store, query_id, doc_id, corpus)

    def add_bm25_run(
        self,
        name: str = "bm25",
        *,
        depth: int | None = None,
        replace: bool = False,
        corpus: str | None = None,
        by: str = OWNER,
    ) -> Imported:
        """Ranks a corpus's passages, by default the newest's, for each query, and pools from that run."""
        from annotation.retrievers import search

        return search.add_bm25_run(self._store, name, depth, replace, by, corpus)

    def search(self, query_id: str, words: str | None = None, limit: int = 10) -> pd.DataFrame:
        """The best passages for `words`, or for the query's text: doc_id, title, text, score, pooled."""
        from annotation.retrievers import search

        with self._contents() as contents:
            return to_pandas(search.search(contents, query_id, words, limit))

    # Judging

    def next_pairs(self, judge: str, count: int = 10) -> list[Pair]:
        """Reserves up to `count` pairs for the judge, counting those they still hold. Empty when none is left."""
        return queue.next_pairs(self._store, judge, count)

    def release(self, judge: str) -> None:
        """Gives the judge's reserved pairs back, without waiting for the reservations to run out."""
        queue.release(self._store, judge)

    def record(
        self,
        judge: str,
        query_id: str,
        doc_id: str,
        label: int | str,
        *,
        note: str | None = None,
        seconds: float | None = None,
        id: str | None = None,
        evidence: str | Iterable[str] | None = None,
        wording: int | None = None,
    ) -> None:
        """Stores a label, or corrects the judge's earlier one. It is on disk when this returns.

        A new name becomes a judge. A call that is repeated with the same `id` is stored once.
        `evidence` quotes the words of the passage that answer the query. If the query has been reworded, the
        label is for the pair's `wording`, by default the one that `next_pairs` last gave this judge.
        """
        spent_ms = None if seconds is None else round(seconds * 1000)
        sent = with_quotes(
            self._store,
            SentJudgment(query_id, doc_id, "label", label, note, spent_ms, wording=wording),
            evidence,
        )
        judgments.record(self._store, judge, sent if id is None else replace(sent, uid=str(id)))

    def skip(self, judge: str, query_id: str, doc_id: str) -> None:
        """Puts the pair off. Others may take it; if none does, it comes back when all else is done."""
        judgments.record(self._store, judge, SentJudgment(query_id, doc_id, "skip"))

    def cannot_judge(self, judge: str, query_id: str, doc_id: str, reason: str | None = None) -> None:
        """A judgment without a label, which sends the pair to review."""
        judgments.record(self._store, judge, SentJudgment(query_id, doc_id, "cannot", note=reason))

    def undo(self, judge: str, query_id: str, doc_id: str) -> None:
        """Withdraws the judgment and reserves the pair for its judge again."""
        judgments.record(self._store, judge, SentJudgment(query_id, doc_id, "undo"))

    def desk(self, kind: str, name: str, uid: str = "") -> Desk:
        """The server's side of this person's desk in the browser. `kind` is `judge` or `review`."""
        return DESKS[kind](self._store, name, uid)

    # Labels and review

    def judgments(self) -> pd.DataFrame:
        """Each judge's current labels: query_id, doc_id, judge, label."""
        with self._labels() as labels:
            given = labels.judgments.filter(has_label).select("pair_pk", "judge_pk", "label")
            named = labels.judges.join(given, "judge_pk", maintain_order="left")
            return to_pandas(labels.contents.sorted_by_ids(named).select(*IDS, "judge", "label"))

    def qrels(self, corpus: str | None = None) -> pd.DataFrame:
        """The consensus and the carried labels of a corpus, by default the newest: query_id, doc_id, relevance."""
        with self._labels() as labels:
            chosen = labels.contents.corpus(corpus)
            return to_pandas(
                labels.contents.sorted_in(chosen, labels.qrels_in(chosen)).select(*IDS, "relevance")
            )

    def carried(self) -> pd.DataFrame:
        """The labels that nobody was asked for: query_id, doc_id, relevance, rule, carried_from (a doc_id)."""
        with self._labels() as labels:
            found = labels.carried.select("pair_pk", "relevance").join(
                carrying.carried_from(labels), "pair_pk"
            )
            return to_pandas(labels.contents.sorted_by_ids(found).drop("pair_pk"))

    def carrying_checks(self) -> list[CarryingCheck]:
        """For each corpus with carried labels, how often judges have matched them, and whether carrying has stopped."""
        with self._labels() as labels:
            return carrying.report(labels)

    def alpha(self, level: str | None = None) -> Reliability:
        """The report's first figures alone: alpha, interval, raw_agreement, pairs, queries and note."""
        from annotation.agreement import of_project

        with self._labels() as labels:
            return of_project.alpha(labels, level)

    def agreement(self, level: str | None = None, *, score_runs: bool = True) -> AgreementReport:
        """The report on the judges' independent labels, at the scale's level unless told otherwise.

        `score_runs=False` leaves out the slowest part: how far the runs' scores depend on who judged.
        """
        from annotation.agreement import of_project

        with self._labels() as labels:
            return of_project.report(labels, level, score_runs=score_runs)

    def to_review(self) -> pd.DataFrame:
        """Disputed and can't-judge pairs, those that most affect the scores first.

        query_id, doc_id, reason, lowest, highest, effect.
        """
        from annotation.agreement.review_order import review_order

        with self._labels() as labels:
            return to_pandas(review_order(labels).drop("pair_pk"), "lowest", "highest")

    def decide(
        self,
        query_id: str,
        doc_id: str,
        label: int | str,
        *,
        gold: bool = False,
        note: str | None = None,
        by: str = OWNER,
        seen: str | None = None,
        evidence: str | Iterable[str] | None = None,
        wording: int | None = None,
    ) -> None:
        """Sets the pair's relevance and keeps the judges' labels. A gold pair is also used to check judges.

        `seen` is the `id` of the `decision` that you mean to replace, or "" if there was none. If another
        stands by now, nothing changes and `UnseenAnswerError` says which. Without `seen`, any is replaced.
        `evidence` is as in `record`, and takes the place of the judges'. `wording` is by default today's.
        """
        sent = SentJudgment(
            query_id, doc_id, "gold" if gold else "review", label, note, seen=seen, wording=wording
        )
        decisions.record(self._store, by, with_quotes(self._store, sent, evidence))

    def exclude(
        self, query_id: str, doc_id: str, *, note: str | None = None, by: str = OWNER, seen: str | None = None
    ) -> None:
        """Decides that the pair cannot be judged, which keeps it out of the qrels. `seen` is as in `decide`."""
        decisions.record(self._store, by, SentJudgment(query_id, doc_id, "cannot", note=note, seen=seen))

    def undo_decision(self, query_id: str, doc_id: str, *, by: str = OWNER, seen: str | None = None) -> None:
        """Leaves the pair to its judges' labels again. `seen` is as in `decide`."""
        decisions.record(self._store, by, SentJudgment(query_id, doc_id, "undo", seen=seen))

    def decision(self, query_id: str, doc_id: str) -> Standing | None:
        """The one that stands on this pair: id, judge, kind, label, note, evidence."""
        with self._store.read() as tx:
            return decisions.current(tx, query_id, doc_id)

    def kept_aside(self) -> pd.DataFrame:
        """Judgments that came after the project was archived, or for pairs with no record of being handed out.

        id, query_id, doc_id, at, judge, kind, label, note, reason, evidence. They do not count.
        """
        with self._store.read() as tx:
            return to_pandas(aside.listed(tx), "label")

    def accept_aside(self, ids: Sequence[str] | None = None) -> int:
        """Lets the judgments that were kept aside count, all or these, even while archived. Returns how many."""
        return aside.accept(self._store, ids)

    def discard_aside(self, ids: Sequence[str] | None = None) -> int:
        """Deletes the judgments that were kept aside, all or these. Returns how many."""
        return aside.discard(self._store, ids)

    def decisions(self) -> pd.DataFrame:
        """The current decisions, newest first: query_id, doc_id, judge, kind, label, note, evidence."""
        with self._labels() as labels:
            newest = labels.contents.with_ids(
                labels.decisions.sort("made_at", "decision_pk", descending=True)
            )
            return to_pandas(newest.select(*IDS, "judge", "kind", "label", "note", quote_texts()), "label")

    def trace(
        self, query_id: str | None = None, doc_id: str | None = None, *, snapshot: str | None = None
    ) -> pd.DataFrame:
        """Every judgment and decision on a pair, a query or the whole project; now, or up to a snapshot.

        query_id, doc_id, relevance, at, judge, kind, label, status, note, evidence (a list of quotes).
        """
        with self._labels() as labels:
            return to_pandas(trace.trace(labels, query_id, doc_id, snapshot), "relevance", "label")

    def traceable(self) -> pd.DataFrame:
        """query_id and doc_id of the pairs that have a trace."""
        with self._labels() as labels:
            return to_pandas(trace.traceable(labels))

    def take_snapshot(self, name: str, *, corpus: str | None = None) -> snapshots.Snapshot:
        """Keeps the qrels as they are now. `export(snapshot=name)` gives the same bytes ever after."""
        return snapshots.take(self._store, name, corpus)

    def snapshots(self) -> list[snapshots.Snapshot]:
        with self._store.read() as tx:
            return snapshots.listed(tx)

    # Scores

    def evaluate(
        self,
        measures: Measures = None,
        *,
        runs: Sequence[str] | None = None,
        relevant_from: int | None = None,
        by: str | None = None,
        weighted: bool = True,
        snapshot: str | None = None,
        fill_from: str | None = None,
    ) -> report.ScoreReport:
        """Scores these runs by the consensus: by default all but a series' past ones. Unjudged queries are left out.

        `snapshot` takes the labels from that. `fill_from` names a model whose labels count where people gave none.
        """
        with self._labels(snapshot, fill_from) as labels:
            coverage = orders.coverage(labels.settings)
            return scoring.evaluate(labels, coverage, measures, runs, relevant_from, weighted).by(by)

    def compare(
        self,
        measures: Measures = None,
        *,
        runs: Sequence[str] | None = None,
        baseline: str | None = None,
        relevant_from: int | None = None,
        by: str | None = None,
        weighted: bool = True,
        snapshot: str | None = None,
        fill_from: str | None = None,
    ) -> comparison.Comparison:
        """These runs, or all, against the baseline, which is the first unless named.

        Across chunkings, the first of the default measures is `Answers`, which gives each run as much text.
        Otherwise, under the order `estimate`, it is the nDCG of the verdict.
        `snapshot` and `fill_from` are as in `evaluate`.
        """
        with self._labels(snapshot, fill_from) as labels:
            coverage, forecaster = orders.coverage(labels.settings), orders.forecaster(labels)
            return scoring.compare(
                labels, coverage, measures, runs, baseline, relevant_from, forecaster, weighted
            ).by(by)

    def standings(
        self, measure: str | None = None, *, runs: Sequence[str] | None = None, weighted: bool = True
    ) -> Standings:
        """Which run is ahead, and its verdict against each of the others. The default is the `fitting_measure`."""
        with self._labels() as labels:
            coverage, forecaster = orders.coverage(labels.settings), orders.forecaster(labels)
            return scoring.standings(labels, coverage, measure, runs, forecaster, weighted)

    def fitting_measure(self, *runs: str) -> str:
        """The name of the measure that fits these runs, or all, and their labels."""
        with self._labels() as labels:
            return scoring.default_measure(labels, orders.coverage(labels.settings), runs)

    def cut_alike(self, *runs: str) -> bool:
        """Whether these runs, or all, are of one chunking, and so can be compared on every measure."""
        with self._contents() as contents:
            return scoring.cut_alike(contents, runs)

    def runs_by_chunking(self) -> list[tuple[str, ...]]:
        """The current runs, in the groups that are `cut_alike`. The newest chunking comes first."""
        with self._contents() as contents:
            return scoring.runs_by_chunking(contents)

    def results(
        self, run: str, query_id: str, depth: int = TOP, *, against: str | None = None
    ) -> pd.DataFrame:
        """A run's list for one query: `rank`, `doc_id`, `relevance` (missing if unjudged), `title`, `text`.

        `against` another run, it adds each result's `other_rank` there, and whether its `text_changed`.
        """
        with self._labels() as labels:
            found = results.top(labels, run, query_id, depth, against)
            return to_pandas(found, *(["other_rank"] if against is not None else []))

    def first_relevant(self, run: str, query_id: str) -> pd.DataFrame:
        """The row of `results` with the run's first relevant passage, however deep it is.

        If the run has none, the row has no `rank` and holds the best passage that it missed, if one is known.
        """
        with self._labels() as labels:
            return to_pandas(results.first_relevant(labels, run, query_id), "rank")

    def queue_unjudged(self, measures: Measures = None, *, runs: Sequence[str] | None = None) -> Queued:
        """Puts first in the queue the unjudged top pairs that could change these measures."""
        from annotation.importing import pool

        return pool.put_first(
            self._store,
            lambda labels: to_judge.unjudged(labels, orders.coverage(labels.settings), measures, runs),
        )

    def judge_deeper(self, *, runs: Sequence[str] | None = None, dry_run: bool = False) -> Queued:
        """Queues a run's next ten passages for each of its misses whose cause is unknown."""
        from annotation.importing import pool

        return pool.put_first(
            self._store,
            lambda labels: to_judge.deeper(labels, orders.coverage(labels.settings), runs),
            dry_run,
        )

    def queue_query(
        self, query_id: str, *, runs: Sequence[str] | None = None, dry_run: bool = False
    ) -> Queued:
        """Puts first in the queue each run's best ten results for this query that still need a judge."""
        from annotation.importing import pool

        return pool.put_first(self._store, lambda labels: to_judge.of_query(labels, query_id, runs), dry_run)

    def estimate(self, measure: str | None = None, *, model: str | bool = True) -> Estimate:
        """Each run's score, each difference and the verdict, from the labels so far. Works under any order.

        The measure is by default MRR@k under `first-hit`, and otherwise nDCG@k. `model` names a model whose labels
        serve as hints. True is the one with the most labels; False leaves out every model, a cross-encoder too.
        """
        from annotation.estimation import of_project

        with self._labels() as labels:
            return of_project.estimate(labels, orders.coverage(labels.settings), measure, model).copy()

    def estimate_history(self, measure: str | None = None, *, model: str | bool = True) -> list[Estimate]:
        """The estimates that have intervals: at ever longer steps through the labels so far, and now."""
        from annotation.estimation import of_project

        with self._labels() as labels:
            found = of_project.history(labels, orders.coverage(labels.settings), measure, model)
            return [estimate.copy() for estimate in found]

    # Models

    def prompt(self) -> str:
        """The instructions that a model would be given now."""
        from annotation.assistant.stored import prompts

        with self._store.read() as tx:
            return prompts.current(tx).instructions

    def prompt_template(self) -> str:
        """The part of them that can be edited, with `{scale}` and `{guidelines}` not yet filled in."""
        from annotation.assistant.stored import prompts

        with self._store.read() as tx:
            return prompts.template(tx)

    def set_prompt_template(self, template: str | None, *, seen: str | None = None) -> None:
        """None goes back to the default. Labels made under earlier prompts are kept, apart.

        With `seen`, the template as you read it, a `ConflictError` is raised if someone else has changed it since.
        """
        from annotation.assistant.stored import prompts

        prompts.edit(self._store, template, seen)

    def plan_assist(
        self, model: str, endpoint: str | None = None, *, limit: int | None = None, judged_only: bool = False
    ) -> Plan:
        """The pooled pairs that this model has yet to label under the current prompt. Sends nothing.

        `judged_only` takes the pairs that people have labelled, to measure a model before paying for the rest.
        """
        from annotation.assistant import plans

        with self._labels() as labels:
            return plans.plan(labels, model, endpoint, limit, judged_only)

    def plan_resume(self) -> Plan:
        """The last job's pairs that were not sent or that failed, with that job's limits. Sends nothing."""
        from annotation.assistant import plans
        from annotation.assistant.stored import jobs

        with self._labels() as labels:
            return plans.rest(labels, jobs.last(labels.tx))

    def assist(
        self, plan: Plan, limits: Limits | None = None, progress: Callable[[Job], object] | None = None
    ) -> Job:
        """Sends the plan's pairs and waits. Ctrl-C stops the job, once the replies under way are stored."""
        from annotation.assistant import runner

        return runner.run(self._store, plan, limits, progress)

    def start_assist(self, plan: Plan, limits: Limits | None = None) -> None:
        """Like `assist`, but returns at once. The job runs for as long as this process does."""
        from annotation.assistant import runner

        runner.start(self._store, plan, limits)

    def stop_assist(self) -> None:
        """Stops the running job, which may label or score, whichever process runs it."""
        from annotation.assistant.stored import jobs

        jobs.stop(self._store)

    def assist_job(self) -> Job | None:
        """The job that is labelling, or else the last one that did."""
        from annotation.assistant.stored import jobs

        with self._store.read() as tx:
            return jobs.last(tx)

    def assist_failures(self, limit: int | None = None) -> pd.DataFrame:
        """query_id, doc_id, kind, detail: the pairs on which the last job's model has failed, newest first."""
        from annotation.assistant.stored import jobs

        with self._contents() as contents:
            return to_pandas(
                contents.with_ids(contents.not_retired(jobs.failures(contents.tx, limit))).drop("pair_pk")
            )

    def models(self) -> list[models.Model]:
        """Each model and prompt version that has labels. The first has the most, and is the default."""
        with self._labels() as labels:
            return list(models.listed(labels))

    def model_names(self) -> list[str]:
        return [model.title for model in self.models()]

    def model_labels(self, model: str | None = None) -> pd.DataFrame:
        """query_id, doc_id, label, reason, model, prompt_version."""
        with self._labels() as labels:
            return to_pandas(models.in_full(labels, models.named(labels, model)))

    def model_report(self, model: str | None = None) -> ModelReport:
        """Whether this model's labels can stand in for people's in this project."""
        from annotation.assistant import of_project

        with self._labels() as labels:
            return of_project.report(labels, models.named(labels, model))

    def remove_model(self, model: str) -> None:
        """Deletes the labels of the model with exactly this title."""
        from annotation.assistant.stored import jobs

        jobs.remove_model(self._store, model)

    # Hints

    def plan_scoring(self, model: str | os.PathLike[str] | None = None) -> ScoringPlan:
        """How many pooled pairs this cross-encoder has yet to score. Downloads and loads nothing."""
        from annotation.assistant.scoring import plans

        with self._labels() as labels:
            return plans.plan(labels, model)

    def score_pool(
        self,
        model: str | os.PathLike[str] | None = None,
        *,
        threads: int | None = None,
        progress: Callable[[ScoringJob], object] | None = None,
    ) -> ScoringJob | None:
        """Has a local cross-encoder score those pairs, the runs' top first, and waits. None if there are none.

        `model` is a folder, or a name on Hugging Face, which is downloaded on first use. If it cannot be loaded,
        the job's `state` is `failed` and its `problem` says why. Ctrl-C and `stop_assist` stop the job.
        """
        from annotation.assistant.scoring import runner

        return runner.run(self._store, model, threads, progress)

    def start_scoring(
        self, model: str | os.PathLike[str] | None = None, *, threads: int | None = None
    ) -> None:
        """Like `score_pool`, but returns at once. The job runs for as long as this process does."""
        from annotation.assistant.scoring import runner

        runner.start(self._store, model, threads)

    def scoring_job(self) -> ScoringJob | None:
        """The job that is scoring, or else the last one that did."""
        from annotation.assistant.stored import jobs

        with self._store.read() as tx:
            return jobs.last_scoring(tx)

    def import_scores(
        self, name: str, scores: Source, *, corpus: str | None = None, columns: Columns | None = None
    ) -> ImportedScores:
        """Stores a model's scores as hints under this name: a run file, or a table with query_id, doc_id and score.

        They replace that name's earlier scores for the same pairs. Rows for pairs that the project lacks are left
        out. The ids are those of a `corpus`, by default the newest.
        """
        from annotation.assistant.scoring import imported

        return imported.import_scores(self._store, name, scores, corpus, columns)

    def scorers(self) -> list[hints.Scorer]:
        """Each `name` that has hints, and how many pairs it has `scored`. The first has the most."""
        with self._labels() as labels:
            return list(hints.scorers(labels))

    def hints(self, scorer: str | None = None) -> pd.DataFrame:
        """query_id, doc_id, score: those of this scorer, by default the first."""
        with self._labels() as labels:
            scores = hints.scores_of(labels, hints.named(labels, scorer))
            return to_pandas(labels.contents.sorted_by_ids(scores).drop("pair_pk"))

    def remove_scorer(self, scorer: str) -> None:
        """Deletes its scores."""
        from annotation.assistant.stored import jobs

        jobs.remove_scorer(self._store, scorer)

    # Reports and papers

    def report(
        self,
        to: str | os.PathLike[str] | IO[bytes] | None = None,
        measures: Measures = None,
        *,
        series: str | None = None,
        baseline: str | None = None,
        by: str | Sequence[str] | None = None,
        last: int | None = None,
        name_judges: bool = False,
    ) -> ProjectReport:
        """The verdicts, trends, segments, wins and losses, and how far the labels can be trusted.

        It is written as one HTML file `to` a path or a binary stream, if one is given. `series` limits it to that
        one, `last` a trend to so many runs, and `by` names the tags of its segments.
        """
        from annotation.publishing.report import project_report
        from annotation.publishing.sections import ReportRequest

        tags = [by] if isinstance(by, str) else by or ()
        with self._labels() as labels:
            found = project_report(labels, ReportRequest(measures, series, baseline, tags, last, name_judges))
        if to is not None:
            found.write(to)
        return found

    def paper(
        self,
        measures: Measures = None,
        *,
        runs: Sequence[str] | None = None,
        baseline: str | None = None,
        relevant_from: int | None = None,
        weighted: bool = True,
        digits: int | None = None,
    ) -> Paper:
        """A `table` of runs by measures, marked with the verdicts of `compare`, and a paragraph on `methods`.

        Its scores have so many `digits` after the point, or else those that their intervals support.
        """
        from annotation.publishing.paper import paper

        with self._labels() as labels:
            return paper(labels, measures, runs, baseline, relevant_from, weighted, digits)

    # Exports

    def export(
        self, to: str | os.PathLike[str] | IO[bytes], format: str = "trec", **options: Unpack[ExportOptions]
    ) -> ExportSummary:
        """Writes to a path or a binary stream, and says what the export holds and leaves out.

        `options` are `corpus`, `snapshot`, `fill_from` (a model), `index` and `negatives_up_to`.
        """
        from annotation import exports

        return exports.export(self._store, exports.ExportRequest(format, **options), to)

    def describe_export(self, format: str = "trec", **options: Unpack[ExportOptions]) -> ExportSummary:
        """What `export` would say or refuse, without writing anything."""
        from annotation import exports

        return exports.describe(self._store, exports.ExportRequest(format, **options))
