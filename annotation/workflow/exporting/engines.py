"""Qrels for the tools around search engines, which know a query by its text."""

import re
import shlex
from urllib.parse import quote

import pyarrow.compute as pc

from annotation.formats.writers import opensearch, quepid, rank_eval, ranklib
from annotation.workflow.exporting.qrels import Qrels, chosen, with_query_text
from annotation.workflow.exporting.request import Draft, Request
from annotation.workflow.scope import Tx


def quepid_ratings(tx: Tx, request: Request, path: str) -> Draft:
    qrels = _keyed_by_text(tx, request)
    note = "Import the file into a Quepid case as ratings. The case's scorer, not this file, sets its scores."
    return Draft(quepid.ratings(qrels.table), [*qrels.notes, note])


def opensearch_judgments(tx: Tx, request: Request, path: str) -> Draft:
    qrels = _keyed_by_text(tx, request)
    description = f"Grades 0 to {len(qrels.scale) - 1}, relevant from {qrels.threshold}"
    note = "The Workbench has its own threshold and gains, so its scores are not the app's."
    content = opensearch.judgments(qrels.table, tx.settings.name, description)
    return Draft(content, [*qrels.notes, note], _curl("PUT", "_plugins/_search_relevance/judgments", path))


def rank_eval_body(tx: Tx, request: Request, path: str) -> Draft:
    qrels = with_query_text(tx, chosen(tx, request))
    index = request.index or re.sub(r"[\W_]+", "-", tx.settings.name.lower()).strip("-") or "passages"
    notes = [
        f'The ratings count for the index "{index}" only. Give your index\'s own name, not an alias.',
        "The body asks for MRR@10 of a search over all fields. Put your own search in its template.",
    ]
    content = rank_eval.body(qrels.table, index, qrels.threshold)
    return Draft(content, qrels.notes + notes, _curl("POST", f"{quote(index, safe='')}/_rank_eval", path))


def ranklib_judgments(tx: Tx, request: Request, path: str) -> Draft:
    qrels = with_query_text(tx, chosen(tx, request))
    note = "Queries are numbered from 1, with their text in the header. Log your features before training."
    return Draft(ranklib.judgments(qrels.table), [*qrels.notes, note])


def _keyed_by_text(tx: Tx, request: Request) -> Qrels:
    """Two queries with one text would be merged there, and one's labels would overwrite the other's."""
    qrels = with_query_text(tx, chosen(tx, request))
    firsts = qrels.table.group_by("query").aggregate([("query_id", "min")])["query_id_min"]
    kept = pc.is_in(qrels.table["query_id"], firsts.combine_chunks())
    return qrels.keep(kept, "whose query has the same text as another")


def _curl(method: str, endpoint: str, path: str) -> str:
    return (
        f"curl -X {method} localhost:9200/{endpoint} "
        f"-H 'Content-Type: application/json' --data-binary {shlex.quote(f'@{path}')}"
    )
