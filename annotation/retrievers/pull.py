"""A pull: ask a retriever every query, and add its answers to a series as one import."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from annotation import clock
from annotation.advice import Advice
from annotation.corpus.contents import Contents
from annotation.corpus.runs import Latency
from annotation.errors import InputError
from annotation.formats.request import Date, Progress
from annotation.importing import plan, preview
from annotation.importing.corpus_choice import CorpusRequest
from annotation.importing.plan import Change, Origin
from annotation.importing.runs import check_depth
from annotation.importing.series import SeriesRequest
from annotation.importing.summary import Imported
from annotation.retrievers import definitions
from annotation.retrievers.asking import Asking, Pace
from annotation.retrievers.bundling import bundle_of
from annotation.retrievers.calling import Search
from annotation.retrievers.kinds.base import Context, Retriever
from annotation.settings import clean_name
from annotation.store.transactions import ProjectStore
from annotation.wording import counted

_FOUND_NOTHING = (
    "The retriever found nothing for any query. Check that it works. If this was an outage, undo this import."
)


@dataclass(frozen=True, kw_only=True)
class Pulled(Imported):
    """What a pull added, or would."""

    run: str
    series: str
    asked: int
    no_results: int
    """Both count queries."""
    median_ms: float
    p95_ms: float

    def sentence(self, dry_run: bool = False) -> str:
        empty = f", and {self.no_results:,} had no results" if self.no_results else ""
        return (
            f'Asked {counted(self.asked, "query")} for the run "{self.run}"{empty}. The median answer took '
            f"{self.median_ms:,.0f} ms (95th percentile: {self.p95_ms:,.0f} ms). {super().sentence(dry_run)}"
        )


@dataclass(frozen=True)
class PullOptions:
    """None leaves an option as the named retriever has it, or at its default."""

    date: Date | None
    depth: int | None
    fields: Sequence[str] | None
    corpus: str | None
    on_change: str | None
    concurrency: int | None
    timeout: float | None
    dry_run: bool
    by: str


def pull(
    store: ProjectStore, series: str, search: Search | str | None, options: PullOptions, progress: Progress
) -> Pulled:
    # All that can be refused is, before the retriever is asked.
    request = SeriesRequest.of(series, options.date, is_pull=True)
    check_depth(options.depth)
    with store.read() as tx:
        tx.settings.require_open()
        settings, queries = tx.settings, queries_to_ask(Contents.of(tx))
    if not queries:
        raise InputError(
            "A pull needs queries with their text. Import them first.",
            advice=[Advice("import", queries="FILE")],
        )
    if callable(search):
        source, usual = "a Python function", Retriever()
    else:
        source = _name(request.name if search is None else search)
        usual = definitions.named(store.database, source, settings.name)
    pace = Pace(
        usual.concurrency if options.concurrency is None else options.concurrency,
        usual.timeout if options.timeout is None else options.timeout,
    )
    corpus = CorpusRequest(options.corpus, options.on_change or usual.on_change)
    origin = Origin(clean_name(options.by, "person"), f"{source} (pull)")
    fields = usual.fields if options.fields is None else options.fields
    context = Context(
        definitions.file_of(store.database).parent, options.depth or settings.depth, pace, store
    )

    asking = Asking(queries, pace, progress)
    if callable(search):
        answers = asking.ask(search)
    else:
        with usual.opened(context) as function:
            answers = asking.ask(function)

    milliseconds = np.array([answer.seconds for answer in answers.values()]) * clock.SECOND
    latency = Latency(*np.percentile(milliseconds, [50, 95]).round(2).tolist())
    hits = {query_id: answer.hits for query_id, answer in answers.items()}
    with store.read() as tx:
        bundle = bundle_of(Contents.of(tx), hits, [fields] if isinstance(fields, str) else fields)
    change = Change(
        bundle, options.depth, corpus=corpus, origin=origin, series=replace(request, latency=latency)
    )
    if options.dry_run:
        imported = preview.preview(store, change).imported
    else:
        imported = plan.save(store, change, lambda step: progress(step, 1.0))
    notes = imported.notes if any(hits.values()) else (_FOUND_NOTHING,)
    return Pulled(
        **vars(replace(imported, notes=(*asking.notes(), *notes))),
        run=imported.run_names[0],
        series=request.name,
        asked=len(hits),
        no_results=sum(not each for each in hits.values()),
        median_ms=latency.median,
        p95_ms=latency.p95,
    )


def _name(search: object) -> str:
    if not isinstance(search, str):
        raise InputError(f"search must be a function or a retriever's name, not a {type(search).__name__}.")
    return search


def queries_to_ask(contents: Contents) -> dict[str, str]:
    """The text of each that has one and is not retired, oldest first."""
    queries, texts = contents.not_retired(contents.queries).filter("has_text"), contents.query_texts
    return {query_id: texts[query_id] or "" for query_id in queries.sort("query_pk")["query_id"]}
