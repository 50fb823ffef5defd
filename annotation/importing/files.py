"""An import from its sources to the change that it makes."""

import os
from collections.abc import Callable
from pathlib import PurePath
from typing import TypeVar

import polars as pl

from annotation.advice import Advice
from annotation.corpus.contents import Contents
from annotation.corpus.stored import texts
from annotation.errors import InputError
from annotation.formats.bundle import Bundle
from annotation.formats.columns.catalog import StoredTexts
from annotation.formats.reading import read_bundle
from annotation.formats.request import ImportRequest, Input, Progress
from annotation.formats.roles import Kind
from annotation.formats.text import File
from annotation.importing import edited
from annotation.importing.corpus_choice import CorpusRequest
from annotation.importing.plan import Change, Origin
from annotation.importing.series import SeriesRequest
from annotation.scale import Scale
from annotation.settings import clean_name
from annotation.store.transactions import ProjectStore, Transaction
from annotation.wording import storable

T = TypeVar("T")


def read(
    store: ProjectStore, request: ImportRequest, depth: int | None, replace: bool, by: str, progress: Progress
) -> Change:
    if not request.inputs and depth is None:
        raise InputError("There is nothing to import. Give queries, passages, runs, pairs or labels.")
    with store.read() as tx:
        tx.settings.require_open()  # Before a large file is read for nothing.
        scale = tx.settings.scale
    sources = ", ".join(dict.fromkeys(map(_called, request.inputs))) or f"depth {depth}"
    origin = Origin(clean_name(by, "person"), storable(sources))
    has_passage_table = any(given.kind is Kind.PASSAGES for given in request.inputs)
    corpus = CorpusRequest(request.corpus, request.on_change, has_passage_table)
    if request.series is None and request.date is not None:
        raise InputError("Only the runs of a series have a date.", advice=[Advice(series="NAME")])
    series = None if request.series is None else SeriesRequest.of(request.series, request.date)
    bundle = _bundle(store, request, scale, progress)
    if series and not bundle.runs:
        raise InputError(f'There is no run to put in the series "{series.name}".')
    return Change(bundle, depth, replace, scale=scale, corpus=corpus, origin=origin, series=series)


def _called(given: Input) -> str:
    """`bm25.txt (run)`. A path's folders mean nothing to the rest of the team."""
    source, kind = given.source, given.kind.replace("_", " ")
    if isinstance(source, File):
        return f"{PurePath(source.name).name} ({', '.join(filter(None, [source.sheet, kind]))})"
    name = PurePath(source).name if isinstance(source, str | os.PathLike) else given.name
    return f"{name or 'data from Python'} ({kind})"


def _bundle(store: ProjectStore, request: ImportRequest, scale: Scale, progress: Progress) -> Bundle:
    def look(at: Callable[[Transaction], T]) -> T:  # No transaction stays open while a large file is read.
        with store.read() as tx:
            return at(tx)

    stored = StoredTexts(
        lambda: look(texts.queries),
        lambda: look(texts.passages),
        lambda: look(_named_doc_ids),
        lambda: look(edited.earlier_texts),
    )
    return read_bundle(request, scale, stored, progress)


def _named_doc_ids(tx: Transaction) -> pl.Series:
    contents = Contents.of(tx)
    named = pl.concat(
        [contents.pairs_by_id["doc_id"], *(contents.ranking(run)["doc_id"].unique() for run in contents.runs)]
    )
    return pl.concat([named, contents.with_own_ids(named.to_frame(), contents.corpus())["doc_id"]])
