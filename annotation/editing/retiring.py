"""Retires a query or a passage, and restores it. Only a flag changes, so a restored one is exactly as it was."""

from dataclasses import dataclass

import polars as pl

from annotation.corpus.contents import Contents
from annotation.editing.stored import queries
from annotation.editing.stored import retiring as stored
from annotation.errors import NotFoundError
from annotation.judging.stored import asking
from annotation.store.tables import PassageRow, QueryRow
from annotation.store.transactions import ProjectStore
from annotation.wording import storable


@dataclass(frozen=True)
class Retirement:
    """What retiring or restoring did."""

    kind: str
    """`query` or `passage`."""
    id: str
    retired: bool
    texts: int
    """How many changed: 0 if it was so already, and more than 1 for an id that has had several texts."""

    def sentence(self) -> str:
        named = f'{self.kind} "{self.id}"' + (
            f", in all {self.texts:,} of its texts" if self.texts > 1 else ""
        )
        if not self.texts:
            return f"Nothing changed: {named} is {'retired already' if self.retired else 'not retired'}."
        if self.retired:
            return f"Retired {named}. It leaves the queue and the scores, and its labels are kept."
        return f"Restored {named}, with its labels."


def of_query(store: ProjectStore, query_id: str, retired: bool) -> Retirement:
    with store.change() as tx:
        tx.settings.require_open()
        row = queries.get(tx, query_id)
        if changed := stored.mark(tx, QueryRow, [row.pk], retired):
            stored.recount(tx, query_pk=row.pk)
    asking.plan(store)
    return Retirement("query", row.query_id, retired, changed)


def of_passage(store: ProjectStore, doc_id: str, corpus: str | None, retired: bool) -> Retirement:
    doc_id = storable(str(doc_id))
    with store.read() as tx:
        revision, pks = tx.revision, _texts_of(Contents.of(tx), doc_id, corpus)
    with store.change() as tx:
        tx.settings.require_open()
        is_current = tx.revision == revision  # An import may have given the id another text.
        changed = stored.mark(tx, PassageRow, pks, retired) if is_current else 0
        if changed:
            stored.recount(tx, passage_pks=pks)
    asking.plan(store)
    return (
        Retirement("passage", doc_id, retired, changed)
        if is_current
        else of_passage(store, doc_id, corpus, retired)
    )


def _texts_of(contents: Contents, doc_id: str, corpus: str | None) -> list[int]:
    """The passages that have had this id in the corpora that are cut as this one is."""
    chunking = contents.corpus(corpus).chunking
    alike = [each for each in contents.corpora if each.chunking == chunking]
    found = pl.concat(contents.members(each).filter(own_id=doc_id) for each in alike)["passage_pk"]
    if found.is_empty() and "@" in doc_id:  # The desk and the trace call a later text by such an id.
        found = contents.passages.filter(doc_id=doc_id)["passage_pk"]
    if found.is_empty():
        place = (
            f'the corpus "{contents.corpus(corpus).name}"' if len(contents.corpora) > 1 else "this project"
        )
        raise NotFoundError(f'There is no passage "{doc_id}" in {place}.')
    return found.unique().to_list()
