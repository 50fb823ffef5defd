"""A series whose name, queries and tags would be markup if they were not escaped."""

import pandas as pd

HOSTILE = '<img src=x onerror="alert(1)">'
QUERIES = [f"q{n:02}" for n in range(16)]


def add_week(project, day, place):
    """Each list has its one relevant passage at this place."""
    docs = ["x", "y"]
    docs.insert(place, "r")
    project.import_data(
        queries=pd.DataFrame(
            {
                "query_id": QUERIES,
                "query": [f"{HOSTILE} {n}" for n in range(16)],
                "kind": [HOSTILE, "tail"] * 8,
            }
        ),
        passages=pd.DataFrame({"doc_id": ["r", "x", "y"], "text": ["right", "wrong", "off"]}),
        runs={f"day {day}": {query: {doc: -float(n) for n, doc in enumerate(docs)} for query in QUERIES}},
        series=HOSTILE,
        date=f"2026-03-{day:02}",
    )


def judge_weeks(project, *judges):
    for judge in judges:
        for query in QUERIES:
            for doc in "rxy":
                project.record(judge, query, doc, 3 * (doc == "r"))
