"""What an import does to the corpora: the one that it starts or adds to, and what follows from a new text."""

from collections.abc import Iterator
from dataclasses import replace

import polars as pl

from annotation.advice import Advice, Note
from annotation.corpus.contents import Contents
from annotation.corpus.corpora import ALIASES, FIRST
from annotation.corpus.ranking import ranked
from annotation.corpus.stored import corpora as stored_corpora
from annotation.corpus.stored import pairs as stored_pairs
from annotation.errors import InputError
from annotation.formats.bundle import PAIRS, PASSAGES, Bundle
from annotation.frames import IDS, is_among
from annotation.importing import journal, own_ids
from annotation.importing.arrivals import Arrivals
from annotation.importing.corpus_choice import CorpusRequest, choose
from annotation.importing.stored import corpora as stored
from annotation.importing.stored import pool as stored_pool
from annotation.qrels.labels import ProjectLabels
from annotation.store.transactions import Transaction
from annotation.wording import counted, quoted

_COLUMNS = ("text", "title", "fields", "hidden")


class CorpusChanges:
    def __init__(
        self, contents: Contents, bundle: Bundle, request: CorpusRequest, replace_runs: bool
    ) -> None:
        self._contents, self._request, self._arrivals = contents, request, Arrivals(contents, bundle)
        self.choice = choice = choose(self._arrivals, request, replace_runs)
        self.corpus, fit = choice.corpus, choice.fit
        self._blank = stored.blank_after_undo(contents.tx)
        self._stored_aliases = stored_corpora.aliases(contents.tx, self.corpus.number)
        # In a corpus that exists, the wording of a passage of its own is mended where it is, or refused.
        keeps = is_among(contents.later_passages.filter("keeps_labels"), "passage_pk")
        is_replaced = (pl.col("home") != self.corpus.number) | ~pl.col("has_text") | keeps
        self._replaced = fit.changed if choice.is_new else fit.changed.filter(is_replaced)
        self._aliases, self._wordings = (
            ALIASES.to_frame(),
            self._replaced.clear().with_columns(replaces="doc_id"),
        )
        self.bundle = bundle
        """With the project's ids in place of the corpus's own."""
        self.superseded = PAIRS.to_frame().select(IDS)
        """Listed pairs that nobody has judged, and whose passage has a new wording that takes their place."""
        self.rankings: dict[str, pl.DataFrame] = {}
        """Of the stored runs that rank an id which now stands for another passage. They are this corpus's."""
        if choice.is_new or len(contents.chunkings) > 1 or len(self._stored_aliases) or len(self._replaced):
            self._refuse_what_is_unclear()
            self._translate(own_ids.place(choice, self._replaced, self._blank))

    @property
    def is_change(self) -> bool:
        return self.corpus not in self._contents.corpora or len(self._aliases) > 0

    @property
    def is_one_of_several(self) -> bool:
        return self.choice.is_new or len(self._contents.corpora) > 1

    def origins(self, passages: pl.DataFrame) -> pl.DataFrame:
        """Adds the columns of `ORIGIN` to passages that are new to the project. What was retired stays so."""
        copies = self.choice.fit.renamed.select(doc_id="own_id", replaces="doc_id", keeps_labels=True)
        earlier = pl.concat(
            [
                self._wordings.select("doc_id", "replaces", keeps_labels=self._request.keeps_labels),
                copies.clear() if self.choice.is_new else copies,
            ]
        )
        return passages.join(earlier, "doc_id", how="left", maintain_order="left").with_columns(
            pl.col("keeps_labels").fill_null(False),
            home=pl.lit(self.corpus.number),
            retired=pl.col("replaces")
            .is_in(self._contents.retired_passages["doc_id"].implode())
            .fill_null(False),
        )

    def changes(self) -> Iterator[str]:
        if len(self._wordings):
            yield f"the text of {counted(len(self._wordings), 'passage')}"
        if (
            not self.choice.is_new
            and self.corpus not in self._contents.corpora
            and len(self._contents.passages)
        ):
            yield f'the name of the corpus to "{self.corpus.name}"'

    def notes(self) -> Iterator[str]:
        choice, name = self.choice, self.corpus.name
        elsewhere = [] if self._request.name else [Advice(corpus="NAME")]
        if choice.is_new:
            reason = f", because {choice.reason}" if choice.reason else ""
            yield Note(
                f'This starts the corpus "{name}"{reason}. Earlier runs keep their own passages.', elsewhere
            )
        elif self.is_one_of_several and len(self._arrivals.ids) + len(self._arrivals.by_text) and elsewhere:
            yield Note(f'This belongs to the corpus "{name}".', elsewhere)
        fit, unjudged = (
            choice.fit,
            self._wordings.filter(~is_among(self._contents.passages.filter("has_text"), "doc_id")),
        )
        if len(unjudged) and self._request.keeps_labels:
            yield "Passages whose text has changed keep their labels."
        elif len(unjudged):
            examples = quoted(unjudged["own_id"].head(3))
            yield Note(
                f"Passages with a new text, such as {examples}, will be judged again.",
                [Advice(on_change="keep")],
            )
        elif self._request.keeps_labels and self.is_one_of_several and not choice.is_new:
            yield Note(
                "This import changes no text. To keep the labels after an earlier change, "
                "undo that import and repeat it.",
                [Advice("imports")],
            )
        if (
            self._request.has_passage_table
            and not choice.is_new
            and fit.lists_nearly_all
            and len(fit.missing)
        ):
            yield Note(
                f"The table lacks {counted(len(fit.missing), 'known passage')}. "
                "Missing passages are kept unless you start a new corpus.",
                [Advice(corpus="NEW")],
            )
        for run in self.rankings if choice.is_new else ():
            yield f'The run "{run}" was waiting for these texts, and moves to this corpus.'

    def journal(self) -> Iterator[pl.DataFrame]:
        number = str(self.corpus.number)
        if self.corpus.number != FIRST or self._request.name:
            yield journal.entry(journal.CORPUS, number, self.corpus not in self._contents.corpora, None)
        if not self.choice.is_new:
            before = self._stored_aliases.select("own_id", before="doc_id")
            rows = self._aliases.join(before, "own_id", how="left").select("before", doc_id="own_id")
            yield journal.entries(journal.ALIAS, rows, name=pl.lit(number), before=pl.col("before"))
        yield journal.entries(journal.SUPERSEDED, self.superseded)

    def write(self, tx: Transaction, returning: pl.DataFrame) -> None:
        """`returning` has passage_pk and doc_id of the removed passages that come again."""
        if len(returning) and len(self._contents.chunkings) + self.choice.is_new > 1:
            stored.set_origins(tx, self.origins(returning.filter(is_among(self._blank, "doc_id"))))
        if self.is_change:
            kept = self._stored_aliases.filter(~is_among(self._aliases, "own_id"))
            stored.save(tx, self.corpus, pl.concat([kept, self._aliases]))

    def _refuse_what_is_unclear(self) -> None:
        choice, bundle = self.choice, self._arrivals.bundle
        if choice.is_new:
            return
        reused = choice.fit.members.filter(
            pl.col("own_id") != pl.col("doc_id"),
            pl.col("own_id").is_in(self._contents.passages.filter("has_text")["doc_id"].implode()),
            ~is_among(self._arrivals.worded, "own_id"),
        ).select(doc_id="own_id")
        labels = pl.concat([bundle.labels, bundle.gold, bundle.model_labels]).filter(
            is_among(reused, "doc_id"), ~is_among(self._arrivals.by_text, "doc_id")
        )
        for row in labels.head(1).to_dicts() if self._request.name is None else ():
            raise InputError(
                f'passage "{row["doc_id"]}" has a different text in each corpus. Which corpus are these labels for?',
                row["source"],
                row["line"],
                advice=[Advice(corpus=each.name) for each in self._contents.corpora[:-4:-1]],
            )

    def _translate(self, placed: pl.DataFrame) -> None:
        bundle, choice = self._arrivals.bundle, self.choice
        elsewhere = self._contents.passages.filter(
            pl.col("home") != self.corpus.number, ~is_among(self._blank, "doc_id")
        )
        is_alias = (pl.col("own_id") != pl.col("doc_id")) | is_among(elsewhere, "doc_id")
        self._aliases = placed.filter(is_alias).join(self._stored_aliases, ALIASES.names(), how="anti")
        renamed = placed.filter(
            pl.col("own_id") != pl.col("doc_id"), ~pl.col("own_id").is_in(bundle.found_by_text.implode())
        )

        def translated(rows: pl.DataFrame, *key: str) -> pl.DataFrame:
            ids = pl.col("doc_id").cast(pl.String).replace(renamed["own_id"], renamed["doc_id"])
            return rows.with_columns(ids).unique(key, keep="first", maintain_order=True)

        moved = self._replaced.select("own_id", before="doc_id").join(placed, "own_id")
        for run in (run for run in self._contents.runs if len(moved) and run.corpus == self.corpus.number):
            ranking = self._contents.ranking(run).cast({"doc_id": pl.String})
            if ranking["doc_id"].is_in(moved["before"].implode()).any():
                self.rankings[run.name] = ranking.with_columns(
                    pl.col("doc_id").replace(moved["before"], moved["doc_id"])
                )
        for name, ranking in self._runs_before_their_texts():
            self.rankings[name] = translated(ranking, *IDS)
        passages = bundle.passages
        if choice.is_revision:
            replaced = self._replaced.filter("has_text").rename({"doc_id": "replaces"})
            self._wordings = replaced.join(placed, "own_id", maintain_order="left")
            # A column that is not given stays as it was.
            whole = replaced.with_columns(
                *(pl.coalesce(name, f"{name}_stored") for name in _COLUMNS), doc_id="own_id"
            )
            passages = passages.update(whole.select(PASSAGES.names()), on="doc_id", maintain_order="left")
            # Where only the title is left, it has become the text.
            is_repeated = is_among(whole, "doc_id") & pl.col("title").eq_missing(pl.col("text"))
            passages = passages.with_columns(pl.when(~is_repeated).then("title"))
        self.bundle = replace(
            bundle,
            passages=translated(passages, "doc_id"),
            pairs=pl.concat([translated(bundle.pairs, *IDS), self._follow_wordings()]).unique(
                IDS, keep="first", maintain_order=True
            ),
            # Ties are broken by the corpus's own ids.
            runs={
                name: translated(ranked(run), *IDS) if len(renamed) else run
                for name, run in bundle.runs.items()
            },
            labels=translated(bundle.labels, *IDS, "judge"),
            gold=translated(bundle.gold, *IDS),
            model_labels=translated(bundle.model_labels, *IDS, "judge"),
        )

    def _runs_before_their_texts(self) -> Iterator[tuple[str, pl.DataFrame]]:
        """Those of the earlier corpus that rank only ids of this import, some of which had no text there."""
        choice, contents, given = self.choice, self._contents, self._arrivals.worded.select(doc_id="own_id")
        waiting = choice.fit.members.filter(~pl.col("has_text")).select(doc_id="own_id").join(given, "doc_id")
        if choice.is_revision or waiting.is_empty():
            return
        for run in (run for run in contents.runs if run.corpus == choice.fit.corpus.number):
            ranking = contents.with_own_ids(
                contents.ranking(run).cast({"doc_id": pl.String}), choice.fit.corpus
            )
            if ranking.select(is_among(given, "doc_id").all() & is_among(waiting, "doc_id").any()).item():
                yield run.name, ranking

    def _follow_wordings(self) -> pl.DataFrame:
        """The pairs of each new wording: the old one's. Where a run comes too, it says which of the others matter."""
        if self._wordings.is_empty():
            return PAIRS.to_frame()
        tx, new_ids = self._contents.tx, self._wordings.select(doc_id="replaces", new_id="doc_id")
        labels = ProjectLabels.of(tx)
        pairs = self._contents.pairs_by_id.filter("pooled").join(new_ids, "doc_id", maintain_order="left")
        is_listed = is_among(stored_pairs.listed(tx, pairs["pair_pk"].to_list()))
        self.superseded = pairs.filter(is_listed, ~is_among(labels.answered)).select(IDS)
        if self._arrivals.bundle.runs:
            relevant = labels.qrels.filter(pl.col("relevance") >= tx.settings.scale.relevant_from)
            is_kept = is_among(labels.qrels) & self._request.keeps_labels
            pairs = pairs.filter(is_listed | is_among(relevant) | is_kept)
        return pairs.join(stored_pool.fields(tx, pairs["pair_pk"]), "pair_pk").select(
            "query_id", doc_id="new_id", fields="fields_stored", hidden="hidden_stored"
        )
