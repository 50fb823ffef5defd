import gzip
import json
import logging
import time
from pathlib import Path

import pytest

from annotation import AnnotationError, InputError, RetrieverError
from annotation.retrievers import transport
from tests.helpers import store_of
from tests.json_server import json_server

pytestmark = pytest.mark.sqlite

SECRET = "k3y/with+signs=and-length"
FOUND = [{"id": "a", "text": "A lamp."}]


@pytest.fixture
def server(project, monkeypatch):
    monkeypatch.setenv("SHOP", SECRET)
    project.import_data(queries=[{"text": "lamp"}])
    with json_server(lambda request: FOUND) as running:
        yield running


def test_a_query_stays_text_in_a_url_and_in_json(project, server):
    query = '../a b&c=d#e "é" \\ \n{{env.SHOP}} %41'
    body = '{"q": ["<{{query}}>"], "n": "{{size}}", "old": "#$query##", "lucene": "{{query.lucene}}"}'
    project.try_retriever(
        "x", query, kind="http", url=server.url + "/s/{{query}}?q={{query}}&n={{size}}", body=body
    )
    project.try_retriever("x", "..", kind="http", url=server.url + "/s/{{query}}")
    sent, dots = server.requests
    assert (sent.path.count("/"), dots.path, dots.body) == (2, "/s/%2E%2E", None)
    assert sent.params == {"q": [query], "n": ["10"]}
    assert (sent.body["q"], sent.body["n"], sent.body["old"]) == ([f"<{query}>"], 10, query)
    assert sent.body["lucene"].startswith(r"..\/a b\&c\=d")


def test_a_query_stays_text_for_each_of_solrs_parsers(project, server):
    server.answer = lambda request: {"responseHeader": {"status": 0}, "response": {"docs": FOUND}}
    query = "{!x}a:b -c t-shirt AND it's ${rows}"
    lucene = r"\{\!x\}a\:b \-c t\-shirt \AND it's $\{rows\}"
    dismax = "{ !x}a:b  c t-shirt and it's $ {rows}"
    for params, name, expected in [
        ({"defType": "edismax", "fq": ["a:1", "b:2"]}, "q", lucene),
        ({"defType": "dismax"}, "q", dismax),
        ({"q": "{!type=dismax qf='a b'}{{query}}"}, "q", "{!type=dismax qf='a b'}" + dismax),
        ({"q": "{!dismax v=$words}", "words": "{{query}}"}, "words", dismax),
        ({"q": "{!field f=sku}{{query}}"}, "q", "{!field f=sku}{ !x}a:b -c t-shirt AND it's $ {rows}"),
        (
            {"q": "{!edismax v='{{query}}'}"},
            "q",
            "{!edismax v='" + lucene.replace("\\", r"\\").replace("'", r"\'") + "'}",
        ),
    ]:
        url = f"{server.url}/select?wt=xml"
        assert project.try_retriever("x", query, kind="solr", url=url, params=params).hits[0].doc_id == "a"
        assert server.requests[-1].params[name] == [expected]
    assert server.requests[0].params.items() >= {"fq": ["a:1", "b:2"], "wt": ["json"], "rows": ["10"]}.items()
    with pytest.raises(InputError, match="in quotes"):
        project.try_retriever("x", kind="solr", url=server.url, params={"q": "{!edismax v={{query}}}"})


def test_no_failure_is_stored_as_no_results(workspace, project, server, monkeypatch):
    monkeypatch.setattr(transport, "MOST_BYTES", 10_000)
    none = {"hits": {"hits": []}, "response": {"docs": []}}
    version = project.version()
    for kind, answer, tries, problem in [
        ("http", (503, "busy", {"Retry-After": "0"}), 3, 'HTTP 503: "busy"'),
        ("http", (400, "bad", {}), 1, "HTTP 400"),
        ("http", (200, b"<html>", {}), 3, "not JSON"),
        ("http", (200, b"[]", {"Content-Length": 9, "Connection": "close"}), 3, "connection failed"),
        ("http", (200, gzip.compress(b" " * 20_000), {"Content-Encoding": "gzip"}), 1, "larger than"),
        ("http", {"items": []}, 1, 'is not a list.*"items"'),
        ("http", {"errors": ["down"]}, 3, "partial"),
        ("elasticsearch", none | {"timed_out": True}, 3, "timed_out"),
        ("elasticsearch", none | {"_shards": {"total": 2, "successful": 1, "failed": 0}}, 3, "_shards"),
        ("elasticsearch", none | {"_clusters": {"total": 2, "skipped": 1}}, 3, "_clusters"),
        ("solr", none | {"responseHeader": {"partialResults": True}}, 3, "partialResults"),
        ("solr", {"response": {"docs": [{"sku": 1}]}}, 1, 'no id at "id"'),
        ("http", None, 3, "timed out"),
    ]:
        server.requests.clear()
        server.answer = lambda request, answer=answer: answer or time.sleep(3)
        workspace.define_retriever("site", kind=kind, url=server.url + "?q={{query}}")
        with pytest.raises(RetrieverError, match=problem):
            project.pull("site", timeout=None if answer else 0.7)
        assert (len(server.requests), project.version()) == (tries, version), problem
    answers = iter([(429, "", {}), []])
    server.answer = lambda request: next(answers)
    assert project.pull("site").no_results == 1


