"""A retriever's hits as what an import takes: one run, and its passages."""

import json
from collections.abc import Collection, Iterator, Mapping, Sequence

import polars as pl

from annotation.advice import Note
from annotation.corpus.contents import Contents
from annotation.corpus.stored import texts
from annotation.formats.bundle import PASSAGES, Bundle
from annotation.formats.columns.ids import KnownIds
from annotation.formats.columns.texts import passage_ids
from annotation.frames import IDS, all_comparable, is_among
from annotation.retrievers.failures import RetrieverError
from annotation.retrievers.hits import Hit
from annotation.wording import counted, quoted

_HITS = pl.Schema(
    dict.fromkeys(("query_id", "doc_id", "text", "title"), pl.String())
    | {"is_bare": pl.Boolean(), "rank": pl.Int64()}
)
_LIKE_AN_ID = r"^[!-~]{1,200}$"


def bundle_of(contents: Contents, answers: Mapping[str, Sequence[Hit]], shown: Collection[str]) -> Bundle:
    """`answers` has each query's hits. Of their other keys, judges see those that are `shown`."""
    rows = pl.DataFrame(
        [
            (query_id, hit.doc_id, hit.text, hit.title, hit.is_bare, rank)
            for query_id, hits in answers.items()
            for rank, hit in enumerate(hits, 1)
        ],
        _HITS,
        orient="row",
    )
    known = KnownIds(lambda: texts.passages(contents.tx))
    rows = _with_ids(_with_titles_as_texts(contents, _with_bare_ids(contents, rows)), known)
    _refuse_two_texts(rows)
    others = _others(rows["doc_id"], (hit.others for hits in answers.values() for hit in hits))
    passages = rows.group_by("doc_id", maintain_order=True).agg(
        pl.col("text", "title").first(ignore_nulls=True)
    )
    passages = passages.with_columns(
        fields=_as_objects(passages["doc_id"], others, shown, True),
        hidden=_as_objects(passages["doc_id"], others, shown, False),
    ).filter(pl.any_horizontal(pl.exclude("doc_id").is_not_null()))
    # A repeat keeps its place, so that no passage after it moves up.
    run = rows.unique(IDS, keep="first", maintain_order=True)
    notes = []
    if repeats := len(rows) - len(run):
        notes.append(
            Note(
                f"The lists repeat a passage {counted(repeats, 'time')}. The other passages keep their ranks."
            )
        )
    if unmet := [key for key in shown if not any(key in each for each in others.values())]:
        notes.append(
            Note(
                f"Judges cannot see the field {quoted(unmet)}: no result has it, or its value changes with the query."
            )
        )
    return Bundle(
        passages=passages.match_to_schema(PASSAGES, missing_columns="insert"),
        runs={"": run.select(*IDS, score=-pl.col("rank").cast(pl.Float64), rank="rank")},
        asked={"": pl.Series(list(answers), dtype=pl.String)},
        found_by_text=known.found_in_project,
        notes=tuple(notes),
    )


def _with_bare_ids(contents: Contents, rows: pl.DataFrame) -> pl.DataFrame:
    """Plain strings are ids if most are ids of the project, or if all look like ids and none is a known text."""
    bare = rows.filter("is_bare").select(own_id="text").unique()
    if bare.is_empty():
        return rows
    members = pl.concat(map(contents.members, contents.newest_of_each_chunking))
    are_ids = 2 * len(bare.filter(is_among(members, "own_id"))) >= len(bare) or (
        bare["own_id"].str.contains(_LIKE_AN_ID).all()
        and not texts.passages(contents.tx)["text"].is_in(bare["own_id"].implode()).any()
    )
    is_id = pl.col("is_bare") & are_ids
    return rows.with_columns(
        doc_id=pl.when(is_id).then("text").otherwise("doc_id"), text=pl.when(~is_id).then("text")
    )


def _with_titles_as_texts(contents: Contents, rows: pl.DataFrame) -> pl.DataFrame:
    """A title alone is the text, unless the retriever gives no texts and the project has other ones."""
    stands_in = pl.col("text").is_null()
    if rows["title"].count() and not rows["text"].count():
        stored = rows.unique("doc_id").join(contents.texts_in(contents.corpus()), "doc_id", suffix="_stored")
        if 2 * (stored["title"] == stored["text_stored"]).sum() < len(stored):
            stands_in &= ~is_among(stored, "doc_id").fill_null(False)
    return rows.with_columns(
        text=pl.when(stands_in).then("title").otherwise("text"), title=pl.when(~stands_in).then("title")
    )


def _with_ids(rows: pl.DataFrame, known: KnownIds) -> pl.DataFrame:
    """A text without an id gets the one that an import would give it."""
    nameless = rows.with_row_index().filter(pl.col("doc_id").is_null())
    if nameless.is_empty():
        return rows
    known.add(rows.drop_nulls("doc_id").select("doc_id", "text", "title"))
    made = passage_ids(nameless["text"], nameless["title"], known).rename({"id": "doc_id"})
    return rows.with_columns(rows[column.name].clone().scatter(nameless["index"], column) for column in made)


def _refuse_two_texts(rows: pl.DataFrame) -> None:
    several = rows.drop_nulls("text").unique(["doc_id", "text"], keep="first", maintain_order=True)
    several = several.filter(pl.col("doc_id").is_duplicated())
    several = several.with_columns(all_comparable(several["text"])).unique(
        ["doc_id", "text"], maintain_order=True
    )
    for doc_id in several.filter(pl.col("doc_id").is_duplicated())["doc_id"].head(1):
        raise RetrieverError(
            f'The retriever gave the id "{doc_id}" to different texts: '
            f"{quoted(several.filter(doc_id=doc_id)['text'], 2)}. Return each passage's whole text under an id of "
            "its own, or leave the ids out. If the index was being updated, pull again. Nothing was saved."
        )


def _others(doc_ids: pl.Series, of_hits: Iterator[Mapping[str, str]]) -> dict[str, dict[str, str]]:
    """Each passage's other keys. One whose value depends on the query does not describe the passage."""
    found: dict[str, dict[str, str]] = {}
    varying = set()
    for doc_id, others in zip(doc_ids, of_hits, strict=True):
        for key, value in others.items():
            if found.setdefault(doc_id, {}).setdefault(key, value) != value:
                varying.add(key)
    return {doc_id: {key: own[key] for key in own if key not in varying} for doc_id, own in found.items()}


def _as_objects(
    doc_ids: pl.Series, others: Mapping[str, Mapping[str, str]], shown: Collection[str], are_shown: bool
) -> pl.Series:
    objects = (
        {key: value for key, value in others.get(doc_id, {}).items() if (key in shown) == are_shown}
        for doc_id in doc_ids
    )
    return pl.Series(
        [json.dumps(each, ensure_ascii=False) if each else None for each in objects], dtype=pl.String
    )
