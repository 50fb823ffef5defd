"""What tests in several folders share."""

import os
import socket

import polars as pl
import pytest

from annotation import DeskRequest


def missing(reason):
    """Skips a test that needs a program which is not installed. CI installs them all, so there it fails."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def store_of(project):
    return project._store


def database_of(workspace):
    return workspace._database


def rows(schema, records):
    return pl.DataFrame([dict.fromkeys(schema) | record for record in records], schema)


def fill(project, queries=2, passages=5, first=0):
    """Pairs each of the queries q0, q1, … with passages of its own: q0-d0, q0-d1, …"""
    pairs = [(f"q{q}", f"q{q}-d{d}") for q in range(first, first + queries) for d in range(passages)]
    project.import_data(
        pairs=[
            {"query_id": q, "query": f"query {q}", "doc_id": d, "passage": f"passage {d}"} for q, d in pairs
        ]
    )
    return pairs


def ids(pairs):
    return [(pair.query_id, pair.doc_id) for pair in pairs]


def judge_all(project, judge, label=lambda pair: 1, batch=10):
    """Labels whatever the queue gives the judge, and returns the pairs in that order."""
    seen = []
    while pairs := project.next_pairs(judge, batch):
        for pair in pairs:
            project.record(judge, pair.query_id, pair.doc_id, label(pair))
        seen += pairs
    return seen


def take_turns(project, judges, label=lambda judge, pair: 1):
    """Each judge in turn labels one pair and holds four more, until nobody has any."""
    busy = True
    while busy:
        busy = False
        for judge in judges:
            for pair in project.next_pairs(judge, 5)[:1]:
                project.record(judge, pair.query_id, pair.doc_id, label(judge, pair))
                busy = True


def sit(project, name, kind="judge"):
    """The server's side of this person's desk."""
    return project.desk(kind, name, project.desk(kind, name).setup()["uid"])


def fetch(desk, *judgments, **more):
    return desk.exchange(DeskRequest(judgments, wants_pairs=True, **more), 5)
