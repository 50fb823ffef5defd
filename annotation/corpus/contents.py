"""What a project holds to be judged, at one revision."""

from collections.abc import Mapping
from itertools import accumulate
from types import MappingProxyType

import polars as pl

from annotation.corpus import corpora, runs, series
from annotation.corpus.corpora import FIRST, Corpus, MemberKeys
from annotation.corpus.queries import values_by_tag
from annotation.corpus.runs import Run
from annotation.corpus.stored import corpora as stored_corpora
from annotation.corpus.stored import earlier_texts, texts
from annotation.corpus.stored import pairs as stored_pairs
from annotation.corpus.stored import runs as stored_runs
from annotation.corpus.stored.earlier_texts import TextsVersion
from annotation.frames import IDS, best_ranks, is_among, look_up
from annotation.settings import Settings
from annotation.store.tables import PassageRow, QueryRow
from annotation.store.transactions import Transaction
from annotation.store.versions import Versioned, derived, incremental


class Contents(Versioned[int]):
    """The settings, queries, corpora, passages, pairs and runs. A new label changes none of them."""

    @staticmethod
    def read_version(tx: Transaction) -> int:
        return tx.revision

    @property
    def settings(self) -> Settings:
        return self.tx.settings

    @property
    @derived
    def guideline_changes(self) -> tuple[int, ...]:
        """When each version of the guidelines came in."""
        return texts.guideline_changes(self.tx)

    @property
    @derived
    def queries(self) -> pl.DataFrame:
        """query_pk, query_id, has_text."""
        return texts.query_keys(self.tx)

    @property
    @derived
    def passages(self) -> pl.DataFrame:
        """passage_pk, doc_id, has_text, home (the number of the corpus with which it came)."""
        return self._with_home(texts.passage_keys(self.tx).with_columns(has_text=self._passage_has_text))

    @property
    @derived
    def removed_queries(self) -> pl.DataFrame:
        """query_pk of the `queries` whose import was undone. They keep their place, and count as having no text."""
        return texts.removed(self.tx, QueryRow)

    @property
    @derived
    def removed_passages(self) -> pl.DataFrame:
        """The same for `passages`."""
        return texts.removed(self.tx, PassageRow)

    @property
    @derived
    def retired_queries(self) -> pl.DataFrame:
        """query_pk, query_id, is_earlier (the row keeps an earlier wording). They stay among the `queries`."""
        return texts.retired_queries(self.tx)

    @property
    @derived
    def retired_passages(self) -> pl.DataFrame:
        """passage_pk, doc_id."""
        return texts.retired_passages(self.tx)

    @property
    def is_retired(self) -> pl.Expr:
        """For a table with query_id and doc_id, whether either is."""
        return is_among(self.retired_queries, "query_id") | is_among(self.retired_passages, "doc_id")

    @property
    @derived
    def retired_pairs(self) -> pl.DataFrame:
        """pair_pk of those whose query or passage is retired."""
        if self.retired_queries.is_empty() and self.retired_passages.is_empty():
            return pl.DataFrame(schema={"pair_pk": pl.Int64})
        return self.pairs.filter(self._is_retired_pair).select("pair_pk")

    def not_retired(self, table: pl.DataFrame) -> pl.DataFrame:
        """The rows that name nothing retired, by pair_pk, or else by query_id or doc_id."""
        retired = (
            {"pair_pk": self.retired_pairs}
            if "pair_pk" in table.columns
            else {"query_id": self.retired_queries, "doc_id": self.retired_passages}
        )
        for key, rows in retired.items():
            if len(rows) and key in table.columns:
                table = table.filter(~is_among(rows, key))
        return table

    @property
    @derived
    def passages_with_text(self) -> int:
        return texts.passage_count(self.tx) - len(texts.passages_without_text(self.tx))

    @property
    @derived
    def pairs(self) -> pl.DataFrame:
        """pair_pk, query_pk, passage_pk, id_hash, overlap_slot, pooled (and not retired), has_text (of both), home."""
        query_has_text = ~is_among(self.queries.filter(~pl.col("has_text")), "query_pk")
        pairs = stored_pairs.every(self.tx).with_columns(has_text=query_has_text & self._passage_has_text)
        return self._with_home(pairs.with_columns(pl.col("pooled") & ~self._is_retired_pair))

    @property
    @derived
    def pairs_by_id(self) -> pl.DataFrame:
        """`pairs` with their query_id and doc_id, sorted by those."""
        return (
            self.pairs.join(self.queries.drop("has_text"), "query_pk")
            .join(self.passages.select("passage_pk", "doc_id"), "passage_pk")
            .sort(IDS)
        )

    @property
    def waiting_for_text(self) -> pl.DataFrame:
        """The pooled `pairs` that are held out of the queue."""
        return self.pairs.filter(pl.col("pooled") & ~pl.col("has_text"))

    @property
    def has_text(self) -> pl.Expr:
        """For a table with query_id and doc_id, whether the project has both texts."""
        queries, passages = (rows.filter("has_text") for rows in (self.queries, self.passages))
        return is_among(queries, "query_id") & is_among(passages, "doc_id")

    def with_ids(self, table: pl.DataFrame) -> pl.DataFrame:
        """Puts query_id and doc_id in front of a table that has pair_pk, and keeps its order."""
        return self.pairs_by_id.select(*IDS, "pair_pk").join(table, "pair_pk", maintain_order="right")

    def sorted_by_ids(self, table: pl.DataFrame) -> pl.DataFrame:
        """`with_ids`, in the order of the ids. A pair's rows keep their order."""
        return self.pairs_by_id.select(*IDS, "pair_pk").join(table, "pair_pk", maintain_order="left_right")

    def sorted_in(self, corpus: Corpus, table: pl.DataFrame) -> pl.DataFrame:
        """`sorted_by_ids`, with a corpus's own ids."""
        rows = self.sorted_by_ids(table)
        own = self.with_own_ids(rows, corpus)
        return rows if own is rows else own.sort(IDS, maintain_order=True)

    @property
    @derived
    def query_texts(self) -> Mapping[str, str | None]:
        return MappingProxyType(texts.query_texts(self.tx))

    @property
    @derived
    def query_tags(self) -> Mapping[str, Mapping[str, str]]:
        """For each tag's name, each query's value."""
        found = values_by_tag(self.not_retired(texts.queries(self.tx)))
        return MappingProxyType({name: MappingProxyType(values) for name, values in found.items()})

    @property
    @derived
    def query_weights(self) -> Mapping[str, float]:
        """By id, for those that have one."""
        return MappingProxyType(dict(self.not_retired(texts.query_weights(self.tx)).iter_rows()))

    @property
    @derived
    def runs(self) -> tuple[Run, ...]:
        """In the order in which they were imported, but those of a series in order of date."""
        return series.in_order(stored_runs.listed(self.tx))

    def run(self, name: str) -> Run:
        return runs.named(self.runs, name)

    @property
    @derived
    def series(self) -> Mapping[str, tuple[Run, ...]]:
        """Each one's runs, oldest first."""
        return MappingProxyType(series.by_name(self.runs))

    def runs_of(self, series_name: str) -> tuple[Run, ...]:
        return series.named(self.series, series_name)

    @property
    @derived
    def current_runs(self) -> tuple[Run, ...]:
        """The `runs` without the past ones of each series, unless a lead has pooled those again."""
        past = series.past(self.runs)
        return tuple(run for run in self.runs if run.depth or run.name not in past)

    def ranking(self, run: Run) -> pl.DataFrame:
        """query_id, doc_id, score, rank (from 1). A query's rows are together, best first. Too large to keep."""
        return stored_runs.ranking(self.tx, run)

    @property
    @derived
    def corpora(self) -> tuple[Corpus, ...]:
        """Oldest first. There is always one."""
        return tuple(corpus for corpus, removed in stored_corpora.ever_made(self.tx).items() if not removed)

    def corpus(self, name: str | None = None) -> Corpus:
        """With no name, the newest."""
        return corpora.named(self.corpora, name)

    @property
    def newest_of_each_chunking(self) -> list[Corpus]:
        """Newest first."""
        newest = {corpus.chunking: corpus for corpus in self.corpora}.values()
        return sorted(newest, key=lambda corpus: -corpus.number)

    def corpus_of(self, run: Run) -> Corpus:
        return self._corpora_by_number[run.corpus]

    @property
    @derived
    def chunkings(self) -> Mapping[int, int]:
        """The chunking of each corpus that is any passage's home, by its number."""
        return MappingProxyType({each.number: each.chunking for each in stored_corpora.ever_made(self.tx)})

    @property
    @derived
    def later_passages(self) -> pl.DataFrame:
        """passage_pk, home, replaces (a doc_id) and keeps_labels, of those of later corpora, and of copies."""
        return stored_corpora.later_passages(self.tx)

    def members(self, corpus: Corpus) -> pl.DataFrame:
        """The `passages` of a corpus, each with its `own_id` there. Too large to keep for every corpus."""
        aliases = stored_corpora.aliases(self.tx, corpus.number)
        own = self.passages.filter(home=corpus.number).with_columns(own_id="doc_id")
        if aliases.is_empty():
            return own
        own = own.filter(~is_among(aliases, "doc_id"), ~is_among(aliases, "own_id"))
        return pl.concat([own, self.passages.join(aliases, "doc_id")])

    @incremental
    def member_keys(self, earlier: MemberKeys | None, corpus: Corpus) -> MemberKeys:
        """Of its `members`. A new corpus does not have those of the others worked out again."""
        stamp = (
            hash(stored_corpora.packed_aliases(self.tx, corpus.number)),
            self._digests_by_home[corpus.number],
        )
        if earlier and earlier.stamp == stamp:
            return earlier
        return MemberKeys(self.members(corpus)["passage_pk"].to_numpy(), stamp)

    def own_ids(self, corpus: Corpus) -> pl.DataFrame | None:
        """own_id and doc_id of a corpus's passages, or None if those are the project's passages and ids."""
        if self._is_all(corpus):
            return None
        return self.members(corpus).select("own_id", "doc_id")

    def doc_id_of(self, own_id: str, corpus: str | None = None) -> str:
        """The project's id for the passage that has this id in a corpus, by default the newest."""
        return stored_corpora.doc_id_of(self.tx, self.corpus(corpus).number, str(own_id))

    def texts_in(self, corpus: Corpus) -> pl.DataFrame:
        """`texts.passages` of a corpus, under its own ids. None is retired."""
        if self._is_all(corpus):
            return self.not_retired(texts.passages(self.tx))
        members = self.not_retired(self.members(corpus)).filter("has_text").sort("passage_pk")
        found = texts.passages(self.tx, members["doc_id"].to_list())
        return (
            members.select("doc_id", "own_id")
            .join(found, "doc_id", maintain_order="left")
            .drop("doc_id")
            .rename({"own_id": "doc_id"})
        )

    def with_own_ids(self, table: pl.DataFrame, corpus: Corpus) -> pl.DataFrame:
        """Puts the corpus's own ids in place of the table's `doc_id`, and keeps its order."""
        aliases = stored_corpora.aliases(self.tx, corpus.number).filter(pl.col("own_id") != pl.col("doc_id"))
        if aliases.is_empty():
            return table
        own_ids = pl.col("doc_id").cast(pl.String).replace(aliases["doc_id"], aliases["own_id"])
        return table.with_columns(own_ids)

    @derived
    def pairs_in(self, corpus: Corpus) -> pl.DataFrame:
        """pair_pk of the pairs that count for a corpus's runs and qrels: those of its passages.

        A later chunking may cut a few of the same passages. What only its runs have pooled of those does not
        count here, so that judging it moves no earlier score.
        """
        if self._is_all(corpus):
            return self.pairs.select("pair_pk")
        pairs = self.pairs.filter(is_among(self.members(corpus), "passage_pk"))
        return pairs.filter(~is_among(self.pooled_by_other_chunkings(corpus.chunking))).select("pair_pk")

    @property
    @derived
    def quotes(self) -> pl.DataFrame:
        """query_pk and quote: the imported words that answer a query."""
        return stored_corpora.quotes(self.tx).filter(~is_among(self.retired_queries, "query_pk"))

    @property
    @derived
    def texts_version(self) -> TextsVersion:
        return earlier_texts.version(self.tx)

    @property
    @derived
    def best_ranks(self) -> pl.DataFrame:
        """query_id, doc_id and the best rank in any run, for what each ranks within its depth or the project's."""
        tops = (runs.top(self.ranking(run), max(run.depth, self.settings.depth)) for run in self.runs)
        return best_ranks(tops)

    @property
    def _passage_has_text(self) -> pl.Expr:
        return ~is_among(texts.passages_without_text(self.tx), "passage_pk")

    @property
    def _is_retired_pair(self) -> pl.Expr:
        return is_among(self.retired_queries, "query_pk") | is_among(self.retired_passages, "passage_pk")

    def _is_all(self, corpus: Corpus) -> bool:
        """Whether its passages and ids are just the project's."""
        return len(self.chunkings) == 1 and stored_corpora.aliases(self.tx, corpus.number).is_empty()

    def _with_home(self, rows: pl.DataFrame) -> pl.DataFrame:
        later = self.later_passages
        if later.is_empty():
            return rows.with_columns(home=pl.lit(FIRST, pl.Int64))
        return rows.with_columns(look_up(rows, later, "home", on="passage_pk").fill_null(FIRST))

    @property
    @derived
    def _corpora_by_number(self) -> Mapping[int, Corpus]:
        return {corpus.number: corpus for corpus in self.corpora}

    @property
    @derived
    def _digests_by_home(self) -> Mapping[int, int]:
        """For each corpus, a digest of the passages that came with it or before."""
        digest = (pl.struct("passage_pk", "doc_id").hash() // 2**32).sum()
        own = dict(self.passages.group_by("home").agg(digest).iter_rows())
        numbers = sorted(self.chunkings)
        return dict(zip(numbers, accumulate(own.get(number, 0) for number in numbers), strict=True))

    @derived
    def pooled_by_other_chunkings(self, chunking: int) -> pl.DataFrame:
        """pair_pk, among the pairs of the passages that came with this chunking."""
        own = [run for run in self.runs if self.chunkings[run.corpus] == chunking]
        others = [run for run in self.runs if run.depth and self.chunkings[run.corpus] != chunking]
        homes = [number for number, its in self.chunkings.items() if its == chunking]
        pairs = self.pairs_by_id.filter(pl.col("home").is_in(homes)).select(*IDS, "pair_pk")
        tops = (runs.top(self.ranking(run), run.depth) for run in others)
        found = pairs.join(best_ranks(tops), IDS, how="semi")
        for run in own if len(found) else ():
            found = found.join(self.ranking(run).select(IDS).cast(pl.String), IDS, how="anti")
        return found.filter(~is_among(stored_pairs.listed(self.tx, found["pair_pk"].to_list()))).select(
            "pair_pk"
        )
