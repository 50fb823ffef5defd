"""Stores what was read in a project, all or nothing.

What there is to write is worked out first, without the lock, and that is also the preview.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import polars as pl

from annotation.corpus.contents import Contents
from annotation.formats.bundle import PAIRS, Bundle
from annotation.frames import is_among
from annotation.importing import answers, arrivals, corpora, edited, journal, own_ids, titles
from annotation.importing.corpus_choice import CorpusRequest
from annotation.importing.display import DisplayChanges
from annotation.importing.labels import NewLabels
from annotation.importing.pairs import PairChanges, flagged
from annotation.importing.runs import RunChanges
from annotation.importing.series import SeriesRequest
from annotation.importing.stored import corpora as stored_corpora
from annotation.importing.stored import imports
from annotation.importing.stored import pool as stored_pool
from annotation.importing.stored.texts import PASSAGES, QUERIES
from annotation.importing.summary import Imported
from annotation.importing.texts import TextChanges
from annotation.judging.stored import asking
from annotation.qrels.carrying.of_project import CARRIED, can_carry
from annotation.qrels.labels import ProjectLabels
from annotation.scale import Scale
from annotation.store import bulk
from annotation.store.transactions import ProjectStore, Transaction
from annotation.wording import counted

_EXAMPLES = 5
_NO_PAIR = 2**31 - 1
"""Above every key."""


class Origin(NamedTuple):
    """For the list of imports."""

    by: str
    sources: str


@dataclass(frozen=True)
class Change:
    bundle: Bundle = field(default_factory=Bundle)
    depth: int | None = None
    """For the bundle's runs, or for all runs if it has none. None: the depth that the project last used."""
    replace: bool = False
    """Let a run take the place of another of the same name."""
    depths: Mapping[str, int | None] = field(default_factory=dict)
    """Stored runs' new depths; None removes the run."""
    urgent: pl.DataFrame = field(default_factory=PAIRS.to_frame)
    """The ids of pairs to pool and judge first, whatever the project's order."""
    scale: Scale | None = None
    """The one on which the bundle's labels were read."""
    corpus: CorpusRequest | None = None
    """With one, the bundle's ids are a corpus's own. Otherwise they are the project's."""
    origin: Origin | None = None
    """With one, the change is listed as an import and can be undone."""
    unlisted: pl.DataFrame | None = None
    """For an undo: the ids of pairs that leave the pool unless a run or a label holds them there."""
    restored: Mapping[str, Mapping[str, object]] = field(default_factory=dict)
    """For an undo: what the rows of the bundle's runs said before they were replaced."""
    series: SeriesRequest | None = None
    """The one that the bundle's runs join."""


def save(
    store: ProjectStore, change: Change, on_step: Callable[[str], object] = lambda step: None
) -> Imported:
    while True:
        on_step("Comparing with the project")
        with store.read() as tx:
            plan = ImportPlan(tx, change)
            summary = plan.summary
            is_listed = change.origin and (
                summary.added or summary.changes or plan.pairs.changes_flags or plan.changes_corpus
            )
            carried_before = _carried(tx)
            number = imports.last_number(tx) + 1 if is_listed else None
        packed = bulk.pack(plan.journal()) if number else b""
        on_step("Saving")
        with suppress(OvertakenError):
            with store.change() as tx:
                if tx.revision != plan.revision:
                    raise OvertakenError
                if number and change.origin:
                    imports.add(tx, number, *change.origin, summary.sentence(), packed)
                    plan.runs.keep_replaced(tx)
                asking.after_change(tx, plan.write(tx, number))
            asking.plan(store)
            with store.read() as tx:
                carried = len(_carried(tx).filter(~is_among(carried_before)))
            note = f"The import carried {counted(carried, 'label')} from quotes or from text that was already judged."
            return replace(
                summary, number=number, carried=carried, notes=(*summary.notes, *[note] * bool(carried))
            )


def _carried(tx: Transaction) -> pl.DataFrame:
    return ProjectLabels.of(tx).carried if can_carry(Contents.of(tx)) else CARRIED.to_frame()


class OvertakenError(Exception):
    """The project changed between the plan and the lock."""


