"""What an import does to the pool."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import polars as pl

from annotation.corpus.contents import Contents
from annotation.corpus.pairs import with_id_hash
from annotation.frames import IDS, is_among, look_up
from annotation.importing import journal
from annotation.importing.runs import RunChanges
from annotation.importing.stored import pool as stored
from annotation.importing.stored.pool import FIELDS, FLAGS
from annotation.importing.summary import column_changes, differs
from annotation.settings import OVERLAP_SLOTS
from annotation.store.transactions import Transaction

# Steps of the golden ratio put the overlap slots of neighbouring pairs as far apart as can be.
_SLOT_STEP = 6_181


def flagged(pairs: pl.DataFrame, *flags: str) -> pl.DataFrame:
    """These pairs' ids, with the flags that the import sets on them."""
    return pairs.select(IDS).with_columns(**{flag: pl.lit(flag in flags) for flag in FLAGS})


@dataclass(frozen=True)
class PairChanges:
    known: pl.DataFrame
    """The project's pairs: their ids, pair_pk and new fields, and each flag as it will be and as it `was_`."""
    new: pl.DataFrame
    """In the order in which they are to be stored."""
    described: pl.DataFrame
    """The `known` pairs that are given fields, also with those that are `_stored`."""

    @classmethod
    def plan(
        cls,
        contents: Contents,
        wanted: Sequence[pl.DataFrame],
        described: pl.DataFrame,
        queries: pl.DataFrame,
        runs: RunChanges,
        unlisted: pl.DataFrame,
    ) -> "PairChanges":
        """`wanted` are `flagged` pairs, `described` has fields for some, and `queries` has all ids in order.

        If the runs shrink, a pair that only they had pooled stays only if it is among the wanted, or was put
        first for a run that stays. The `unlisted` pairs no longer count as having come by name.
        """
        given = pl.concat(wanted).group_by(IDS).agg(pl.col(FLAGS).any())
        given = given.join(described.select(*IDS, *FIELDS), IDS, how="left")
        before = stored.flags(contents.tx).rename({flag: f"was_{flag}" for flag in FLAGS})
        kept = {flag: pl.col(f"was_{flag}") for flag in FLAGS}
        known = contents.with_ids(before).join(given, IDS, how="left")
        known = known.with_columns(given_by_name=pl.col("listed").fill_null(False))
        if runs.shrinks:
            is_unlisted = is_among(unlisted.join(known, IDS))
            kept["listed"] &= ~is_unlisted
            kept["requested"] &= ~is_unlisted
            abandoned = runs.abandoned(known.filter("was_requested", ~pl.col("was_listed")))
            kept["requested"] &= ~is_among(abandoned.join(known, IDS))
            left = runs.left_to_past_runs(
                known.filter(~is_unlisted, pl.col("is_carried") | ~pl.col("was_requested"))
            )
            kept["pooled"] &= kept["listed"] | kept["requested"] | is_among(left)
        known = known.with_columns(pl.col(flag).fill_null(False) | kept[flag] for flag in FLAGS)

        with_fields = known.filter(pl.any_horizontal(pl.col(FIELDS).is_not_null()))

        # Keys and slots follow the order of judging, which is blind to rank.
        new = with_id_hash(given.join(known, IDS, how="anti")).join(
            queries.select("query_id").with_row_index(), "query_id"
        )
        place = pl.int_range(len(known), len(known) + len(new))
        return cls(
            known,
            new.sort("index", "id_hash", "doc_id").with_columns(
                overlap_slot=place * _SLOT_STEP % OVERLAP_SLOTS
            ),
            with_fields.join(stored.fields(contents.tx, with_fields["pair_pk"]), "pair_pk"),
        )

    @property
    def added(self) -> int:
        return len(self.joining)

    @property
    def joining(self) -> pl.DataFrame:
        """The ids of those that are added to the pool."""
        returning = self.known.filter("pooled", ~pl.col("was_pooled"))
        return pl.concat(rows.select(IDS) for rows in (self.new.filter("pooled"), returning))

    @property
    def leaving(self) -> int:
        """The pool, unless somebody has worked on them."""
        return len(self.known.filter("was_pooled", ~pl.col("pooled")))

    def field_changes(self) -> Iterator[tuple[str, str]]:
        """Of pairs that were in the pool, each with an example."""
        ids = pl.concat_str(IDS, separator=" / ")
        return column_changes("pair", ids, self.described.filter("was_pooled"), FIELDS)

    def journal(self) -> Iterator[pl.DataFrame]:
        yield journal.entries(journal.LISTED, self.new.filter("listed"))
        yield journal.entries(
            journal.LISTED, self.known.filter("given_by_name"), changed=~pl.col("was_listed")
        )
        for name in FIELDS:
            yield journal.entries(journal.PAIR_COLUMN, self.new.drop_nulls(name), name=pl.lit(name))
            yield journal.entries(
                journal.PAIR_COLUMN,
                self.described.drop_nulls(name),
                name=pl.lit(name),
                changed=differs(name),
                before=pl.col(f"{name}_stored"),
            )

    @property
    def pooled(self) -> pl.DataFrame:
        """The ids of the whole pool, as the import leaves it."""
        return pl.concat(rows.filter("pooled").select(IDS) for rows in (self.known, self.new))

    @property
    def changes_flags(self) -> bool:
        return not self.known.filter(
            pl.any_horizontal(pl.col(flag) != pl.col(f"was_{flag}") for flag in FLAGS)
        ).is_empty()

    def write(self, tx: Transaction, queries: pl.DataFrame, passages: pl.DataFrame) -> pl.DataFrame:
        """Takes the keys of the queries and passages, and returns the ids and pair_pk of the new pairs."""
        for flag in FLAGS:
            changed = self.known.filter(pl.col(flag) != pl.col(f"was_{flag}"))
            for value in (True, False):
                stored.set_flag(tx, changed.filter(pl.col(flag) == value)["pair_pk"], flag, value)
        stored.set_fields(tx, self.described.filter(pl.any_horizontal(map(differs, FIELDS))))
        keys = (
            look_up(self.new, queries, "query_pk", on="query_id"),
            look_up(self.new, passages, "passage_pk", on="doc_id"),
        )
        return self.new.select(IDS).with_columns(pair_pk=stored.add_pairs(tx, self.new.with_columns(keys)))
