"""Logs that come in one import and are cut differently. Each chunking is imported by itself, into its own corpus."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import polars as pl

from annotation.corpus.stored import texts
from annotation.formats.bundle import Bundle
from annotation.frames import all_comparable, is_among
from annotation.importing import plan, preview
from annotation.importing.chunkings import is_cut_differently
from annotation.importing.plan import Change
from annotation.importing.preview import ImportPreview
from annotation.importing.summary import Imported
from annotation.store.transactions import ProjectStore, Transaction
from annotation.wording import listed, quoted

_COUNTS = (
    "queries",
    "passages",
    "pairs",
    "runs",
    "labels",
    "gold",
    "model_labels",
    "reworded",
    "quotes",
    "carried",
)
_BY_PASSAGE = ("passages", "pairs", "labels", "gold", "model_labels")


def save(store: ProjectStore, change: Change, on_step: Callable[[str], object]) -> Imported:
    parts = _parts(store, change)
    for part in parts[1:]:  # Whatever one of them would be refused for, before the first is stored.
        preview.preview(store, part)
    saved = [plan.save(store, part, on_step) for part in parts]
    numbers = [str(each.number) for each in saved if each.number]
    if len(numbers) > 1:
        return _summed(saved, f"These are the imports {listed(numbers)}. Each is undone by itself.")
    return _summed(saved)


def look(store: ProjectStore, change: Change) -> ImportPreview:
    seen = [preview.preview(store, part) for part in _parts(store, change)]
    first, *others = (each.imported for each in seen)
    # None of them is stored, so each is shown as if it came first.
    imported = _summed([first, *(replace(each, queries=0, notes=()) for each in others)])
    return ImportPreview(imported, seen[0].pairs, tuple(count for each in seen for count in each.labels))


def _parts(store: ProjectStore, change: Change) -> list[Change]:
    bundle = change.bundle
    if len(bundle.asked) < 2 or change.corpus is None or change.corpus.name:
        return [change]
    with store.read() as tx:
        first, *others = _by_chunking(tx, bundle)
    if not others:
        return [change]
    # The first takes all that is not the others' alone.
    later = [name for names in others for name in names]
    own = _ranked(bundle, [name for name in bundle.runs if name not in later])
    theirs = _ranked(bundle, later).filter(~is_among(own, "doc_id"))
    note = (
        f"These runs are chunked differently, so each chunking gets its own import and its own corpus: "
        f"{quoted(names[0] for names in (first, *others))}."
    )
    bundles = [
        _only(bundle, [*bundle.runs.keys() - later], ~is_among(theirs, "doc_id"), (note, *bundle.notes))
    ]
    bundles += [_only(bundle, names, is_among(_ranked(bundle, names), "doc_id"), ()) for names in others]
    return [replace(change, bundle=each) for each in bundles]


def _by_chunking(tx: Transaction, bundle: Bundle) -> list[list[str]]:
    """The logs' names."""
    tables = bundle.passages, texts.passages(tx, bundle.found_by_text.to_list())
    given = pl.concat(rows.select("doc_id", "text") for rows in tables).drop_nulls()
    given = given.with_columns(all_comparable(given["text"]), own_id="doc_id")
    groups: list[list[str]] = []
    for name in bundle.asked:
        own = given.filter(is_among(_ranked(bundle, [name]), "doc_id"))
        for names in groups:
            known = given.filter(is_among(_ranked(bundle, names), "doc_id"))
            if not is_cut_differently(own.filter(~is_among(known, "text")), known, len(own)):
                names.append(name)
                break
        else:
            groups.append([name])
    return groups


def _ranked(bundle: Bundle, names: Sequence[str]) -> pl.DataFrame:
    return pl.concat(bundle.runs[name].select(pl.col("doc_id").cast(pl.String)) for name in names).unique()


def _only(bundle: Bundle, names: Sequence[str], passages: pl.Expr, notes: tuple[str, ...]) -> Bundle:
    return replace(
        bundle,
        runs={name: run for name, run in bundle.runs.items() if name in names},
        asked={name: asked for name, asked in bundle.asked.items() if name in names},
        found_by_text=bundle.found_by_text.to_frame("doc_id").filter(passages)["doc_id"],
        notes=notes,
        **{name: getattr(bundle, name).filter(passages) for name in _BY_PASSAGE},
    )


def _summed(parts: Sequence[Imported], *more_notes: str) -> Imported:
    """It has the last one's number and corpus."""
    counts: dict[str, Any] = {name: sum(getattr(part, name) for part in parts) for name in _COUNTS}
    return replace(
        parts[-1],
        notes=(*(note for part in parts for note in part.notes), *more_notes),
        changes=tuple(change for part in parts for change in part.changes),
        run_names=tuple(name for part in parts for name in part.run_names),
        **counts,
    )
