"""To which corpus an import belongs: one that the project has, or a new one."""

from dataclasses import dataclass
from functools import cached_property

import polars as pl

from annotation.corpus import corpora
from annotation.corpus.contents import Contents
from annotation.corpus.corpora import FIRST, Corpus
from annotation.corpus.stored import texts
from annotation.errors import InputError
from annotation.formats.bundle import Bundle
from annotation.frames import all_comparable, is_among
from annotation.importing.chunkings import is_cut_differently
from annotation.importing.stored import corpora as stored
from annotation.importing.stored.texts import PASSAGES, first_seen
from annotation.settings import clean_name
from annotation.wording import counted

ON_CHANGE = ("rejudge", "keep")
_STRAY_COPIES = 2
_NEARLY_ALL = 0.8
"""A table of passages that lists this share of a corpus lists all that is left of it, and not only what changed."""


@dataclass(frozen=True)
class CorpusRequest:
    name: str | None = None
    on_change: str = "rejudge"
    has_passage_table: bool = False
    """As against the passages that a log or a table of pairs happens to show."""

    def __post_init__(self) -> None:
        if self.on_change not in ON_CHANGE:
            raise InputError(f'on-change must be {" or ".join(ON_CHANGE)}, not "{self.on_change}".')

    @property
    def keeps_labels(self) -> bool:
        return self.on_change == "keep"


class Arrivals:
    """The passages that a bundle gives or names. Its ids are a corpus's own, but for those `found_by_text`."""

    def __init__(self, contents: Contents, bundle: Bundle) -> None:
        self.contents, self.bundle = contents, bundle
        self.by_text = bundle.found_by_text.to_frame("doc_id")
        described = bundle.passages.filter(~is_among(self.by_text, "doc_id")).rename({"doc_id": "own_id"})
        self.worded = described.filter(pl.col("text").is_not_null() | pl.col("title").is_not_null())

    @cached_property
    def ids(self) -> pl.DataFrame:
        """own_id of each, once."""
        bundle = self.bundle
        tables = bundle.passages, bundle.pairs, bundle.labels, bundle.gold, bundle.model_labels
        ids = pl.concat(
            rows.select(pl.col("doc_id").cast(pl.String)) for rows in (*tables, *bundle.runs.values())
        )
        return (
            ids.unique(maintain_order=True).join(self.by_text, "doc_id", how="anti").select(own_id="doc_id")
        )

    @cached_property
    def stored(self) -> pl.DataFrame:
        """doc_id, text, title and `words`, of all the project's passages that have a text."""
        return with_words(stored.wordings(self.contents.tx))


def with_words(passages: pl.DataFrame) -> pl.DataFrame:
    """Adds `words`: equal for texts and titles that differ only in white space."""
    text, title = (all_comparable(passages[name].fill_null("")) for name in ("text", "title"))
    return passages.with_columns(words=title + "\n" + text)


class Fit:
    """How what arrives stands to one corpus."""

    def __init__(self, arrivals: Arrivals, corpus: Corpus) -> None:
        self.arrivals, self.corpus = arrivals, corpus
        self.members = arrivals.contents.members(corpus)
        self.present = self.members.filter("has_text")
        known = arrivals.worded.join(self.members, "own_id", maintain_order="left")
        before = texts.passages(arrivals.contents.tx, known["doc_id"].to_list())
        both = known.join(before, "doc_id", suffix="_stored", maintain_order="left")
        unequal = both.filter(
            pl.any_horizontal(pl.col(name) != pl.col(f"{name}_stored") for name in ("text", "title"))
        )
        differ = (
            all_comparable(unequal[name]) != all_comparable(unequal[f"{name}_stored"])
            for name in ("text", "title")
        )
        self.changed = unequal.filter(pl.any_horizontal(differ))
        """The given rows whose id has another wording here, with the member's columns and those `_stored`."""
        self.reworded = self.changed.filter("has_text")
        """Not those that an undone import left behind."""
        self.unknown = arrivals.worded.drop_nulls("text").join(
            self.members, "own_id", how="anti", maintain_order="left"
        )

    @cached_property
    def unchanged(self) -> int:
        """How many of those that arrive are passages of this corpus."""
        by_id = self.present.filter(is_among(self.arrivals.ids, "own_id"), ~is_among(self.changed, "own_id"))
        return len(by_id) + len(self.present.filter(is_among(self.arrivals.by_text, "doc_id")))

    @cached_property
    def renamed(self) -> pl.DataFrame:
        """own_id of the `unknown` that have the words of a passage whose own id does not come, and its doc_id."""
        absent = (
            self.present.filter(
                ~is_among(self.arrivals.ids, "own_id"), ~is_among(self.arrivals.by_text, "doc_id")
            )
            if len(self.unknown)
            else self.present.clear()
        )
        if absent.is_empty():
            return corpora.ALIASES.to_frame()
        twins = self.arrivals.stored.filter(is_among(absent, "doc_id"), pl.col("words").is_unique())
        return with_words(self.unknown).join(twins, "words", maintain_order="left").select("own_id", "doc_id")

    @property
    def likeness(self) -> int:
        return 2 * (self.unchanged + len(self.renamed)) + len(self.reworded)

    @property
    def lists_nearly_all(self) -> bool:
        listed = len(self.arrivals.worded.filter(is_among(self.present, "own_id"))) + len(self.renamed)
        return listed >= _NEARLY_ALL * len(self.present)

    @property
    def has_new_ids(self) -> bool:
        """As against a stray copy or two, which every collection has."""
        renamed = len(self.renamed)
        is_the_rule = renamed > _STRAY_COPIES and 2 * renamed >= min(len(self.unknown), len(self.present))
        return is_the_rule or (renamed > 0 and self.lists_nearly_all)

    def is_cut_differently(self, ids_are_stable: bool) -> bool:
        new = pl.concat(
            rows.select("own_id", "text")
            for rows in (self.unknown, *(() if ids_are_stable else (self.reworded,)))
        ).drop_nulls()
        if new.is_empty() or self.present.is_empty():
            return False
        known = self.present.select("own_id", "doc_id").join(
            self.arrivals.stored, "doc_id", maintain_order="left"
        )
        new = new.filter(~all_comparable(new["text"]).is_in(all_comparable(known["text"]).implode()))
        return is_cut_differently(new, known, len(self.arrivals.worded) + len(self.arrivals.by_text))


