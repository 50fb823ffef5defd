"""Judgment lists for OpenSearch's Search Relevance Workbench."""

import re
from collections.abc import Iterator

import polars as pl

from annotation.errors import InputError
from annotation.exports.output import Content, Folder
from annotation.exports.qrels import ExportedQrels, keyed_by_text
from annotation.exports.request import Draft, ExportRequest, curl
from annotation.exports.serialising import by_query, json_with_list
from annotation.qrels.labels import ProjectLabels
from annotation.wording import counted

# The Workbench refuses a longer name, and one with these characters.
_NAME_LENGTH = 50
_FORBIDDEN = re.compile(r'["\\<>]')
# A list is one document, and `index.mapping.nested_objects.limit` allows it 10,000 nested objects:
# its metadata, each query and each rating.
_ROOM = 9_999
_ENDPOINT = "_plugins/_search_relevance/judgments"
_SCORES = "The Workbench has its own threshold and gains, so its scores differ from this app's."


def judgment_list(labels: ProjectLabels, request: ExportRequest, path: str) -> Draft:
    qrels = keyed_by_text(labels, request)
    size = len(qrels.table) + qrels.table["query_id"].n_unique()
    if size > _ROOM:
        raise InputError(
            f"OpenSearch drops a judgment list with more than {_ROOM:,} queries and ratings together, "
            f'and this one has {size:,}. Use the format "opensearch-parts", which writes several lists.'
        )
    return Draft(_list(qrels, qrels.table), [*qrels.notes, _SCORES], curl("PUT", _ENDPOINT, path))


def judgment_lists(labels: ProjectLabels, request: ExportRequest, path: str) -> Draft:
    qrels = keyed_by_text(labels, request)
    files: Folder = {
        f"judgments-{number}.json": _list(qrels, part, f" {number}")
        for number, part in enumerate(_parts(qrels.table), 1)
    }
    note = (
        f"The export has {counted(len(files), 'judgment list')}, each small enough for OpenSearch. "
        "Send each from the folder that holds them, and put all their ids in your experiment's judgmentList."
    )
    return Draft(
        files, [*qrels.notes, note, _SCORES], "\n".join(curl("PUT", _ENDPOINT, name) for name in files)
    )


def _parts(table: pl.DataFrame) -> Iterator[pl.DataFrame]:
    """A query is divided only if it is too large for a list of its own."""
    start = rows = queries = 0
    for ratings in table["query_id"].rle().struct.field("len"):
        for done in range(0, ratings, _ROOM - 1):
            more = min(ratings - done, _ROOM - 1)
            if rows + more + queries + 1 > _ROOM:
                yield table.slice(start, rows)
                start, rows, queries = start + rows, 0, 0
            rows, queries = rows + more, queries + 1
    yield table.slice(start)


def _list(qrels: ExportedQrels, table: pl.DataFrame, name_ending: str = "") -> Content:
    query_texts = dict(table.select("query_id", "query").iter_rows())
    queries = (
        {
            "query": query_texts[query_id],
            "ratings": [{"docId": doc_id, "rating": f"{grade:.3f}"} for doc_id, grade in grades.items()],
        }
        for query_id, grades in by_query(table, "relevance")
    )
    about: dict[str, object] = {
        "name": _FORBIDDEN.sub("_", qrels.settings.name)[: _NAME_LENGTH - len(name_ending)] + name_ending,
        "description": f"Grades 0 to {len(qrels.scale) - 1}, relevant from {qrels.threshold}",
        "type": "IMPORT_JUDGMENT",
    }
    yield from json_with_list(about, "judgmentRatings", queries)
