"""Qrels and runs for the tools that score runs, with the calls that give the app's scores there."""

import shlex
from collections.abc import Callable, Iterator

import pyarrow as pa
import pyarrow.compute as pc
from sqlalchemy import select

from annotation.errors import InputError
from annotation.formats.writers import beir, ranx, trec
from annotation.formats.writers.output import Content, Folder
from annotation.store import bulk
from annotation.store import tables as t
from annotation.wording import counted
from annotation.workflow import runs
from annotation.workflow.exporting.qrels import chosen, with_query_text
from annotation.workflow.exporting.request import Draft, Request, file_stem, if_any
from annotation.workflow.scope import Tx

_ESCAPED = (
    "Some ids cannot stand in a TREC file as they are, so a space is written _x0020_. "
    "The export `runs` writes them the same way, and an import restores them."
)


def trec_qrels(tx: Tx, request: Request, path: str) -> Draft:
    qrels = chosen(tx, request)
    return _trec(qrels.table, qrels.notes, qrels.threshold, path)


def binary_trec_qrels(tx: Tx, request: Request, path: str) -> Draft:
    qrels = chosen(tx, request)
    relevant = pc.greater_equal(qrels.table["relevance"], qrels.threshold).cast(pa.int64())
    table = qrels.table.select(["query_id", "doc_id"]).append_column("relevance", relevant)
    note = "Relevant pairs are written as 1 and the others as 0. The app's nDCG needs the graded qrels."
    return _trec(table, [*qrels.notes, note], 1, path, graded=False)


def ranx_qrels(tx: Tx, request: Request, path: str) -> Draft:
    qrels = chosen(tx, request)
    usage = (
        "from ranx import Qrels, Run, evaluate\n"
        f'qrels, run = Qrels.from_file({path!r}, "json"), Run.from_file("RUN.json")\n'
        f'print(evaluate(qrels, run, ["mrr@10-l{qrels.threshold}", "ndcg@10"], make_comparable=True))'
    )
    return Draft(ranx.nested(qrels.table, "relevance"), qrels.notes, usage)


def beir_folder(tx: Tx, request: Request, path: str) -> Draft:
    qrels = with_query_text(tx, chosen(tx, request))
    columns = t.passage.c
    with_text = select(columns.doc_id).where(columns.project_pk == tx.project_pk, columns.text.is_not(None))
    passages = bulk.scan(tx.connection, with_text)
    if not len(passages):
        raise InputError("This format needs the passages' text. Import it first, with --passages.")
    absent = qrels.table.filter(~pc.field("doc_id").isin(passages["doc_id"]))
    notes = [
        *qrels.notes,
        f"The corpus holds all imported text, judged or not: {counted(len(passages), 'passage')}.",
        *if_any(len(absent), "pair", "In the qrels but not in the corpus: {} whose passage has no text."),
        "BEIR gives the app's nDCG. Its other measures count every grade above 0 as relevant.",
    ]
    usage = (
        "import json\n"
        "from beir.datasets.data_loader import GenericDataLoader\n"
        "from beir.retrieval.evaluation import EvaluateRetrieval\n"
        f"corpus, queries, qrels = GenericDataLoader({path.removesuffix('.zip')!r}).load()\n"
        'run = {query_id: {} for query_id in qrels} | json.load(open("RUN.json", "rb"))\n'
        "print(EvaluateRetrieval.evaluate(qrels, run, [10], ignore_identical_ids=False)[0])"
    )
    corpus = bulk.batches(
        tx.connection, with_text.add_columns(columns.title, columns.text).order_by(columns.pk)
    )
    return Draft(beir.folder(qrels.table, corpus), notes, usage)


def trec_runs(tx: Tx, request: Request, path: str) -> Draft:
    return _runs(tx, ".txt", trec.run)


def ranx_runs(tx: Tx, request: Request, path: str) -> Draft:
    return _runs(tx, ".json", lambda ranking, name: ranx.nested(ranking, "score"))


def _trec(table: pa.Table, notes: list[str], threshold: int, path: str, *, graded: bool = True) -> Draft:
    files = f"{shlex.quote(path)} RUN.txt"
    commands = [
        f"trec_eval -c -l {threshold}{' -m ndcg_cut.10' * graded} -m map {files}",
        f"trec_eval -c -l {threshold} -M 10 -m recip_rank {files}",
        f"ir_measures {files}{' nDCG@10' * graded} 'AP(rel={threshold})' 'RR(rel={threshold})@10'",
    ]
    return Draft(trec.qrels(table), notes + [_ESCAPED] * trec.changes_ids(table), "\n".join(commands))


def _runs(tx: Tx, suffix: str, write: Callable[[pa.Table, str], Content]) -> Draft:
    def content(run: runs.Run) -> Iterator[bytes]:
        ranking = runs.ranking(tx, run)
        score = pc.subtract(pc.add(pc.max(ranking["rank"]), 1), ranking["rank"])
        yield from write(ranking.drop_columns("score").append_column("score", score), run.name)

    files: Folder = {}
    for run in runs.listed(tx):
        stem = file_stem(run.name)
        while f"{stem}{suffix}".casefold() in map(str.casefold, files):
            stem += "_"
        files[f"{stem}{suffix}"] = content(run)
    if not files:
        raise InputError("This project has no runs. Import one with --run.")
    notes = [
        f"{counted(len(files), 'run')}, each whole and in a file of its own.",
        "Scores count down with the rank, in place of the original ones, as tools break ties in different ways.",
    ]
    return Draft(files, notes)
