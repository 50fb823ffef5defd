"""What a browser other than the desk's own might send."""

import json
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from tests.browser.harness import Server
from tests.helpers import fill

HALF = "\ud83d"


@pytest.fixture
def post(db, project):
    """Sends to Ann's desk."""
    fill(project, 50, 40)
    with Server(db) as server, httpx.Client(base_url=server.url, trust_env=False, timeout=60) as client:
        client.post(project.invite("ann"))
        uid, path = project.desk("judge", "ann").setup()["uid"], f"/api/projects/{project.key}/judge"
        yield lambda call, **body: client.post(f"{path}/{call}", content=json.dumps({"uid": uid} | body))
        assert "Traceback" not in server.output, server.output


def test_half_a_character_is_no_fault_of_the_server_and_costs_no_label(project, post):
    pair = post("exchange", wants_pairs=True).json()["pairs"][0]
    good = {"id": "a", "query_id": pair["query_id"], "doc_id": pair["doc_id"], "kind": "label", "label": 1}
    for field in ("id", "query_id", "doc_id", "kind", "grade_name", "seen"):
        for text in (HALF, "\0"):
            assert post("exchange", actions=[good | {field: text}]).json()["saved"] == []
    for fault in ({"holding": [HALF]}, {"passed": [HALF]}, {"uid": HALF}, {"search": HALF}):
        for call in ("exchange", "history"):
            assert post(call, wants_pairs=True, **fault).status_code < 500
    assert post("exchange", actions=[good | {"note": f"cut {HALF}"}]).json()["saved"] == ["a"]

    faults = [[0, HALF], [0, "\0"], [0.5, "p"], ["0", "p"], [10**40, "p"], [0], None, {"start": 0}]
    for number, evidence in enumerate([3, "passage", {"a": 1}, [*faults, [True, "assage"]]]):
        action = good | {"id": f"e{number}", "evidence": evidence}
        assert post("exchange", actions=[action]).json()["saved"] == [f"e{number}"]
    assert project.trace().evidence.tolist() == [None] * 4 + [["assage"]]


def test_a_browser_cannot_call_a_gold_check_practice(project, post):
    pair = post("exchange", wants_pairs=True).json()["pairs"][0]
    ids = {name: pair[name] for name in ("query_id", "doc_id")}
    project.decide(*ids.values(), 3, gold=True)
    actions = [ids | {"id": kind, "kind": kind, "label": 0, "practice": True} for kind in ("undo", "label")]
    assert {
        pair["answer"] for pair in post("exchange", actions=actions[:1], wants_pairs=True).json()["pairs"]
    } == {None}
    post("exchange", actions=actions[1:])
    assert project.judgments().label.tolist() == [0]


def test_one_persons_searches_take_turns_and_only_a_few_may_wait(project, post):
    pairs = [{"query": "q", "doc_id": f"d{n}", "text": "word " * 20_000, "label": 1} for n in range(200)]
    project.import_data(labels=pairs, judge="ann")
    with ThreadPoolExecutor(20) as threads:
        replies = list(threads.map(lambda _: post("history", search="absent"), range(20)))
    assert {reply.status_code for reply in replies} == {200, 429}
    assert post("history", search="absent").json()["pairs"] == []
