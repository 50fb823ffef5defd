"""What an import says that it did."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import polars as pl

from annotation.wording import counted, listed, quoted

_OBJECTS = {"tags": "tag", "fields": "field", "hidden": "hidden field"}
_NAMES_SHOWN = 3


@dataclass(frozen=True)
class Imported:
    """What an import added and changed, or would."""

    queries: int
    passages: int
    pairs: int
    runs: int
    labels: int
    gold: int
    model_labels: int
    reworded: int
    """Queries and passages, not yet judged, whose text is replaced."""
    waiting_for_text: int
    """Pairs in the whole pool that are held out of the queue until a text arrives."""
    notes: tuple[str, ...]
    changes: tuple[str, ...] = ()
    """What the project had and is now different, each a phrase such as `the title of 2 passages`."""
    quotes: int = 0
    corpus: str | None = None
    """To which it belongs, if the project has several."""
    new_corpus: bool = False
    run_names: tuple[str, ...] = field(default=(), compare=False)
    """Of the runs that it gave."""
    carried: int = field(default=0, compare=False)
    """How many more pairs have a carried label. Not known in a dry run."""
    number: int | None = field(default=None, compare=False)
    """By which to undo it. None for a dry run, and where nothing was new."""

    @property
    def added(self) -> list[str]:
        return amounts(
            {
                "corpus": self.new_corpus,
                "query": self.queries,
                "passage": self.passages,
                "run": self.runs,
                "pair": self.pairs,
                "quote": self.quotes,
                "label": self.labels,
                "gold label": self.gold,
                "model label": self.model_labels,
            }
        )

    def sentence(self, dry_run: bool = False) -> str:
        verbs = ("Would add", "Would change") if dry_run else ("Added", "Changed")
        said = sentences(dict(zip(verbs, (self.added, self.changes), strict=True)))
        return said or "Nothing new: the project already has all of this."


def amounts(counts: Mapping[str, int]) -> list[str]:
    return [counted(count, noun) for noun, count in counts.items() if count]


def sentences(phrases_by_verb: Mapping[str, Sequence[str]]) -> str:
    """`Added a, b and c. Changed d.`"""
    return " ".join(
        f"{verb} {listed([*phrases], len(phrases))}." for verb, phrases in phrases_by_verb.items() if phrases
    )


def differs(column: str) -> pl.Expr:
    """Whether a value is given, and is not the one in `<column>_stored`."""
    return pl.col(column).is_not_null() & pl.col(column).ne_missing(pl.col(f"{column}_stored"))


def column_changes(
    noun: str, id_: pl.Expr, rows: pl.DataFrame, columns: Sequence[str]
) -> Iterator[tuple[str, str]]:
    """For each of these columns that `differs` in some rows, a phrase for `Imported.changes` and an example."""
    for column in columns:
        changed = rows.filter(differs(column)).select(id_.alias("id"), f"{column}_stored", column).sort("id")
        if changed.is_empty():
            continue
        what = named = column
        name, before, after = changed.row(0)
        if column in _OBJECTS:
            keys = Counter(
                key for row in changed.drop("id").unique(maintain_order=True).rows() for key in _keys(*row)
            )
            plural = "s" * (len(keys) != 1)
            what = f"{_OBJECTS[column]}{plural} {quoted(keys, _NAMES_SHOWN)}".strip()
            for key in _keys(before, after)[:1]:
                named = key
                before, after = (json.loads(each or "{}").get(key) for each in (before, after))
        yield (
            f"the {what} of {counted(len(changed), noun)}",
            f'{noun.capitalize()} "{name}", {named}: {_shown(before)} → {_shown(after)}.',
        )


def _keys(before: str | None, after: str) -> list[str]:
    """Those whose value is new, different or gone."""
    old, new = json.loads(before or "{}"), json.loads(after)
    return [key for key in old | new if old.get(key) != new.get(key)]


def _shown(value: str | None) -> str:
    return "nothing" if value is None else quoted([" ".join(value.split())])
