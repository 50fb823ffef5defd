"""Bringing data into a project, and changing what is pooled."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from annotation.formats.roles import Columns
from annotation.formats.sources import Source
from annotation.workflow import pool, progress, runs
from annotation.workflow.importing import Imported
from annotation.workspace.base import ProjectBase, frame

if TYPE_CHECKING:
    import pandas as pd

    from annotation.formats.request import Progress, Request

    Sources = Source | Iterable[Source] | None


class Importing(ProjectBase):
    def import_data(
        self,
        *,
        queries: "Sources" = None,
        passages: "Sources" = None,
        runs: "Sources | Mapping[str, Source]" = None,
        depth: int | None = None,
        pairs: "Sources" = None,
        labels: "Sources" = None,
        gold: "Sources" = None,
        model_labels: "Sources" = None,
        judge: str | None = None,
        name: str | None = None,
        replace: bool = False,
        columns: Columns | None = None,
        label_map: Mapping[Any, Any] | None = None,
        only_named: bool = False,
        dry_run: bool = False,
        progress: "Progress | None" = None,
    ) -> Imported:
        """Imports everything or nothing, and returns what was added.

        Each source is a path, a data frame, a nested dict or a `File(name, data)`, or a list of them. `runs`
        may also be a folder, or a dict of names and sources. They are pooled to `depth`: 10 at first, then
        the depth last used; 0 only scores them. `columns` names roles, as in `{"passage": "name"}`, and
        `label_map` takes values to grades, as in `{"Exact": 3}`.
        """
        from annotation.formats.request import Request, gather

        sources = queries, passages, pairs, runs, labels, gold, model_labels
        request = Request(gather(*sources, judge=judge, name=name), columns, label_map, only_named)
        return self.import_request(request, depth=depth, replace=replace, dry_run=dry_run, progress=progress)

    def import_request(
        self,
        request: "Request",
        *,
        depth: int | None = None,
        replace: bool = False,
        dry_run: bool = False,
        progress: "Progress | None" = None,
    ) -> Imported:
        """`import_data` for sources that each have their own name and columns."""
        from annotation.workflow.importing import files

        return files.bring(self.scope, request, depth, replace, dry_run, progress or (lambda *_: None))

    def runs(self) -> "pd.DataFrame":
        """name, depth (0: scored but not pooled), queries, rows."""
        names = ["name", "depth", "queries", "rows"]
        with self.scope.read() as tx:
            listed = runs.listed(tx)
        return frame(pa.table({name: [getattr(run, name) for run in listed] for name in names}))

    def set_depth(self, run: str, depth: int) -> Imported:
        """Pools a run to this depth. Pairs that nobody has judged may leave the pool."""
        return pool.set_depth(self.scope, run, depth)

    def remove_run(self, run: str) -> None:
        """Removes a run, and the unjudged pairs that only it had pooled. Labels stay."""
        pool.remove_run(self.scope, run)

    def waiting_for_text(self) -> "pd.DataFrame":
        """query_id and doc_id of the pairs that are held out of the queue."""
        with self.scope.read() as tx:
            return frame(progress.waiting(tx))

    def add_bm25_run(
        self, name: str = "bm25", *, depth: int | None = None, replace: bool = False
    ) -> Imported:
        """Ranks the project's passages for each of its queries, and pools from that run."""
        from annotation.workflow import searching

        return searching.add_bm25_run(self.scope, name, depth, replace)

    def search(self, query_id: str, words: str | None = None, limit: int = 10) -> "pd.DataFrame":
        """The best passages for `words`, or for the query's text: doc_id, title, text, score, pooled."""
        from annotation.workflow import searching

        return frame(searching.search(self.scope, query_id, words, limit))

    def add_pair(self, query_id: str, doc_id: str) -> Imported:
        """Pools a passage that no run found, at the front of the queue."""
        from annotation.workflow import searching

        return searching.add_pair(self.scope, query_id, doc_id)
