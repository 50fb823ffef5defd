"""Against a real OpenSearch and a real Meilisearch."""

import io
import json
import time

import pytest

from annotation import RetrieverError
from tests import engines
from tests.helpers import judge_all

pytestmark = pytest.mark.sqlite

PRODUCTS = {
    "007": {"name": "Desk lamp", "description": "A brass lamp for a desk.", "price": 40},
    "p2": {"name": "Lamp oil", "description": "Oil for a lamp, and not for a lamp with a bulb.", "price": 5},
    "p3": {"name": "Oak desk", "description": "A desk of oak, 60 inches wide.", "price": 300},
    "p4": {"name": "Desk mat", "description": "Felt for the top of a desk or a table.", "price": 12},
}
TRICKY = [
    'lamp" OR "oak',
    "oak AND",
    "NOT oak",
    "-oak +felt",
    "name: (oil",
    "price:>10 oak",
    ">60",
    "la*",
    "oak~2 ^3 /felt/ [a TO z] \\",
    "oak && felt || !oil",
    '"}}, "size": 0 {{env.PATH}} {{query}} &size=0 #oak',
    "*",
]


@pytest.fixture(scope="module")
def opensearch():
    with engines.opensearch() as client:
        engines.index(client, "products", PRODUCTS)
        yield client


def test_the_rank_eval_export_gives_the_apps_mrr_for_a_pulled_run(workspace, project, opensearch):
    project.import_data(queries=[{"text": text} for text in ("lamp", "desk", 'oak "desk"', "felt", "sofa")])
    workspace.define_retriever(
        "site", kind="opensearch", url=f"{opensearch.base_url}/products", fields="price"
    )
    pulled = project.pull("site")
    relevant = {("lamp", "007"): 3, ("lamp", "p2"): 1, ("desk", "p4"): 2, ('oak "desk"', "p3"): 3}
    pairs = judge_all(project, "ann", lambda pair: relevant.get((pair.query, pair.doc_id), 0))
    shown = {(pair.title, pair.passage, pair.fields["price"]) for pair in pairs if pair.doc_id == "007"}
    assert (shown, pulled.no_results) == ({("Desk lamp", "A brass lamp for a desk.", "40")}, 1)
    project.add_pair("sofa", "p3")
    project.record("ann", "sofa", "p3", 0)

    project.export(body := io.BytesIO(), "rank-eval", index="products")
    theirs = opensearch.post("/products/_rank_eval", json=json.loads(body.getvalue())).json()
    ours = project.evaluate(["RR@10"]).runs[0].scores["RR@10"].mean
    assert (theirs["failures"], len(theirs["details"]), 0.2 < ours < 0.6) == ({}, 5, True)
    assert ours == pytest.approx(theirs["metric_score"])


def test_a_query_stays_text_in_each_syntax_of_opensearch(project, opensearch):
    def found(query, url="", **clause):
        settings = {"body": json.dumps({"query": clause})} if clause else {}
        trial = project.try_retriever(
            "site", query, kind="opensearch", url=f"{opensearch.base_url}/products/_search{url}", **settings
        )
        return {hit.doc_id for hit in trial.hits}

    for query in TRICKY:
        words = found(query, match={"description": "{{query}}"})
        for syntax in ("query_string", "simple_query_string"):
            assert found(query, **{syntax: {"query": "{{query}}", "fields": ["description"]}}) == words, query
        assert found(query, "?df=description&q={{query}}") == words, query
    assert found("NOT oak", match={"description": "{{query}}"}) == {"p2", "p3"}
    for pattern in ({"wildcard": {"name": "{{query}}*"}}, {"regexp": {"name": {"value": "{{query}}.*"}}}):
        assert [found(query, **pattern) for query in ("oa", "?a", ".a", "(")] == [{"p3"}, set(), set(), set()]


def test_a_failed_shard_inside_a_200_is_no_result(workspace, project, opensearch):
    project.import_data(queries=[{"text": "lamp"}])
    engines.index(opensearch, "drafts", {"d": {"name": "Lamp", "price": "ask us"}})
    body = {"query": {"match": {"name": "{{query}}"}}, "sort": ["price"]}
    assert opensearch.post("/products,drafts/_search", json=body).status_code == 200
    for index, problem in [
        ("products,drafts", '3 times.* partial.*"failed": 1'),
        ("prodcts", "HTTP 404"),
        ("prodcts*", "no index"),
    ]:
        url = f"{opensearch.base_url}/{index}"
        workspace.define_retriever("site", kind="opensearch", url=url, body=json.dumps(body))
        with pytest.raises(RetrieverError, match=problem):
            project.pull("site")
    assert project.runs().empty


def test_meilisearch_is_pulled_by_a_template_and_a_key_from_the_environment(workspace, project, monkeypatch):
    project.import_data(queries=[{"text": "brass"}, {"text": "sofa"}])
    with engines.meilisearch("a-key-for-this-test-only") as client:
        documents = [{"sku": doc_id, **product} for doc_id, product in PRODUCTS.items()]
        task = client.post("/indexes/products/documents?primaryKey=sku", json=documents).json()["taskUid"]
        while client.get(f"/tasks/{task}").json()["status"] in ("enqueued", "processing"):
            time.sleep(0.05)
        workspace.define_retriever(
            "site",
            kind="http",
            url=f"{client.base_url}/indexes/products/search",
            body='{"q": "{{query}}", "limit": {{size}}}',
            headers={"Authorization": "Bearer {{env.MEILI_KEY}}"},
            results="hits",
            id="sku",
            text="[name, description]",
        )
        monkeypatch.setenv("MEILI_KEY", "wrong")
        with pytest.raises(RetrieverError, match="HTTP 403"):
            project.pull("site")
        monkeypatch.setenv("MEILI_KEY", "a-key-for-this-test-only")
        assert project.pull("site").no_results == 1
    assert [(pair.doc_id, pair.passage) for pair in project.next_pairs("ann")] == [
        ("007", "Desk lamp\nA brass lamp for a desk.")
    ]
