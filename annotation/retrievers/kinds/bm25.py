"""The built-in keyword search over the project's newest corpus."""

from collections.abc import Iterator
from contextlib import contextmanager

from annotation.corpus.contents import Contents
from annotation.retrievers import search
from annotation.retrievers.calling import Search
from annotation.retrievers.hits import Hit
from annotation.retrievers.kinds.base import Context, Retriever


class Bm25(Retriever):
    concurrency: int = 1

    @contextmanager
    def opened(self, context: Context) -> Iterator[Search]:
        with context.store.read() as tx:
            contents = Contents.of(tx)
            index = search.index_of(contents, contents.corpus())
        size = self.size or max(search.RUN_LENGTH, context.depth)

        def hits(query: str) -> list[Hit]:
            return [Hit(doc_id) for doc_id in index.search(query, size)["doc_id"]]

        yield hits
