"""What an import does to the runs, and which of their passages that puts in the pool."""

import json
from collections.abc import Iterable, Iterator, Mapping
from numbers import Integral

import polars as pl

from annotation.advice import Advice
from annotation.corpus import runs
from annotation.corpus.contents import Contents
from annotation.corpus.ranking import ranked
from annotation.errors import InputError
from annotation.formats.bundle import Bundle
from annotation.frames import IDS
from annotation.importing import journal
from annotation.importing.stored import imports
from annotation.importing.stored import pool as stored
from annotation.metrics.unjudged import TOP
from annotation.settings import MAX_DEPTH, clean_name
from annotation.store import bulk
from annotation.store.transactions import Transaction

_FEW_ABSENT = 5
"""A run file that lacks this many queries, and half of all, was run on a part of them: no retriever fails so often."""


class RunChanges:
    def __init__(
        self,
        contents: Contents,
        bundle: Bundle,
        depth: int | None,
        replace: bool,
        depths: Mapping[str, int | None],
        shrinks: bool = False,
        corpus: int | None = None,
        renamed: Mapping[str, pl.DataFrame] | None = None,
    ) -> None:
        """`depth` is for the bundle's runs, or for all runs if it has none, and never makes one shallower.

        `depths` sets stored runs' depths outright; None removes the run. `shrinks` says that the pool may, even if
        no run does. `corpus` is that of the bundle's runs. `renamed` are stored runs' rankings with other passages'
        ids in them.
        """
        for value in (depth, *depths.values()):
            if value is not None and not (isinstance(value, Integral) and 0 <= value <= MAX_DEPTH):
                raise InputError(f"The depth must be a whole number from 0 to {MAX_DEPTH:,}, not {value!r}.")
        self.known = {run.name: run for run in contents.runs}
        self.depths: dict[str, int | None] = {name: run.depth for name, run in self.known.items()}
        self.content: dict[str, dict[str, object]] = {}
        self._rankings: dict[str, pl.DataFrame] = {}
        self.tops: dict[str, pl.DataFrame] = {}
        self._contents, self._corpus = contents, corpus
        given = {clean_name(name, "run"): (run, bundle.asked.get(name)) for name, run in bundle.runs.items()}
        self._given = list(given)
        self._given_depth = list(given or (() if depth is None else self.known))
        for name in given or self.known:
            usual = self.known[name].depth if name in self.known else contents.settings.depth
            self.depths[name] = usual if depth is None else max(int(depth), self.depths.get(name) or 0)
        self.depths |= {contents.run(name).name: value for name, value in depths.items()}
        self._renamed = {name: rows for name, rows in (renamed or {}).items() if name not in given}
        for name, rows in self._renamed.items():
            self._take(name, rows, None, replace=True)
            self.content[name] |= _about(self.known[name]) | {"digest": self.content[name]["digest"]}
            self._given.append(name)
        for name, (rows, asked) in given.items():
            self._take(name, ranked(rows), asked, replace)
        # If pairs may leave the pool, it takes all runs to tell which do.
        self._shrunk = [
            run
            for name, run in self.known.items()
            if name in self.content or self.depths[name] is None or (self.depths[name] or 0) < run.depth
        ]
        self.shrinks = shrinks or bool(self._shrunk)
        for name, run in self.known.items():
            if name not in self.tops and (deep := self.depths[name]) and (self.shrinks or deep > run.depth):
                self.tops[name] = runs.top(contents.ranking(run), deep)

    @property
    def added(self) -> int:
        return len(self.content) - len(self._renamed)

    def abandoned(self, requested: pl.DataFrame) -> pl.DataFrame:
        """Of these pairs that were put first, the ids of those that were wanted only for a run that goes or shrinks.

        A run that stays wants a pair that is in its top, or that it ranks at least as high.
        """
        gone = self._shrunk
        if not gone or requested.is_empty():
            return requested.select(IDS).clear()

        def best(rankings: Iterable[pl.DataFrame]) -> pl.DataFrame:
            found = (
                ranking.join(requested, IDS, how="semi").select(*IDS, pl.col("rank").cast(pl.Int64))
                for ranking in rankings
            )
            return (
                pl.concat([requested.select(*IDS, rank=pl.lit(None, pl.Int64)), *found]).group_by(IDS).min()
            )

        stay = (self._contents.ranking(run) for run in self.known.values() if run not in gone)
        ranks = best(map(self._contents.ranking, gone)).join(
            best([*stay, *self._rankings.values()]), IDS, suffix="_now"
        )
        is_wanted = (pl.col("rank_now") <= pl.col("rank").clip(TOP)).fill_null(False)
        return ranks.filter(pl.col("rank").is_not_null(), ~is_wanted).select(IDS)

    def note_absent(self, rows: int, removed: list[str]) -> Iterator[str]:
        """Settles what each run file was asked, of the project's queries after the import, and says so.

        `rows` counts them with the `removed` and retired ones.
        """
        queries = rows - len(removed)
        for name, content in self.content.items():
            if "earlier_queries" in content:
                continue
            absent = queries - int((~self._rankings[name]["query_id"].unique().is_in(removed)).sum())
            is_partial = absent >= max(queries / 2, _FEW_ABSENT)
            content["earlier_queries"] = 0 if is_partial else rows
            content["not_asked"] = json.dumps(removed)
            if absent:
                lacks = f'The run "{name}" lacks {absent:,} of the project\'s {queries:,} queries'
                yield (
                    f"{lacks}, so it is scored only on its own."
                    if is_partial
                    else f"{lacks}. It scores 0 there."
                )

    def changes(self) -> Iterator[str]:
        for name, run in self.known.items():
            if name in self.content and name not in self._renamed:
                yield f'the content of the run "{name}"'
            if self.depths[name] not in (None, run.depth):
                yield f'the depth of the run "{name}" from {run.depth} to {self.depths[name]}'

    def journal(self) -> Iterator[pl.DataFrame]:
        for name in self._given:
            known = self.known.get(name)
            yield journal.entry(journal.RUN, name, name in self.content, known and json.dumps(_about(known)))
        for name in self._given_depth:
            before = self.known[name].depth if name in self.known else None
            yield journal.entry(journal.RUN_DEPTH, name, self.depths[name] != before, before)

    def keep_replaced(self, tx: Transaction) -> None:
        for name in self.content.keys() & self.known.keys():
            imports.keep_ranking(tx, self.known[name])

    def write(self, tx: Transaction) -> None:
        for name, depth in self.depths.items():
            if depth is None:
                stored.remove_run(tx, self.known[name])
            elif name not in self.known:
                stored.add_run(tx, name, depth, self.content[name])
            elif name in self.content or depth != self.known[name].depth:
                stored.update_run(tx, self.known[name], depth, self.content.get(name, {}))

    def _take(self, name: str, ranking: pl.DataFrame, asked: pl.Series | None, replace: bool) -> None:
        digest = runs.digest(ranking)
        self.tops[name] = runs.top(ranking, self.depths[name] or 0)
        no_results = [] if asked is None else sorted(set(asked) - set(ranking["query_id"].unique()))
        if (
            (known := self.known.get(name))
            and digest == known.digest
            and self._corpus in (None, known.corpus)
        ):
            if set(no_results) <= set(known.no_results):
                return
            replace = True  # It only says more about which queries it was asked.
        if name in self.known and not replace:
            raise InputError(
                f'The project already has a run "{name}" with other content. '
                "Give this one another name, or say to replace it.",
                advice=[Advice(name="NAME"), Advice(replace=True)],
            )
        queries = ranking["query_id"].n_unique()
        self._rankings[name] = ranking
        self.content[name] = {
            "digest": digest,
            "queries": queries,
            "rows": len(ranking),
            "ranking": bulk.pack(ranking),
            "no_results": json.dumps(no_results),
        } | ({} if asked is None else {"earlier_queries": 0})
        if self._corpus:
            self.content[name]["corpus"] = self._corpus


def _about(run: runs.Run) -> dict[str, object]:
    """The columns of its row that do not follow from its ranking, and the digest by which that is kept."""
    return {
        "digest": run.digest,
        "corpus": run.corpus,
        "earlier_queries": run.earlier_queries,
        "no_results": json.dumps(run.no_results),
        "not_asked": json.dumps(run.not_asked),
    }
