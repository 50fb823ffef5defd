"""Judgment lists and query sets of OpenSearch's Search Relevance Workbench, and the replies to a search."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from annotation.advice import Advice, Note
from annotation.errors import InputError
from annotation.formats.readers.candidate import Candidate
from annotation.formats.readers.json_text import parse_json
from annotation.formats.readers.part import Part
from annotation.formats.roles import USUAL_NAMES, Kind, Role, plain
from annotation.formats.sheet import as_text, sheets_from_records

_ANSWER, _WHOLE = "referenceAnswer", "query_and_answer"
# The Workbench joins the two with a bare "#". That in "C# books", "c#.net" or "#2 pencil" is the query's own.
_JOINT = re.compile(r"(?<=\S)(?<!\b[CcFf])#(?=\S)|(?<=\b[CcFf])#(?=[A-Z{])")
_OWN_EXPORT = re.compile(r"Grades 0 to \d, relevant from \d")


def read_judgments(document: Mapping[str, Any], source: str, kind: Kind) -> list[Part]:
    rows = [
        {"query": entry["query"], "doc_id": rating["docId"], "rating": rating["rating"]}
        for entry in document["judgmentRatings"]
        for rating in entry["ratings"]
    ]
    is_own = _OWN_EXPORT.fullmatch(as_text(document.get("description")))  # It has no answers in its queries.
    part = _with_queries(rows, source, kind, may_be_joined=not is_own)
    if kind is Kind.LABELS and document.get("type") == "LLM_JUDGMENT":
        note = Note(
            "a model made these ratings. To keep them separate from people's labels, give them as model labels."
        )
        part = replace(part, notes=[*part.notes, note])
    return [part]


def read_query_set(document: Mapping[str, Any], source: str, kind: Kind) -> list[Part]:
    rows = []
    for entry in document["querySetQueries"]:
        own: dict[str, Any] = {"queryText": entry} if isinstance(entry, str) else dict(entry.items())
        rows.append({"query": own.pop("queryText"), **(own.pop("customFields", None) or {}), **own})
    return [_with_queries(rows, source, Kind.QUERIES, may_be_joined=not any(_ANSWER in row for row in rows))]


def _with_queries(rows: Sequence[dict[str, Any]], source: str, kind: Kind, may_be_joined: bool) -> Part:
    """A reference answer becomes the query's description."""
    roles, notes = {"query": Role.QUERY}, []
    queries = {as_text(row["query"]) for row in rows}
    if may_be_joined and any(map(_JOINT.search, queries)):
        split = {query: _split(query, source) for query in queries}
        rows = [row | split[as_text(row["query"])] for row in rows]
        roles[_WHOLE] = Role.IGNORE
        sentence = 'the text after "#" in a query was read as its reference answer.'
        notes.append(Note(sentence, [Advice(columns={"query": _WHOLE})]))
    if any(_ANSWER in row for row in rows):
        rows = [{**row, _ANSWER: row.get(_ANSWER)} for row in rows]
        roles[_ANSWER] = Role.DESCRIPTION
    return Part(kind, sheets_from_records(source, ((0, row) for row in rows)), roles, notes=notes)


def _split(whole: str, source: str) -> dict[str, Any]:
    """`query#answer`, or `query#{"referenceAnswer": …}` with other keys too."""
    query, answer, *_ = *_JOINT.split(whole, maxsplit=1), ""
    about = parse_json(answer, source) if re.fullmatch(r'(?s)\{\s*".*\}', answer) else {_ANSWER: answer}
    return {**about, "query": query, _WHOLE: whole}


def is_reply(candidate: Candidate) -> bool:
    reply = candidate.first_record
    if "_source" in reply:  # To a request for one document.
        return "found" in reply
    return isinstance(reply.get("hits"), Mapping) and "hits" in reply["hits"] and not _names_query(reply)


def read_reply(candidate: Candidate) -> list[Part]:
    """The hits are the Workbench's lists and sets, or any index's documents."""
    source, kind = candidate.name, candidate.kind
    hits = [
        hit
        for _, reply in candidate.records()
        for hit in (reply["hits"]["hits"] if "hits" in reply else [reply])
    ]
    if not hits:
        raise InputError("this reply of a search engine has no hits.", source)
    documents = [hit["_source"] for hit in hits]
    if "querySetQueries" in documents[0]:
        return [part for each in documents for part in read_query_set(each, source, kind)]
    if "judgmentRatings" in documents[0]:
        rated = [each for each in documents if each.get("judgmentRatings")] or documents[:1]
        return [
            replace(part, name=as_text(each.get("name")) if len(rated) > 1 else None)
            for each in rated
            for part in read_judgments(each, source, kind)
        ]
    if kind is Kind.PASSAGES:
        rows = ((0, {"_id": hit["_id"], **hit["_source"]}) for hit in hits)
        return [Part(kind, sheets_from_records(source, rows), {"_id": Role.DOC_ID})]
    if not _names_query(documents[0]):
        raise InputError(
            "this is a reply of OpenSearch or Elasticsearch, and it does not say what the query was. "
            "Give it as passages, or write a run with the columns query, doc_id and score.",
            source,
        )
    return [Part(kind, sheets_from_records(source, ((0, each) for each in documents)))]


def _names_query(record: Mapping[str, Any]) -> bool:
    return any(plain(str(key)) in (*USUAL_NAMES[Role.QUERY], *USUAL_NAMES[Role.QUERY_ID]) for key in record)
