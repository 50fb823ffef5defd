"""What an import does to the queries, or to the passages."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import polars as pl

from annotation.advice import Advice
from annotation.errors import InputError
from annotation.frames import all_comparable, is_among
from annotation.importing import journal
from annotation.importing.stored import texts as stored
from annotation.importing.stored.texts import MEANING, TextKind
from annotation.importing.summary import column_changes, differs
from annotation.store.transactions import Transaction
from annotation.wording import counted


@dataclass(frozen=True)
class TextChanges:
    kind: TextKind
    known: pl.DataFrame
    """The project's: their key, their id and has_text."""
    new: pl.DataFrame
    """The given ones, then those that pairs only name."""
    changed: pl.DataFrame
    """Given rows that differ from the stored ones, with their key, each column as it is `_stored`, and `reworded`."""
    after: pl.DataFrame
    """The id and has_text of all, as the import leaves them, in the order of their keys."""
    given: pl.DataFrame
    returning: pl.DataFrame
    """The key and id of removed ones that it gives or names, and whether it `gives_text`."""

    @classmethod
    def plan(
        cls,
        tx: Transaction,
        kind: TextKind,
        known: pl.DataFrame,
        removed: pl.DataFrame,
        given: pl.DataFrame,
        named: Sequence[pl.DataFrame],
    ) -> "TextChanges":
        """`removed` are keys, `given` are rows of the bundle, and `named` are tables whose pairs may lack a text."""
        id_ = kind.id
        ids = pl.concat(rows.select(id_) for rows in (known.sort(kind.key), given, *named)).unique(
            maintain_order=True
        )
        new = ids[len(known) :].join(given, id_, how="left", maintain_order="left")
        _refuse(
            kind,
            new.filter(pl.col(id_).str.contains(r"[\x00\x1e\x1f]")),
            "has a control character in its id.",
        )
        for name in kind.columns:
            with_nul = given.filter(pl.col(name).str.contains("\0", literal=True))
            _refuse(kind, with_nul, f"has a NUL character in its {name}. Is this a text file?")
        with_text = pl.concat([known.filter("has_text").select(id_), given.drop_nulls("text").select(id_)])
        after = ids.with_columns(has_text=is_among(with_text, id_))
        returning = known.join(removed, kind.key).select(kind.key, id_)
        if len(returning):
            returning = returning.filter(
                is_among(pl.concat(rows.select(id_) for rows in (given, *named)), id_)
            )
        returning = returning.with_columns(gives_text=is_among(given.drop_nulls("text"), id_))
        changed = _changed(tx, kind, given.join(known.select(kind.key, id_), id_))
        changes = cls(kind, known, new, changed, after, given, returning)
        changes.refuse_rewording(tx)
        return changes

    @property
    def gained(self) -> int:
        """How many more have a text."""
        return int(self.after["has_text"].sum()) - int(self.known["has_text"].sum())

    @property
    def new_texts(self) -> pl.DataFrame:
        """The id and text of those that are added or changed. The text is null where none is given."""
        return pl.concat(rows.select(self.kind.id, "text") for rows in (self.new, self.changed))

    @property
    def reworded(self) -> pl.DataFrame:
        return self.changed.filter("reworded", ~pl.col("removed"))

    def described(self) -> Iterator[tuple[str, str]]:
        """Each change to those that the project has, with an example."""
        noun, present = self.kind.noun, self.changed.filter(~pl.col("removed"))
        had_text = pl.col("text_stored").is_not_null()
        # A passage that gets its text counts as added. A query was counted when it was first named.
        first_text = present.filter(~had_text, pl.col("text").is_not_null())
        if len(first_text) and self.kind is stored.QUERIES:
            yield f"{counted(len(first_text), noun)} that had no text", ""
        rest = present.filter(~is_among(first_text, self.kind.key))
        yield from column_changes(noun, pl.col(self.kind.id), rest, self.kind.columns)

    def journal(self) -> Iterator[pl.DataFrame]:
        id_ = self.kind.id
        for name in self.kind.columns:
            before = self.changed.filter(differs(name)).select(id_, before=f"{name}_stored")
            yield journal.entries(
                self.kind.noun,
                self.given.drop_nulls(name).select(id_).join(before, id_, how="left"),
                name=pl.lit(name),
                changed=is_among(self.new, id_) | is_among(before, id_),
                before=pl.col("before"),
            )

    def write(self, tx: Transaction) -> pl.DataFrame:
        """Returns the key and id of every one."""
        self.refuse_rewording(tx)  # Again: somebody may have judged one since.
        given, named = (
            self.returning.filter(gives_text=gives)[self.kind.key].to_list() for gives in (True, False)
        )
        stored.bring_back(tx, self.kind, given, named)
        stored.update(tx, self.kind, self.changed)
        return pl.concat(
            [self.known.select(self.kind.key, self.kind.id), stored.add(tx, self.kind, self.new)]
        )

    def refuse_rewording(self, tx: Transaction) -> None:
        key, reworded = self.kind.key, self.changed.filter("reworded")
        if pk := stored.first_seen(tx, self.kind, reworded[key].to_list()):
            rows = reworded.filter(pl.col(key) == pk)
            if self.kind is stored.QUERIES:
                _refuse(
                    self.kind,
                    rows,
                    "has been judged or given to judges, and its wording here is different. Edit the query on the "
                    "Data page or with a command, and say whether its labels still count. "
                    "Or give the new text a new id.",
                    Advice("edit-query ID", text="TEXT", labels_hold=True),
                )
            _refuse(
                self.kind,
                rows,
                "has been given to judges, and its text here is different. Import it into a new corpus.",
                Advice(corpus="NEW"),
            )

    def near_misses(self, missing: pl.DataFrame) -> list[tuple[str, str]]:
        """Of these that lack a text: (its id, an id with text that differs only in case, spaces or zeros)."""
        id_ = pl.col(self.kind.id)
        loosely = id_.str.to_lowercase().str.replace_all(r"^[\s0]+|\.0+$|\s", "")
        present = (
            self.after.filter("has_text").select(twin=id_, loosely=loosely).unique("loosely", keep="first")
        )
        found = missing.select(id_, loosely=loosely).join(present, "loosely", maintain_order="left")
        return found.drop("loosely").rows()


