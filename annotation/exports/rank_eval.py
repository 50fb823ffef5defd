"""The body of a request to Elasticsearch's `_rank_eval`."""

import re
from urllib.parse import quote

from annotation.exports.qrels import with_query_text
from annotation.exports.request import Caveat, Draft, ExportRequest, curl
from annotation.exports.serialising import by_query, json_with_list
from annotation.qrels.labels import ProjectLabels

# A query's text goes in as a parameter, which Elasticsearch escapes, and never into the template itself.
_TEMPLATE = {"id": "search", "template": {"source": {"query": {"multi_match": {"query": "{{query}}"}}}}}


def body(labels: ProjectLabels, request: ExportRequest, path: str) -> Draft:
    qrels = with_query_text(labels, request)
    index = request.index or re.sub(r"[\W_]+", "-", qrels.settings.name.lower()).strip("-") or "passages"
    query_texts = qrels.query_texts
    requests = (
        {
            "id": query_id,
            "template_id": _TEMPLATE["id"],
            "params": {"query": query_texts[query_id]},
            "ratings": [
                {"_index": index, "_id": doc_id, "rating": grade} for doc_id, grade in grades.items()
            ],
        }
        for query_id, grades in by_query(qrels.table, "relevance")
    )
    metric = {"mean_reciprocal_rank": {"k": 10, "relevant_rating_threshold": qrels.threshold}}
    notes = [
        Caveat(f'The ratings count only for the index "{index}". Give your index\'s own name, not an alias.'),
        "The body asks for MRR@10 of a search over all fields. Put your own search in its template.",
    ]
    content = json_with_list({"metric": metric, "templates": [_TEMPLATE]}, "requests", requests)
    return Draft(content, qrels.notes + notes, curl("POST", f"{quote(index, safe='')}/_rank_eval", path))
