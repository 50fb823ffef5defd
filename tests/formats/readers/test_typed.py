"""Sources whose cells have types: workbooks, Parquet, data frames and JSON."""

import gzip
import io
import json

import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from annotation import InputError
from tests.formats.inputs import cells, labels, objects, read, texts, upload, workbook

FRAME = pd.DataFrame(
    {"query_id": [12.0, 12.0], "doc_id": [7, 9007199254], "judge": "ann", "label": [3.0, 0.0]}
)
RECORDS = FRAME.astype({"query_id": int}).to_dict("records")
SOURCES = {
    "data frame": FRAME,
    "indexed data frame": FRAME.set_index(["query_id", "doc_id"]),
    "data frame of objects": FRAME.astype(object),
    "data frame of categories": FRAME.astype("category"),
    "Polars frame": pl.from_pandas(FRAME),
    "Arrow table": pa.Table.from_pandas(FRAME),
    "Parquet": FRAME.to_parquet(),
    "packed Parquet": gzip.compress(FRAME.to_parquet()),
    "workbook": workbook(a=[[], [None, "Labels"], [None, *FRAME], *([None, *row] for row in FRAME.values)]),
    "list of dicts": RECORDS,
    "dict of lists": FRAME.to_dict("list"),
    "JSON": json.dumps(RECORDS, indent=1),
    "wrapped JSON": json.dumps({"version": 2, "data": RECORDS}),
    "JSON by column": FRAME.astype({"query_id": int}).to_json(),
    "JSON Lines": "\n\n".join(map(json.dumps, RECORDS)).encode("utf-16"),
}


@pytest.mark.parametrize("name", SOURCES)
def test_a_whole_number_is_an_id_without_a_decimal_point(name):
    assert labels(read(labels=SOURCES[name])) == [("12", "7", "ann", 3), ("12", "9007199254", "ann", 0)]


def test_a_number_in_json_stays_as_typed():
    file = '{"id": 1.50, "query": "a"}\n{"id": 1e5, "query": "b"}\n'
    assert texts(read(queries=file).queries) == {"1.50": "a", "1e5": "b"}


def test_json_lines_may_bring_new_keys_and_nest_them():
    file = '{"_id": "a", "text": "one"}\n{"text": "two", "_id": "b", "metadata": {"year": 2020}}\n'
    assert objects(read(passages=file).passages, "fields") == [{}, {"year": "2020"}]


def test_a_query_that_is_merged_over_its_rows_counts_for_each():
    rows = [[], [None, "query", "doc_id"], [None, "tv", 1], [None, None, 2], [None, "lamp", 3]]
    book = openpyxl.load_workbook(io.BytesIO(workbook(a=rows)))
    book.active.merge_cells("B3:B4")
    book.save(saved := io.BytesIO())
    pairs = read(pairs=saved.getvalue()).pairs
    assert cells(pairs, "query_id", "doc_id") == [("tv", "1"), ("tv", "2"), ("lamp", "3")]


def test_one_workbook_can_hold_a_sheet_of_each_kind():
    book = workbook(Queries=[["id", "query"], [1, "why"]], Passages=[["id", "text"], ["007", "because"]])
    bundle = read(queries=book, passages=book)
    assert (texts(bundle.queries), cells(bundle.passages, "doc_id", "line")) == ({"1": "why"}, [("007", 2)])
    with pytest.raises(InputError, match='"Queries", "Passages" each hold a table'):
        read(labels=book)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ('{"query": "a"}\n{"query": "b",}\n', "line 2: this is not valid JSON"),
        ('[\n{"query": "a"}\n{"query": "b"}]', "line 3: this is not valid JSON"),
        ('{"q1": "a",\n"q1": "b"}', 'line 2: the key "q1" appears twice'),
        ('{"query": "a"}\n{"query": "cut \\ud83d"}\n', "line 2: a text holds half of a character"),
        (upload("[1, 2]", "a.json"), "each row must be an object"),
        (pd.DataFrame({"id": [1, None], "query": ["a", "b"]}), 'the queries, row 2: "id" is empty'),
        (SOURCES["Parquet"][:-20], "Parquet file cannot be read"),
        (SOURCES["workbook"][:600], "workbook or zip file is damaged"),
        (42, "not a path, a table"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_faulty_source_is_refused_with_its_place_and_cause(source, message):
    with pytest.raises(InputError, match=message):
        read(queries=source)