def test_a_secret_is_never_stored_shown_or_sent_after_a_redirect(
    workspace, project, server, caplog, monkeypatch
):
    caplog.set_level(logging.INFO)
    for literal in (
        {"headers": {"X-API-Key": SECRET}},
        {"params": {"access_token": SECRET}},
        {"body": json.dumps({"apiKey": SECRET})},
        {"url": "http://me:hunter2@127.0.0.1/?q={{query}}"},
    ):
        with pytest.raises(InputError, match="never stored") as refusal:
            workspace.define_retriever("site", **{"kind": "http", "url": server.url} | literal)
        assert SECRET not in str(refusal.value) and "hunter2" not in str(refusal.value)

    url = server.url.replace("//", "//me:{{env.SHOP}}@") + "?q={{query}}&key={{env.SHOP}}"
    file = workspace.define_retriever("site", kind="http", url=url, headers={"X-Key": "{{env.SHOP}}"})
    server.answer = lambda request: [FOUND[0] | {"echo": str(request)}]
    said = [project.pull("site").sentence(), str(project.try_retriever("site"))]
    sent = server.requests[0]
    assert (sent.headers["X-Key"], sent.params["key"]) == (SECRET, [SECRET])
    with json_server(lambda request: FOUND) as elsewhere:
        for answer in (
            lambda request: (401, str(request), {}),
            lambda _: (307, "", {"Location": elsewhere.url}),
        ):
            server.answer = answer
            with pytest.raises(RetrieverError, match=r"401|redirects") as failure:
                project.pull("site")
            said.append(str(failure.value))
        assert elsewhere.requests == []

    everything = " ".join([*said, caplog.text, file.read_text(), *dumped(project)])
    assert "and-length" not in everything and sent.headers["Authorization"][6:] not in everything
    monkeypatch.delenv("SHOP")
    with pytest.raises(InputError, match="SHOP, which is not set"):
        project.pull("site")


def dumped(project):
    with store_of(project).read() as tx:
        return list(tx.connection.connection.driver_connection.iterdump())


def test_the_file_keeps_its_comments_and_says_what_is_wrong(workspace, project, server):
    file = Path(workspace.name).with_name("retrievers.toml")
    file.write_text(
        f'# Ours\n[site]\nkind = "http"  # for now\nurl = "{server.url}?q={{{{query}}}}"\nsize = 3\n'
    )
    workspace.define_retriever("site", size=None, headers={"X-Shop": "de"}, projects="other")
    workspace.define_retriever("site", headers={"X-Test": "1"}, timeout="5")
    assert all(
        part in file.read_text() for part in ("# Ours", "# for now", "X-Shop", "X-Test", "timeout = 5")
    )
    assert "size" not in file.read_text()
    assert (project.retrievers(), [*workspace.create_project("other").retrievers()]) == (
        {"bm25": "bm25"},
        ["site", "bm25"],
    )
    with pytest.raises(AnnotationError, match='no retriever "site"'):
        project.pull("site")
    for settings, problem in [
        ({"kind": "bing"}, "kind must be one of"),
        ({"kind": "solr"}, 'needs "url"'),
        ({"ur1": "x"}, "not one of its settings"),
        ({"results": "hits.["}, "results"),
        ({"url": "http://{{query}}.localhost/"}, "server's name"),
        ({"url": "file:///{{query}}"}, "an address such as"),
        ({"url": server.url}, "where the query's text goes"),
        ({"body": '{"q": {{query}}}'}, "in quotes"),
        ({"kind": "python", "function": "no_such_module:search"}, "cannot be loaded"),
        ({"kind": "opensearch", "url": server.url, "body": '{"script": {"source": "{{query}}"}}'}, "params"),
    ]:
        with pytest.raises(InputError, match=problem):
            project.try_retriever("site", **settings)
    assert server.requests == []


def test_a_setting_of_the_wrong_shape_is_refused_with_a_message(workspace):
    path = Path(workspace.define_retriever("site", kind="http", url="http://127.0.0.1/?q={{query}}"))
    for settings in ({"url": {"x": "1"}}, {"kind": {"x": "1"}}, {"kind": "python", "folder": {"x": "1"}}):
        with pytest.raises(InputError, match='The retriever "site"'):
            workspace.define_retriever("site", **settings)
    path.write_text('site = "http"\n')
    with pytest.raises(InputError, match="must be a table of settings"):
        workspace.define_retriever("site", kind="bm25")
