"""The qrels that an export is made from, and what must be said about them."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import polars as pl

from annotation.advice import Advice
from annotation.corpus.contents import Contents
from annotation.corpus.stored.earlier_texts import TextsAt
from annotation.errors import InputError
from annotation.exports.request import Caveat, ExportRequest, as_example, if_any
from annotation.frames import IDS, is_among
from annotation.judging import orders
from annotation.qrels import models, snapshots
from annotation.qrels.labels import ProjectLabels
from annotation.qrels.stored import snapshots as stored_snapshots
from annotation.scale import Scale
from annotation.settings import Settings
from annotation.store.transactions import Transaction
from annotation.wording import counted


@dataclass(frozen=True)
class ExportedQrels:
    """Today's or a snapshot's. A format that takes snapshots reads nothing but this, so that its bytes never change."""

    table: pl.DataFrame
    """query_id, doc_id, relevance, disputed, sorted by the ids."""
    settings: Settings
    texts: TextsAt
    best_ranks: Callable[[], pl.DataFrame] | None
    """Gives query_id, doc_id and the best rank in any run, within the depth. None where there is no run."""
    snapshot: str | None
    remarks: tuple[str, ...] = ()

    @property
    def scale(self) -> Scale:
        return self.settings.scale

    @property
    def threshold(self) -> int:
        return self.scale.relevant_from

    @property
    def notes(self) -> list[str]:
        queries = self.table["query_id"].n_unique()
        return [
            f"The export has {counted(len(self.table), 'labelled pair')} for {counted(queries, 'query')}.",
            *standards(self.scale, self.table),
            *self.remarks,
        ]

    @property
    def query_texts(self) -> dict[str, str]:
        """Once `with_query_text` has added them."""
        return dict(self.table.select("query_id", "query").unique(maintain_order=True).iter_rows())

    def keep(self, rows: pl.Expr, others: str) -> "ExportedQrels":
        """Only these rows, with a note that counts the `others`."""
        kept = self.table.filter(rows)
        note = if_any(len(self.table) - len(kept), "pair", Caveat(f"Left out: {{}} {others}."))
        return replace(self, table=kept, remarks=(*self.remarks, *note))

    def lacks(self, need: str, advice: Advice) -> InputError:
        """The error for a format that needs something which is not there."""
        if self.snapshot is None:
            return InputError(f"This format needs {need}. Import it first.", advice=[advice])
        return InputError(
            f'This format needs {need}, and there was none when the snapshot "{self.snapshot}" was taken. '
            "Import it, and take a new snapshot.",
            advice=[Advice("snapshot NAME")],
        )


def standards(scale: Scale, qrels: pl.DataFrame) -> list[str]:
    """What every export of labels states: the threshold, and how many pairs are disputed."""
    threshold, disputed = scale.relevant_from, int(qrels["disputed"].sum())
    return [
        f"The grades are 0 to {len(scale) - 1}. "
        f"A pair is relevant from grade {threshold} ({scale.grades[threshold].name}).",
        Caveat(f"Not yet reviewed: {counted(disputed, 'disputed pair')}.")
        if disputed
        else "No pair is disputed.",
    ]


def chosen(labels: ProjectLabels, request: ExportRequest) -> ExportedQrels:
    if request.snapshot is None:
        qrels, unlabelled = _today(labels, request.fill_from, request.corpus)
    else:
        qrels, unlabelled = _of_snapshot(labels.tx, request.snapshot, request.corpus)
    remarks = [
        f"A pair gets the {qrels.settings.consensus} of its judges' labels, unless a lead has decided it.",
        *if_any(
            len(qrels.table.filter(source="carried")),
            "label",
            "Carried from other texts, with nobody asked: {}.",
        ),
        *qrels.remarks,
        *if_any(unlabelled, "pooled pair", Caveat("Left out, and not written as 0: {} with no label.")),
    ]
    if unlabelled and (note := orders.named(qrels.settings.order).export_note):
        remarks.append(Caveat(note))
    return replace(qrels, table=qrels.table.select(*IDS, "relevance", "disputed"), remarks=tuple(remarks))


def with_query_text(labels: ProjectLabels, request: ExportRequest) -> ExportedQrels:
    """With the column `query`, for the tools that cannot do without it."""
    qrels = chosen(labels, request)
    queries = qrels.texts.queries().rename({"text": "query"})
    table = qrels.table.join(queries, "query_id", how="left", maintain_order="left")
    if 0 < table["query"].null_count() == len(table):
        raise qrels.lacks("the queries' text", Advice("import", queries="FILE"))
    return replace(qrels, table=table).keep(pl.col("query").is_not_null(), "whose query has no text")


def keyed_by_text(labels: ProjectLabels, request: ExportRequest) -> ExportedQrels:
    """For tools that know a query by its text: queries with one text become one, with the labels of all.

    Such a tool holds one label for a passage, which is that of the query whose id sorts first.
    """
    qrels = with_query_text(labels, request)
    table, text = qrels.table, pl.col("query").str.strip_chars()
    merged = table.with_columns(pl.col("query_id", "query").first().over(text))
    twins = table.filter(table["query_id"] != merged["query_id"])
    if twins.is_empty():
        return qrels
    remarks = [
        f"Merged: {counted(twins['query_id'].n_unique(), 'query')} with the same text as another, "
        f"such as {as_example(twins['query'][0])}."
    ]
    overruled = table.filter(
        merged.select(pl.col("relevance") != pl.col("relevance").first().over(IDS)).to_series()
    )
    if len(overruled):
        remarks.append(
            f"Left out: {counted(len(overruled), 'label')} where such queries disagree on a passage, as that of "
            f"{as_example(overruled['query_id'][0])} for {as_example(overruled['doc_id'][0])}. "
            "The label of the query whose id sorts first is written."
        )
    kept = merged.unique(IDS, keep="first", maintain_order=True).sort(IDS)
    return replace(qrels, table=kept, remarks=(*qrels.remarks, *map(Caveat, remarks)))


def _of_snapshot(tx: Transaction, name: str, corpus: str | None) -> tuple[ExportedQrels, int]:
    """With the number of pooled pairs that they lack."""
    snapshot = snapshots.named(tx, name)
    if corpus is not None and corpus != (own := snapshot.corpus or Contents.of(tx).corpora[0].name):
        raise InputError(
            f'The snapshot "{name}" is of the corpus "{own}". Take another for "{corpus}".',
            advice=[Advice("snapshot NAME", corpus=corpus)],
        )
    table, texts = (
        stored_snapshots.qrels(tx, name),
        TextsAt(tx, snapshot.texts, stored_snapshots.own_ids(tx, name)),
    )
    if texts.members is not None:
        table = texts.of_corpus(table.filter("in_corpus")).sort(IDS)
    ranks = table.select(*IDS, "rank").drop_nulls if snapshot.runs else None
    remark = f'These are the qrels of the snapshot "{name}"' + (
        f', for the corpus "{snapshot.corpus}".' if snapshot.corpus else "."
    )
    return ExportedQrels(table, snapshot.settings, texts, ranks, name, (remark,)), snapshot.unjudged


def _today(labels: ProjectLabels, fill_from: str | None, name: str | None) -> tuple[ExportedQrels, int]:
    """With the number of pooled pairs that they lack."""
    contents = labels.contents
    corpus = contents.corpus(name)
    table = labels.qrels_in(corpus).select(
        "pair_pk", "relevance", "disputed", pl.col("source").cast(pl.String)
    )
    remarks = [f'These are the qrels of the corpus "{corpus.name}", with its own ids.'] * (
        len(contents.corpora) > 1
    )
    if fill_from is not None:
        model = models.named(labels, fill_from)
        filling = models.filling(labels, model).filter(is_among(contents.pairs_in(corpus)))
        table = pl.concat(
            [table, filling.select("pair_pk", relevance="label", disputed=False, source=pl.lit("model"))]
        )
        remarks.append(
            Caveat(
                f'Filled in from the model "{model.title}": {counted(len(filling), "pair")} that no person labelled.'
            )
        )
    empty = {query_id for run in contents.runs if run.corpus == corpus.number for query_id in run.no_results}
    if empty:
        empty -= {*contents.with_ids(table)["query_id"], *contents.retired_queries["query_id"]}
    remarks += if_any(
        len(empty),
        "query",
        Caveat("Left out: {} with no results and no label. This app scores such a query as 0."),
    )
    texts = TextsAt(labels.tx, contents.texts_version, contents.own_ids(corpus))
    ranks = (lambda: texts.of_corpus(contents.best_ranks)) if contents.runs else None
    qrels = ExportedQrels(
        contents.sorted_in(corpus, table), labels.settings, texts, ranks, None, tuple(remarks)
    )
    return qrels, labels.unlabelled(table, corpus)
