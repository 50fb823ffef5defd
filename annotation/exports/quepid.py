"""The ratings that a Quepid case imports: as CSV, or as the JSON of RRE, which holds any text."""

import polars as pl

from annotation.errors import InputError
from annotation.exports.qrels import keyed_by_text
from annotation.exports.request import Draft, ExportRequest, as_example
from annotation.exports.serialising import by_query, delimited, json_with_list
from annotation.formats.escapes import FORMULA
from annotation.qrels.labels import ProjectLabels
from annotation.wording import counted

_SCORER = "Quepid computes the scores with the case's own scorer."


def ratings(labels: ProjectLabels, request: ExportRequest, path: str) -> Draft:
    qrels = keyed_by_text(labels, request)
    table = qrels.table.select("query", docid="doc_id", rating="relevance")
    refused = table.filter(_fails_column_check())
    if len(refused):
        query, doc_id, _ = refused.row(0)
        raise InputError(
            f"Quepid would refuse this CSV because of the commas and quotes in {counted(len(refused), 'pair')}, "
            f"such as the query {as_example(query)} with the passage {as_example(doc_id)}. "
            'Use the format "quepid-rre", which Quepid imports with any text.'
        )
    # Quepid's own way to keep a formula from running: its importer strips a space, and would keep a quote.
    guarded = table.with_columns(pl.col(pl.String).str.replace(f"^({FORMULA})", " ${1}"))
    note = f"Import the file into a Quepid case as ratings. {_SCORER}"
    return Draft(delimited(guarded), [*qrels.notes, note])


def rre_ratings(labels: ProjectLabels, request: ExportRequest, path: str) -> Draft:
    qrels = keyed_by_text(labels, request)
    query_texts = qrels.query_texts
    queries = (
        {"placeholders": {"$query": query_texts[query_id]}, "relevant_documents": _by_grade(grades)}
        for query_id, grades in by_query(qrels.table, "relevance")
    )
    note = f"Import the file into a Quepid case as ratings in the RRE format. {_SCORER}"
    return Draft(json_with_list({}, "queries", queries), [*qrels.notes, note])


def _by_grade(grades: dict[str, int]) -> dict[int, list[str]]:
    doc_ids: dict[int, list[str]] = {}
    for doc_id, grade in grades.items():
        doc_ids.setdefault(grade, []).append(doc_id)
    return doc_ids


def _fails_column_check() -> pl.Expr:
    """Before it parses a file, Quepid wants each line with over two commas to have exactly two quotes."""

    def cell(name: str) -> pl.Expr:
        text = pl.col(name)
        in_quotes = pl.format('"{}"', text.str.replace_all('"', '""'))
        return pl.when(text.str.contains('[",\r\n]')).then(in_quotes).otherwise(text)

    lines = pl.concat_str(cell("query"), cell("docid"), "rating", separator=",").str.extract_all("[^\r\n]+")
    line = pl.element().str
    return lines.list.eval((line.count_matches(",") > 2) & (line.count_matches('"') != 2)).list.any()