class ImportPlan:
    def __init__(self, tx: Transaction, change: Change) -> None:
        tx.settings.require_open()
        bundle, contents = edited.with_edits_kept(tx, change.bundle), Contents.of(tx)
        self.revision, self._depth_before = tx.revision, contents.settings.depth
        if change.series:
            bundle = change.series.with_run_named(contents, bundle)
        self.corpus, unlisted = None, change.unlisted
        request = (
            None if change.corpus is None or arrivals.has_project_ids(contents, bundle) else change.corpus
        )
        if request:
            bundle = answers.with_references_as_quotes(contents, titles.settled(contents, bundle))
        self.quotes = answers.given_quotes(contents, bundle)
        if request:
            self.corpus = corpora.CorpusChanges(contents, bundle, request, change.replace)
            bundle = answers.with_holders_pooled(
                contents, self.corpus.bundle, self.corpus.corpus, self.quotes
            )
            unlisted = self.corpus.superseded if len(self.corpus.superseded) else None
        self.bundle, self.display = bundle, DisplayChanges(tx.settings, bundle)
        number, renamed = (self.corpus.corpus.number, self.corpus.rankings) if self.corpus else (None, None)
        self.runs = RunChanges(
            contents,
            bundle,
            change.depth,
            change.replace,
            change.depths,
            unlisted is not None,
            number,
            renamed,
            change.series,
            change.restored,
        )
        deeper = [depth for depth in change.depths.values() if depth and depth > contents.settings.depth]
        self.depth = change.depth or max(deeper, default=None)
        wanted = [
            flagged(bundle.pairs, "pooled", "listed"),
            flagged(change.urgent, "pooled", "requested"),
            *(flagged(labels, "pooled", "listed") for labels in (bundle.labels, bundle.gold)),
            *(flagged(top, "pooled") for top in self.runs.tops.values()),
            flagged(bundle.model_labels),
        ]
        self.queries = TextChanges.plan(
            tx, QUERIES, contents.queries, contents.removed_queries, bundle.queries, [*wanted, self.quotes]
        )
        self.passages = TextChanges.plan(
            tx, PASSAGES, contents.passages, contents.removed_passages, bundle.passages, wanted
        )
        new = self.passages.new
        new = self.corpus.origins(new) if self.corpus else own_ids.with_homes(contents, new)
        self.passages = replace(self.passages, new=new)
        unlisted = PAIRS.to_frame() if unlisted is None else unlisted
        self.pairs = PairChanges.plan(contents, wanted, bundle.pairs, self.queries.after, self.runs, unlisted)
        self.labels = NewLabels.plan(tx, bundle, self.pairs.known, self.passages.new_texts, change.scale)
        removed = contents.queries.join(contents.removed_queries, "query_pk")
        absent = removed.filter(~is_among(self.queries.returning, "query_pk"))["query_id"].sort().to_list()
        absent = sorted({*absent, *contents.retired_queries["query_id"]})
        notes = (
            *(self.corpus.notes() if self.corpus else ()),
            *bundle.notes,
            *self.labels.notes,
            *self.display.notes([self.passages.changed, self.pairs.described]),
            *self.runs.note_absent(len(self.queries.after), absent, lambda: self._labelled_queries(tx)),
        )
        if not self.runs.shrinks or bundle.runs:
            notes += (*edited.about_retired(contents, [bundle.queries, bundle.passages, *wanted]),)
        self.summary = self._summarise(tx, notes)

    @property
    def changes_corpus(self) -> bool:
        return bool(self.corpus and self.corpus.is_change)

    def journal(self) -> pl.DataFrame:
        rows = [
            row
            for part in (
                self.queries,
                self.passages,
                self.pairs,
                self.labels,
                self.runs,
                self.corpus,
                self.display,
            )
            for row in (part.journal() if part else ())
        ]
        rows.append(
            journal.entries(journal.QUOTE, self.quotes, name=pl.col("quote"), changed=pl.col("is_new"))
        )
        if self.depth:
            before = self._depth_before
            rows.append(journal.entry(journal.PROJECT_DEPTH, "", self.depth != before, before))
        return pl.concat(rows)

    def write(self, tx: Transaction, number: int | None = None) -> int:
        """At the revision of the plan. Returns what `asking.after_change`, which must follow, takes."""
        self.runs.write(tx)
        if self.corpus:
            self.corpus.write(tx, self.passages.returning)
        queries = self.queries.write(tx)
        new_pairs = self.pairs.write(tx, queries, self.passages.write(tx))
        stored_corpora.add_quotes(
            tx, self.quotes.filter("is_new").join(queries, "query_id", maintain_order="left")
        )
        self.labels.write(tx, new_pairs, number)
        if self.display.new:
            stored_pool.set_display(tx, self.display.settings)
        if self.depth:
            stored_pool.set_usual_depth(tx, int(self.depth))
        return self._first_affected(new_pairs)

    def _labelled_queries(self, tx: Transaction) -> set[str]:
        """Their ids, after the import."""
        stored = Contents.of(tx).with_ids(ProjectLabels.of(tx).answered_by_people)
        labelled = stored, self.bundle.labels, self.bundle.gold
        return set(pl.concat(rows["query_id"] for rows in labelled).unique())

    def _first_affected(self, new_pairs: pl.DataFrame) -> int:
        """The lowest key of a pair whose seats may have changed."""
        if self.pairs.changes_flags or len(self.queries.changed) or len(self.passages.changed):
            return 0
        affected = pl.concat(
            rows.select("pair_pk") for rows in (new_pairs, self.labels.labels, self.labels.gold)
        )
        return affected.min().item() or _NO_PAIR

    def _summarise(self, tx: Transaction, notes: tuple[str, ...]) -> Imported:
        texts = self.queries, self.passages
        lacks_text = (is_among(each.after.filter(~pl.col("has_text")), each.kind.id) for each in texts)
        waiting = Contents.of(tx).not_retired(self.pairs.pooled.filter(pl.any_horizontal(lacks_text)))
        if len(waiting):
            held = "1 pair is" if len(waiting) == 1 else f"{len(waiting):,} pairs are"
            notes += (f"{held} kept out of the queue until the missing text is imported.",)
            notes += tuple(note for each in texts for note in _about_missing(each, waiting))
        described = [*self.queries.described(), *self.passages.described(), *self.pairs.field_changes()]
        notes += tuple(example for _, example in described if example)
        returning = (
            self.queries.returning.filter(~is_among(Contents.of(tx).waiting_for_text, "query_pk"))
            if len(self.queries.returning)
            else ()
        )
        return Imported(
            queries=len(self.queries.new) + len(returning),
            passages=self.passages.gained,
            pairs=len(Contents.of(tx).not_retired(self.pairs.joining)),
            runs=self.runs.added,
            labels=len(self.labels.labels),
            gold=len(self.labels.gold),
            model_labels=len(self.labels.model_labels),
            reworded=len(self.queries.reworded) + len(self.passages.reworded),
            waiting_for_text=len(waiting),
            notes=notes,
            run_names=tuple(self.bundle.runs),
            quotes=int(self.quotes["is_new"].sum()),
            corpus=self.corpus.corpus.name if self.corpus and self.corpus.is_one_of_several else None,
            new_corpus=bool(self.corpus and self.corpus.choice.is_new),
            changes=(*(phrase for phrase, _ in described), *self._other_changes(tx)),
        )

    def _other_changes(self, tx: Transaction) -> Iterator[str]:
        yield from self.corpus.changes() if self.corpus else ()
        yield from self.labels.changes()
        yield from self.runs.changes()
        yield from self.display.changes()
        if self.pairs.leaving:
            labels = ProjectLabels.of(tx)
            leaving = labels.contents.not_retired(self.pairs.known.filter("was_pooled", ~pl.col("pooled")))
            if count := len(leaving.filter(~is_among(labels.judgments), ~is_among(labels.decisions))):
                yield f"the pool, which loses {counted(count, 'unjudged pair')}"
        # The first runs set the depth. After those, it is a change.
        if self.depth and self.depth != self._depth_before and (self.runs.known or not self.runs.content):
            yield f"the project's depth from {self._depth_before} to {self.depth}"


def _about_missing(texts: TextChanges, waiting: pl.DataFrame) -> Iterator[str]:
    id_, noun = texts.kind.id, texts.kind.noun
    missing = texts.after.filter(~pl.col("has_text"), is_among(waiting, id_))
    if missing.is_empty():
        return
    more = f" and {len(missing) - _EXAMPLES:,} more" if len(missing) > _EXAMPLES else ""
    yield f"There is no text for {noun} {', '.join(missing[id_].head(_EXAMPLES))}{more}."
    if twins := texts.near_misses(missing):
        yield (
            f"Ids must match exactly, and there is only a near match for {counted(len(twins), 'id')}: "
            f'{noun} "{twins[0][0]}" has no text, but "{twins[0][1]}" has one.'
        )
