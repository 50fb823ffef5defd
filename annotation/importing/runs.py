"""What an import does to the runs, and which of their passages that puts in the pool."""

import dataclasses
import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from numbers import Integral
from typing import Any

import polars as pl

from annotation.advice import Advice
from annotation.corpus import runs
from annotation.corpus.contents import Contents
from annotation.corpus.ranking import ranked
from annotation.corpus.series import past
from annotation.corpus.stored import texts
from annotation.errors import InputError
from annotation.formats.bundle import Bundle
from annotation.frames import IDS, is_among
from annotation.importing import journal
from annotation.importing.series import SeriesRequest, new_depths
from annotation.importing.stored import imports
from annotation.importing.stored import pool as stored
from annotation.metrics.unjudged import TOP
from annotation.settings import MAX_DEPTH, clean_name
from annotation.store import bulk
from annotation.store.transactions import Transaction

_PLACE_IN_SERIES = ("series", "made_at", "is_baseline", "check_outcome")
_FEW_ABSENT = 5
"""A run file that lacks this many queries, and half of all, was run on a part of them: no retriever fails so often."""


def check_depth(depth: int | None) -> None:
    if depth is not None and not (isinstance(depth, Integral) and 0 <= depth <= MAX_DEPTH):
        raise InputError(f"The depth must be a whole number from 0 to {MAX_DEPTH:,}, not {depth!r}.")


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
        series: SeriesRequest | None = None,
        restored: Mapping[str, Mapping[str, object]] | None = None,
    ) -> None:
        """`depth` is for the bundle's runs, or for all runs if it has none, and never makes one shallower.

        `depths` sets stored runs' depths outright; None removes the run. `shrinks` says that the pool may, even if
        no run does. `corpus` is that of the bundle's runs. `renamed` are stored runs' rankings with other passages'
        ids in them. `restored` has earlier values of their rows.
        """
        for value in (depth, *depths.values()):
            check_depth(value)
        self.known = {run.name: run for run in contents.runs}
        self.depths: dict[str, int | None] = {name: run.depth for name, run in self.known.items()}
        self.content: dict[str, dict[str, Any]] = {}
        self._joining: dict[str, dict[str, Any]] = {}
        self._rankings: dict[str, pl.DataFrame] = {}
        self._given_rankings: dict[str, pl.DataFrame] = {}
        self._contents, self._corpus = contents, corpus
        given = {clean_name(name, "run"): (run, bundle.asked.get(name)) for name, run in bundle.runs.items()}
        self._given = list(given)
        self._given_depth = list(
            given or (() if depth is None else (run.name for run in contents.current_runs))
        )
        for name in self._given_depth:
            usual = self.known[name].depth if name in self.known else contents.settings.depth
            self.depths[name] = usual if depth is None else max(int(depth), self.depths.get(name) or 0)
        self.depths |= {contents.run(name).name: value for name, value in depths.items()}
        self._renamed = {name: rows for name, rows in (renamed or {}).items() if name not in given}
        for name, rows in self._renamed.items():
            self._take(name, rows, None, replace=True)
            self.content[name] |= _about(self.known[name]) | {
                "digest": self.content[name]["digest"],
                "corpus": corpus,
            }
            self._given.append(name)
        for name, (rows, asked) in given.items():
            self._take(name, ranked(rows), asked, replace)
            if series:
                self._join(name, series)
        for name, row in (restored or {}).items():
            self.content.setdefault(name, {}).update(row)
        self._by_age = dict(new_depths(contents.runs, [*self._runs_after()]))
        self.depths |= self._by_age
        self.tops = {
            name: runs.top(self._given_rankings[name], self.depths[name] or 0)
            for name in self._given_rankings
        }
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

    def left_to_past_runs(self, pairs: pl.DataFrame) -> pl.DataFrame:
        """Of these pairs, those that stay pooled for a series' past runs, which would lose their labels otherwise.

        That is what no run gives up now, and what `is_carried` and is given up only because its run is past.
        """
        if not past(self._runs_after()):
            return pairs.clear()
        for run in self._shrunk:
            given_up = pairs.join(runs.top(self._contents.ranking(run), run.depth), IDS, how="semi")
            is_spared = pl.col("is_carried") & (run.name in self._by_age)
            pairs = pairs.filter(~is_among(given_up) | is_spared)
        return pairs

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

        stay = (self._contents.ranking(run) for run in self._contents.current_runs if run not in gone)
        ranks = best(map(self._contents.ranking, gone)).join(
            best([*stay, *self._rankings.values()]), IDS, suffix="_now"
        )
        is_wanted = (pl.col("rank_now") <= pl.col("rank").clip(TOP)).fill_null(False)
        return ranks.filter(pl.col("rank").is_not_null(), ~is_wanted).select(IDS)

    def note_absent(self, rows: int, removed: list[str], labelled: Callable[[], set[str]]) -> Iterator[str]:
        """Settles what each run file was asked, of the project's queries after the import, and says so.

        `rows` counts them with the `removed` and retired ones. `labelled` gives the ids of those with a label.
        """
        queries = rows - len(removed)
        for name, content in self.content.items():
            if "earlier_queries" in content:
                continue
            answered = set(self._rankings[name]["query_id"].unique()).difference(removed)
            absent = queries - len(answered)
            is_partial = absent >= max(queries / 2, _FEW_ABSENT)
            content["earlier_queries"] = 0 if is_partial else rows
            content["not_asked"] = json.dumps(removed)
            if is_partial and (missed := _missed_of_split(answered, labelled().difference(removed))):
                content["no_results"] = json.dumps(missed)
                yield (
                    f'The run "{name}" has only queries with labels, and lacks {len(missed):,} of the '
                    f"{len(missed) + len(answered):,}. It scores 0 on those."
                )
            elif absent:
                lacks = f'The run "{name}" lacks {absent:,} of the project\'s {queries:,} queries'
                yield (
                    f"{lacks}, so it is scored only on the queries that it has."
                    if is_partial
                    else f"{lacks}. It scores 0 on those."
                )

    def changes(self) -> Iterator[str]:
        for name, run in self.known.items():
            if name in self.content and name not in self._renamed:
                yield f'the content of the run "{name}"'
            elif name in self._joining:
                yield f'the series or date of the run "{name}"'
            if self.depths[name] not in (None, run.depth) and name not in self._by_age:
                yield f'the depth of the run "{name}" from {run.depth} to {self.depths[name]}'

    def journal(self) -> Iterator[pl.DataFrame]:
        for name in self._given:
            known = self.known.get(name)
            is_changed = name in self.content or name in self._joining
            yield journal.entry(journal.RUN, name, is_changed, known and json.dumps(_about(known)))
        for name in self._given_depth:
            before = self.known[name].depth if name in self.known else None
            yield journal.entry(journal.RUN_DEPTH, name, self.depths[name] != before, before)

    def keep_replaced(self, tx: Transaction) -> None:
        for name in (self.content.keys() | self._joining.keys()) & self.known.keys():
            imports.keep_ranking(tx, self.known[name])

    def write(self, tx: Transaction) -> None:
        for name, depth in self.depths.items():
            row = self._row(name)
            if depth is None:
                stored.remove_run(tx, self.known[name])
            elif name not in self.known:
                stored.add_run(tx, name, depth, row)
            elif row or depth != self.known[name].depth:
                stored.update_run(tx, self.known[name], depth, row)

    def _row(self, name: str) -> dict[str, Any]:
        return self.content.get(name, {}) | self._joining.get(name, {})

    def _join(self, name: str, series: SeriesRequest) -> None:
        known = self.known.get(name)
        same = None if name in self.content else known
        columns = series.columns(self._contents, name, same)
        if known and known.series != series.name:
            columns |= {"is_baseline": False, "check_outcome": None}
        if not (same and columns.items() <= _about(same).items()):
            self._joining[name] = columns

    def _runs_after(self) -> Iterator[runs.Run]:
        """As far as their depths and series go."""
        for name, depth in self.depths.items():
            if depth is not None:
                run = self.known.get(name) or runs.Run(0, name, depth, 0, 0, "", None, ())
                row = {key: value for key, value in self._row(name).items() if key in _PLACE_IN_SERIES}
                yield dataclasses.replace(run, depth=depth, **row)

    def _take(self, name: str, ranking: pl.DataFrame, asked: pl.Series | None, replace: bool) -> None:
        digest = runs.digest(ranking)
        self._given_rankings[name] = ranking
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
                f'The project already has a run "{name}" with different content. '
                "Give this one another name, or choose to replace it.",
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
            "is_log": asked is not None,
            "wordings": json.dumps(dict(sorted(texts.query_wordings(self._contents.tx).rows()))),
        } | ({} if asked is None else {"earlier_queries": 0})
        if self._corpus:
            self.content[name]["corpus"] = self._corpus


def _missed_of_split(answered: set[str], labelled: set[str]) -> list[str]:
    """A run with most of the labelled queries and no others was asked them all, as for BEIR's test split."""
    is_split = answered <= labelled and len(answered) > len(labelled) / 2
    return sorted(labelled - answered) if is_split else []


def _about(run: runs.Run) -> dict[str, object]:
    """The columns of its row that do not follow from its ranking, and the digest by which that is kept."""
    median, p95 = run.latency or (None, None)
    return {
        "digest": run.digest,
        "corpus": run.corpus,
        "earlier_queries": run.earlier_queries,
        "no_results": json.dumps(run.no_results),
        "not_asked": json.dumps(run.not_asked),
        "is_log": run.is_log,
        "wordings": json.dumps(dict(run.wordings)),
        "series": run.series,
        "made_at": run.made_at,
        "latency_median": median,
        "latency_p95": p95,
    }
