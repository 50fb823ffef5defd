"""What an import does about queries that were edited, and about whatever is retired."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import polars as pl

from annotation.advice import Advice, Note
from annotation.corpus.contents import Contents
from annotation.corpus.queries import earlier_id, with_users_ids
from annotation.corpus.stored import wordings
from annotation.formats.bundle import Bundle
from annotation.frames import all_comparable, is_among
from annotation.importing.stored import imports
from annotation.store.transactions import Transaction
from annotation.wording import counted, quoted

_EXAMPLES = 5
_LABELS = ("labels", "gold", "model_labels", "evidence")


def earlier_texts(tx: Transaction) -> pl.DataFrame:
    """query_id and text, of what edits have replaced."""
    return wordings.edits(tx).select("query_id", "text").drop_nulls()


def with_edits_kept(tx: Transaction, bundle: Bundle) -> Bundle:
    """A file that still has a query's earlier text or description does not take the edit back.

    If that wording's labels no longer hold, the file's labels and quotes join them.
    """
    edits = wordings.edits(tx)
    if edits.is_empty():
        return bundle
    today = wordings.of_edited(tx).filter(~pl.col("is_earlier"))
    described = (
        bundle.queries.filter(is_among(edits, "query_id")).select("query_id", "description").drop_nulls()
    )
    edits, today, described = (
        rows.with_columns(description=all_comparable(rows["description"]))
        for rows in (edits, today, described)
    )
    described = described.join(today, ["query_id", "description"], how="anti")
    met = pl.concat(
        edits.join(given, given.columns, how="semi", maintain_order="left")
        for given in (bundle.earlier_queries, described)
    )
    outdated = met.join(described, ["query_id", "description"], how="semi")
    queries = bundle.queries.with_columns(pl.when(~is_among(outdated, "query_id")).then("description"))
    void = _without_labels(edits, bundle.earlier_queries, described)
    rows = {query_id: earlier_id(query_id, wording) for query_id, wording in void.iter_rows()}
    moved = {name: getattr(bundle, name).with_columns(pl.col("query_id").replace(rows)) for name in _LABELS}

    labelled = is_among(pl.concat(getattr(bundle, name).select("query_id") for name in _LABELS), "query_id")
    kept = "The imported labels and quotes do not count, because they are for a wording that was replaced:"
    taken = "These queries were reworded. The imported labels count for the current wording:"
    said = {
        "This import has an earlier wording of edited queries. They keep their current wording:": met,
        kept: void.filter(labelled),
        taken: edits.filter(~pl.col("holds"), labelled, ~is_among(met, "query_id")),
    }
    notes = [f"{words} {_named(found, 'query', 'query_id')}." for words, found in said.items() if len(found)]
    return replace(bundle, queries=queries, notes=(*bundle.notes, *notes), **moved)


def about_retired(contents: Contents, named: Sequence[pl.DataFrame]) -> Iterator[Note]:
    """`named` are the import's tables, with query_id, doc_id or both."""
    kinds = (
        ("query", "query_id", contents.retired_queries),
        ("passage", "doc_id", contents.retired_passages),
    )
    for noun, id_, retired in kinds:
        if retired.is_empty():
            continue
        if noun == "query":
            retired = retired.filter(~pl.col("is_earlier"))
        tables = (rows.select(pl.col(id_).cast(pl.String)) for rows in named if id_ in rows.columns)
        found = pl.concat(rows.filter(is_among(retired, id_)) for rows in tables)
        if len(found):
            yield Note(
                f"These are retired, so they stay out of the queue and the scores: {_named(found, noun, id_)}.",
                [Advice("retire", **{noun: "ID"}, undo=True)],
            )


def in_any_wording(contents: Contents, rows: pl.DataFrame) -> pl.DataFrame:
    """Those of an earlier wording also under their query's id: what an import gave may have moved there since."""
    earlier = rows.filter(is_among(contents.retired_queries.filter("is_earlier"), "query_id"))
    return pl.concat([rows, with_users_ids(earlier)])


def without_edited(tx: Transaction, values: pl.DataFrame, number: int) -> pl.DataFrame:
    """Of what the undo of an import would put back into queries, what takes back no later edit."""
    made_at = imports.listed(tx).filter(number=number)["at"].dt.epoch("ms").item()
    later = wordings.edits(tx).filter(pl.col("replaced_at") >= made_at)
    added = values.filter(pl.col("name") == "text", pl.col("before").is_null())
    return values.filter(~is_among(later, "query_pk") | is_among(added, "query_pk"))


def _without_labels(edits: pl.DataFrame, *given: pl.DataFrame) -> pl.DataFrame:
    """query_id and the newest wording that says this, for the queries where today's wording never did."""
    found = (edits.join(each, each.columns, how="semi", maintain_order="left") for each in given)
    void = pl.concat(rows.filter(~pl.col("holds").any().over("query_id")) for rows in found)
    return void.sort("replaced_at").unique("query_id", keep="last").select("query_id", "wording")


def _named(rows: pl.DataFrame, noun: str, id_: str) -> str:
    names = rows[id_].unique().sort()
    return f"{noun if len(names) == 1 else counted(len(names), noun) + ','} {quoted(names, _EXAMPLES)}"
