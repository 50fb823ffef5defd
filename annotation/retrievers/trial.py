"""One query to a named retriever, to see what a pull would get. Nothing is stored."""

from collections.abc import Mapping
from dataclasses import dataclass

from annotation import clock
from annotation.advice import Advice
from annotation.corpus.contents import Contents
from annotation.errors import InputError
from annotation.retrievers import definitions
from annotation.retrievers.asking import Asking, Pace
from annotation.retrievers.hits import Hit
from annotation.retrievers.kinds.base import Context
from annotation.retrievers.pull import queries_to_ask
from annotation.store.transactions import ProjectStore
from annotation.wording import counted, quoted


@dataclass(frozen=True)
class RetrieverTrial:
    query: str
    hits: tuple[Hit, ...]
    """Each has doc_id, text, title and others."""
    milliseconds: float
    notes: tuple[str, ...]

    def sentence(self) -> str:
        return (
            f"{counted(len(self.hits), 'result')} for {quoted([self.query])}, in {self.milliseconds:,.0f} ms."
        )


def try_out(
    store: ProjectStore, name: str, query: str | None, changes: Mapping[str, object]
) -> RetrieverTrial:
    """With no query, the project's first."""
    with store.read() as tx:
        retriever = (
            definitions.drafted(store.database, name, changes)
            if changes
            else definitions.named(store.database, name, tx.settings.name)
        )
        depth, query = tx.settings.depth, query or next(iter(queries_to_ask(Contents.of(tx)).values()), None)
    if query is None:
        raise InputError("The project has no query to try.", advice=[Advice(query="TEXT")])
    pace = Pace(retriever.concurrency, retriever.timeout)
    with retriever.opened(Context(definitions.file_of(store.database).parent, depth, pace, store)) as search:
        hits, seconds = Asking({query: query}, pace, lambda *_: None).ask(search)[query]
    keys = list(dict.fromkeys(key for hit in hits for key in hit.others))
    hidden, notes = [key for key in keys if key not in retriever.fields], []
    if hits and not any(hit.text or hit.title for hit in hits):
        notes.append("The results have no text, so judges get the project's passages with the same ids.")
    if hidden:
        notes.append(f"These fields are stored, but not shown to judges: {quoted(hidden)}.")
    return RetrieverTrial(query, tuple(hits), seconds * clock.SECOND, tuple(notes))