@dataclass(frozen=True)
class CorpusChoice:
    corpus: Corpus
    fit: Fit
    """To this corpus or, if it is new, to the one that it is most like."""
    is_new: bool = False
    inherits: bool = False
    """It holds the passages of the other that the import does not mention."""
    reason: str = ""

    @property
    def is_revision(self) -> bool:
        """Whether ids mean the same things as in the corpus of the fit."""
        return self.corpus.chunking == self.fit.corpus.chunking


def choose(arrivals: Arrivals, request: CorpusRequest, replace: bool) -> CorpusChoice:
    contents = arrivals.contents
    name = None if request.name is None else clean_name(request.name, "corpus")
    if name in [corpus.name for corpus in contents.corpora]:
        return CorpusChoice(contents.corpus(name), Fit(arrivals, contents.corpus(name)))
    is_first = name is None or not (
        contents.runs and arrivals.bundle.runs
    )  # Or its texts come after its run.
    if len(contents.corpora) == 1 and not contents.passages_with_text and is_first:
        first = contents.corpora[0]
        return CorpusChoice(Corpus(FIRST, name or first.name, FIRST, first.created_at), Fit(arrivals, first))

    # The same files again belong where they went before, and not to a later week.
    again = {contents.corpus_of(run) for run in contents.runs if run.name in arrivals.bundle.runs}
    if (
        name is None
        and not replace
        and len(again) == 1
        and (fit := Fit(arrivals, again.pop())).changed.is_empty()
    ):
        return CorpusChoice(fit.corpus, fit)

    newest = {corpus.chunking: corpus for corpus in contents.corpora}.values()
    fits = [Fit(arrivals, corpus) for corpus in sorted(newest, key=lambda corpus: -corpus.number)]
    fit = fits[0] if len(fits) == 1 else max(fits, key=lambda each: each.likeness)
    is_recut = fit.is_cut_differently(ids_are_stable=request.keeps_labels)
    if is_recut:
        reason = f'its passages are cut differently from those of "{fit.corpus.name}"'
    elif len(fit.reworded) and not _is_correction(fit):
        reason = f"the text of {counted(len(fit.reworded), 'known id')} has changed"
    elif fit.has_new_ids:
        reason = f"{counted(len(fit.renamed), 'known passage')} came under new ids"
    elif name is None:
        return CorpusChoice(fit.corpus, fit)
    else:
        reason = ""
    return _new_corpus(fit, request, name, is_recut, reason)


def _new_corpus(
    fit: Fit, request: CorpusRequest, name: str | None, is_recut: bool, reason: str
) -> CorpusChoice:
    contents = fit.arrivals.contents
    met = fit.unchanged + len(fit.renamed) + len(fit.reworded)
    is_revision = not is_recut and (
        len(fit.reworded) > 0 or met >= min(len(fit.unknown), len(fit.present) / 2)
    )
    is_whole = request.has_passage_table and fit.lists_nearly_all
    number, taken = max(contents.chunkings) + 1, {corpus.name for corpus in contents.corpora}
    names = map(corpora.default_name, range(len(taken) + 1, 2 * len(taken) + 2))
    name = name or next(each for each in names if each not in taken)
    corpus = Corpus(number, name, fit.corpus.chunking if is_revision else number, 0)
    return CorpusChoice(corpus, fit, True, is_revision and not is_whole, reason)


def _is_correction(fit: Fit) -> bool:
    """Until judging begins, a new text with no run of its own only mends the old one."""
    contents = fit.arrivals.contents
    if fit.arrivals.bundle.runs or len(fit.reworded.filter(pl.col("home") != fit.corpus.number)):
        return False
    if any(run.corpus == fit.corpus.number for run in contents.runs) and (
        2 * len(fit.reworded) > len(fit.present) or stored.judging_has_begun(contents.tx)
    ):
        return False
    return first_seen(contents.tx, PASSAGES, fit.reworded["passage_pk"].to_list()) is None
