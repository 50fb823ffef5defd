"""What each import gave, and what stood there before: all that an undo needs.

A journal has a row for each value that the import gave, also where the project had that value already. So
a value stays while any import that gave it stands, in whatever order they are undone. Rows name things by the
user's ids, and mean the same in a copy of the project.
"""

from collections.abc import Iterable

import polars as pl

KEY = ["what", "query_id", "doc_id", "name"]
"""`what` is one of the names below, or `query` or `passage`. A part that does not apply is empty."""
JOURNAL = pl.Schema(dict.fromkeys(KEY, pl.String()) | {"changed": pl.Boolean(), "before": pl.String()})

PAIR_COLUMN, LISTED, LABEL, GOLD, MODEL_LABEL = "pair", "listed", "label", "gold", "model label"
RUN, RUN_DEPTH, PROJECT_DEPTH = "run", "run depth", "project depth"
CORPUS, ALIAS, SUPERSEDED, QUOTE = "corpus", "alias", "superseded", "quote"
SHOWN = "shown"


def entries(what: str, rows: pl.DataFrame, **columns: pl.Expr) -> pl.DataFrame:
    """A journal row for each of these, from their ids and the `name`, `changed` and `before` that are given."""
    ids = {name: pl.col(name) if name in rows.columns else pl.lit("") for name in ("query_id", "doc_id")}
    usual = {"what": pl.lit(what), **ids, "name": pl.lit(""), "changed": pl.lit(True), "before": pl.lit(None)}
    return rows.with_columns(**(usual | columns)).select(JOURNAL.names()).cast(JOURNAL)


def entry(what: str, name: str, changed: bool, before: object) -> pl.DataFrame:
    row = what, "", "", name, changed, None if before is None else str(before)
    return pl.DataFrame([row], JOURNAL, orient="row")


def to_restore(
    number: int, journal: pl.DataFrame, others: Iterable[tuple[int, int | None, pl.DataFrame]]
) -> pl.DataFrame:
    """The keys of an import's journal that no later import holds in place, as they are to be after its undo.

    `others` has every other import's number, `undone_after` and journal. In the result, `changed` says whether
    to put `before` back, and `standing` is the last import that gave the value and still stands, or 0.
    """
    own = journal.with_columns(number=pl.lit(number, pl.Int64), until=pl.lit(2**62, pl.Int64))
    shared = pl.concat(
        [
            own.clear(),
            *(
                rows.join(journal, KEY, how="semi").with_columns(
                    number=pl.lit(other, pl.Int64), until=pl.lit(undone_after, pl.Int64)
                )
                for other, undone_after, rows in others
            ),
        ]
    )
    alone = journal.join(shared, KEY, how="anti").with_columns(standing=pl.lit(0, pl.Int64))
    place, until = pl.col("number"), pl.col("until")
    standing = shared.filter(until.is_null()).group_by(KEY).agg(standing=place.max())
    undone = (
        pl.concat([own.join(shared, KEY, how="semi"), shared])
        .join(standing, KEY, how="left")
        .with_columns(pl.col("standing").fill_null(0))
        .filter(pl.col("standing") < number, place > pl.col("standing"))
        .sort("number")
    )
    # An undo leaves a value that a later import holds, so the last of the two to go takes back both.
    # If all earlier ones were undone before an import came, it found the value as they had left it.
    begins = (until.cum_max().shift(fill_value=0) < place).over(KEY)
    start = undone.filter(begins).group_by(KEY).agg(start=place.max())
    chain = undone.join(start, KEY).filter(place >= pl.col("start"))
    first_change = chain.sort(~pl.col("changed"), "number").unique(KEY, keep="first")
    return pl.concat([alone, first_change.select(alone.columns)])
