"""TREC qrels and runs, with the calls that give the app's scores in trec_eval and ir_measures."""

import shlex

import polars as pl

from annotation.exports import runs
from annotation.exports.output import Content
from annotation.exports.qrels import chosen
from annotation.exports.request import Caveat, Draft, ExportRequest, is_packed
from annotation.exports.serialising import spaced
from annotation.formats.escapes import encode_ids
from annotation.qrels.labels import ProjectLabels

_ESCAPED = Caveat(
    "A TREC file cannot hold some of the ids, so they are escaped: a space is written _x0020_. "
    "Exported runs write them the same way, and an import restores them."
)


def graded_qrels(labels: ProjectLabels, request: ExportRequest, path: str) -> Draft:
    qrels = chosen(labels, request)
    return _qrels(qrels.table, qrels.notes, qrels.threshold, path)


def binary_qrels(labels: ProjectLabels, request: ExportRequest, path: str) -> Draft:
    qrels = chosen(labels, request)
    table = qrels.table.with_columns((pl.col("relevance") >= qrels.threshold).cast(pl.Int64))
    note = (
        "Relevant pairs are written as 1 and the others as 0. To get this app's nDCG, use the graded qrels."
    )
    return _qrels(table, [*qrels.notes, note], 1, path, graded=False)


def run_files(labels: ProjectLabels, request: ExportRequest, path: str) -> Draft:
    def lines(ranking: pl.DataFrame, name: str) -> Content:
        tag = pl.lit("_".join(name.split()))
        return spaced(_encoded(ranking).select("query_id", pl.lit("Q0"), "doc_id", "rank", "score", tag=tag))

    return runs.folder(labels.contents, request.corpus, ".txt", lines)


def _qrels(table: pl.DataFrame, notes: list[str], threshold: int, path: str, *, graded: bool = True) -> Draft:
    # trec_eval seeks in its files, so it reads neither a packed one nor a pipe.
    plain = f"{path.removesuffix('.gz')}.unpacked" if is_packed(path) else path
    files, encoded = f"{shlex.quote(plain)} RUN.txt", _encoded(table)
    commands = [
        *([f"gzip -dc < {shlex.quote(path)} > {shlex.quote(plain)}"] if is_packed(path) else []),
        f"trec_eval -c -l {threshold}{' -m ndcg_cut.10' * graded} -m map {files}",
        f"trec_eval -c -l {threshold} -M 10 -m recip_rank {files}",
        f"ir_measures {files}{' nDCG@10' * graded} 'AP(rel={threshold})' 'RR(rel={threshold})@10'",
    ]
    content = spaced(encoded.select("query_id", pl.lit(0), "doc_id", "relevance"))
    return Draft(content, notes if encoded.equals(table) else [*notes, _ESCAPED], "\n".join(commands))


def _encoded(table: pl.DataFrame) -> pl.DataFrame:
    return table.with_columns(
        query_id=encode_ids(table["query_id"], starts_line=True), doc_id=encode_ids(table["doc_id"])
    )
