"""The passages of an import, and how they stand to a corpus."""

from functools import cached_property

import polars as pl

from annotation.corpus import corpora
from annotation.corpus.contents import Contents
from annotation.corpus.corpora import Corpus
from annotation.corpus.stored import texts
from annotation.formats import addresses
from annotation.formats.bundle import Bundle
from annotation.frames import all_comparable, is_among
from annotation.importing import display
from annotation.importing.chunkings import is_cut_differently
from annotation.importing.stored import corpora as stored

_STRAY_COPIES = 2
_NEARLY_ALL = 0.8
"""A table of passages that lists this share of a corpus lists all that is left of it, and not only what changed."""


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

    def with_same_images(self, twins: pl.DataFrame) -> pl.DataFrame:
        """Of given passages (own_id) and stored ones (doc_id) with the same words, those that may be one product."""
        names = display.with_shown(self.contents.settings, self.bundle.shown).image_fields
        if not names or twins.is_empty():
            return twins
        return self._alike_in(twins, addresses.address_in(addresses.cells_of(names)))

    def with_same_fields(self, twins: pl.DataFrame) -> pl.DataFrame:
        """Of such twins, those that can share one row: otherwise one product's price would replace the other's."""
        return self._alike_in(twins, pl.col("fields"))

    def _alike_in(self, twins: pl.DataFrame, value: pl.Expr) -> pl.DataFrame:
        """A missing value is like any other."""
        known = texts.passages(self.contents.tx, twins["doc_id"].to_list()).select("doc_id", known=value)
        both = twins.join(self.worded.select("own_id", given=value), "own_id", maintain_order="left")
        both = both.join(known, "doc_id", maintain_order="left")
        return both.filter((pl.col("given") == pl.col("known")).fill_null(True)).select(twins.columns)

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
        if self.unknown.is_empty() or self.missing.is_empty():
            return corpora.ALIASES.to_frame()
        twins = self.arrivals.stored.filter(is_among(self.missing, "doc_id"), pl.col("words").is_unique())
        found = with_words(self.unknown).join(twins, "words", maintain_order="left")
        return self.arrivals.with_same_images(found.select("own_id", "doc_id"))

    @property
    def likeness(self) -> int:
        return 2 * (self.unchanged + len(self.renamed)) + len(self.reworded)

    @property
    def lists_nearly_all(self) -> bool:
        listed = len(self.arrivals.worded.filter(is_among(self.present, "own_id"))) + len(self.renamed)
        return listed >= _NEARLY_ALL * len(self.present)

    @cached_property
    def missing(self) -> pl.DataFrame:
        """The members that the import neither gives nor names."""
        arrivals = self.arrivals
        return self.present.filter(~is_among(arrivals.ids, "own_id"), ~is_among(arrivals.by_text, "doc_id"))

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


def has_project_ids(contents: Contents, bundle: Bundle) -> bool:
    """Whether it only names passages, and of several corpora, as the project's export of raw judgments does."""
    if len(contents.chunkings) == 1 or bundle.runs or len(bundle.passages):
        return False
    ids = Arrivals(contents, bundle).ids
    if len(ids.join(contents.passages, left_on="own_id", right_on="doc_id", how="anti")):
        return False
    reused = contents.members(contents.corpus()).filter(pl.col("own_id") != pl.col("doc_id"))
    if len(ids.join(reused, "own_id")) and not ids["own_id"].str.contains("@").any():
        return False
    return all(
        len(ids.filter(~is_among(contents.members(each), "own_id"))) for each in contents.corpora[::-1]
    )