def _changed(tx: Transaction, kind: TextKind, given: pl.DataFrame) -> pl.DataFrame:
    """A null means "not given"."""
    both = given.join(stored.read(tx, kind, given[kind.key].to_list()), kind.key, suffix="_stored")
    # A wording that differs only in white space is the stored one.
    for name in {*kind.columns} & {*MEANING}:
        unequal = both.filter(~pl.col("removed"), pl.col(name) != pl.col(f"{name}_stored"))
        same = unequal.filter(all_comparable(unequal[name]) == all_comparable(unequal[f"{name}_stored"]))
        both = both.with_columns(
            pl.when(is_among(same, kind.key)).then(f"{name}_stored").otherwise(name).alias(name)
        )
    reworded = [pl.col(name) != pl.col(f"{name}_stored") for name in kind.columns if name in MEANING]
    both = both.with_columns(reworded=pl.any_horizontal(reworded).fill_null(False))
    # What an undone import left behind is replaced whole.
    is_left_over = pl.col("removed") & pl.col("text_stored").is_not_null() & pl.col("text").is_not_null()
    both = both.with_columns(pl.when(~is_left_over).then(f"{name}_stored") for name in kind.columns)
    return both.filter(pl.any_horizontal(map(differs, kind.columns)))


def _refuse(kind: TextKind, rows: pl.DataFrame, problem: str, *advice: Advice) -> None:
    for row in rows.head(1).iter_rows(named=True):
        raise InputError(f'{kind.noun} "{row[kind.id]}" {problem}', row["source"], row["line"], advice=advice)
