"""Nested JSON, `{query_id: {doc_id: value}}`, as ranx reads it and as pytrec_eval and BEIR take it."""

import polars as pl

from annotation.exports import runs
from annotation.exports.output import Content
from annotation.exports.qrels import chosen
from annotation.exports.request import Draft, ExportRequest, is_packed
from annotation.exports.serialising import by_query, json_around, to_json
from annotation.qrels.labels import ProjectLabels


def nested_qrels(labels: ProjectLabels, request: ExportRequest, path: str) -> Draft:
    qrels = chosen(labels, request)
    imports, read = "", f'Qrels.from_file({path!r}, "json")'
    if is_packed(path):
        imports, read = "import gzip, json\n", f"Qrels(json.load(gzip.open({path!r})))"
    usage = (
        f"{imports}from ranx import Qrels, Run, evaluate\n"
        f'qrels, run = {read}, Run.from_file("RUN.json")\n'
        f'print(evaluate(qrels, run, ["mrr@10-l{qrels.threshold}", "ndcg@10"], make_comparable=True))'
    )
    return Draft(_nested(qrels.table, "relevance"), qrels.notes, usage)


def run_files(labels: ProjectLabels, request: ExportRequest, path: str) -> Draft:
    return runs.folder(
        labels.contents, request.corpus, ".json", lambda ranking, name: _nested(ranking, "score")
    )


def _nested(table: pl.DataFrame, value: str) -> Content:
    return json_around(
        "{", (f"{to_json(query_id)}: {to_json(values)}" for query_id, values in by_query(table, value)), "}"
    )
