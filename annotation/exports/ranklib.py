"""A RankLib judgment list without features, as the learning-to-rank tools for search engines take it."""

import re
from collections.abc import Iterator

import polars as pl

from annotation.errors import InputError
from annotation.exports.qrels import ExportedQrels, with_query_text
from annotation.exports.request import Caveat, Draft, ExportRequest, as_example
from annotation.exports.serialising import spaced
from annotation.formats.columns.ids import MADE_PASSAGE_ID
from annotation.formats.escapes import encode_ids
from annotation.qrels.labels import ProjectLabels
from annotation.wording import counted

# hello-ltr reads only `\w+` of a doc id. An id of the user's must stay the one in their search index, but one
# that was made from the text can be escaped.
_FIT_FOR_HELLO_LTR = re.compile(rf"\w+|{MADE_PASSAGE_ID}")
_ESCAPED_START = "p_x002D_"


def judgment_list(labels: ProjectLabels, request: ExportRequest, path: str) -> Draft:
    qrels = with_query_text(labels, request)
    doc_ids = encode_ids(qrels.table["doc_id"].unique(maintain_order=True))
    if cut := [doc_id for doc_id in doc_ids if not _FIT_FOR_HELLO_LTR.fullmatch(doc_id)]:
        raise InputError(
            "hello-ltr cuts an id at the first character that is not a letter, a digit or _, and so would "
            f"misread {counted(len(cut), 'passage id')}, such as {as_example(cut[0])}. "
            'For a tool that reads an id up to the next space, use the format "ranklib-any-id".'
        )
    if not (made := doc_ids.str.starts_with("p-").sum()):
        return _draft(qrels, encode_ids(qrels.table["doc_id"]))
    note = (
        f'hello-ltr cuts an id at a hyphen, so "p-" is written "{_ESCAPED_START}" in {counted(int(made), "id")} made '
        'from text. Use the same spelling in your index, or use the format "ranklib-any-id". An import restores them.'
    )
    return _draft(qrels, encode_ids(qrels.table["doc_id"]).str.replace("^p-", _ESCAPED_START), Caveat(note))


def judgment_list_with_any_id(labels: ProjectLabels, request: ExportRequest, path: str) -> Draft:
    qrels = with_query_text(labels, request)
    return _draft(qrels, encode_ids(qrels.table["doc_id"]))


def _draft(qrels: ExportedQrels, doc_ids: pl.Series, *notes: str) -> Draft:
    note = "Queries are numbered from 1, with their text in the header. Log your features before training."
    return Draft(
        _lines(qrels.table.with_columns(doc_id=doc_ids), qrels.query_texts), [*qrels.notes, note, *notes]
    )


def _lines(qrels: pl.DataFrame, query_texts: dict[str, str]) -> Iterator[bytes]:
    # In the header a star starts the query's weight.
    keywords = {query_id: " ".join(text.replace("*", " ").split()) for query_id, text in query_texts.items()}
    yield (
        "".join(f"# qid:{number}: {text}*1\n" for number, text in enumerate(keywords.values(), 1)).encode()
        + b"\n"
    )
    qid = pl.format("qid:{} #", pl.col("query_id").rle_id() + 1)
    words = pl.col("query_id").replace(keywords)
    yield from spaced(qrels.select("relevance", qid=qid, doc_id="doc_id", words=words))
