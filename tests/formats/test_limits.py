import gzip
import io
import json
import zipfile

import numpy as np
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from annotation import InputError
from annotation.formats import limits
from tests.formats.inputs import read, upload, workbook
from tests.memory import under_a_memory_cap

READ_EACH = """
from pathlib import Path
from tests.formats.inputs import read
from annotation import InputError
for path in sorted(Path(sys.argv[1]).iterdir()):
    try:
        read(**{path.name.split("-")[0]: path})
        print(path.stem, "was read")
    except InputError as error:
        print(path.stem, error.problem)
"""
GROWS = "unpacks to more than 250 times"
LONG = "x" * 900_000


def check_under_a_cap(folder, cases):
    """Each case is named after its kind, and has its bytes and a part of what is said of them."""
    for name, (content, _) in cases.items():
        (folder / name).write_bytes(content)
    said = dict(line.split(" ", 1) for line in under_a_memory_cap(READ_EACH, folder).splitlines())
    assert {name: said[name] for name, (_, message) in cases.items() if message not in said[name]} == {}


def zipped(members):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


def workbook_of(*sheets, after="", shared=LONG):
    """From the XML of each sheet's rows. It has one shared string."""
    with zipfile.ZipFile(io.BytesIO(workbook(**{f"s{n}": [["x"]] for n in range(len(sheets))}))) as plain:
        members = {name: plain.read(name) for name in plain.namelist()}
    members["xl/sharedStrings.xml"] = f"<sst><si><t>{shared}</t></si></sst>"
    for number, rows in enumerate(sheets, 1):
        members[f"xl/worksheets/sheet{number}.xml"] = (
            f"<worksheet><sheetData>{rows}</sheetData>{after}</worksheet>"
        )
    return zipped(members)


def parquet_of(columns, **options):
    pq.write_table(pa.table(columns), sink := io.BytesIO(), **{"compression": "zstd"} | options)
    return sink.getvalue()


def repeated(text, times):
    return pa.DictionaryArray.from_arrays(np.zeros(times, np.int32), [text])


def one_list(values):
    return pa.ListArray.from_arrays([0, len(values)], values)


def test_input_past_a_limit_is_refused_under_a_memory_cap(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = "x"
    book.save(saved := io.BytesIO())
    gigabytes = gzip.compress(b"a" * 10**7) * 400
    cases = {
        "labels-packed": (
            gzip.compress((b"#" * 999 + b"\n") * 10**4) * 400,
            "unpacks to more than 250 times",
        ),
        "passages-packed": (gzip.compress(b'[{"text": "') + gigabytes, "unpacks to more than 250 times"),
        "labels-line": (gigabytes, "a line may hold at most 16,000,000"),
        "run-id": (b"q Q0 " + b"1" * 501 + b" 1 1 x", "more than 500 characters"),
        "passages-line": (b"a" * (limits.LINE_CHARACTERS + 1), "a line may hold at most 16,000,000"),
        "passages-text": (b"1\t" + b"a" * (limits.TEXT_CHARACTERS + 1), "more than 1,000,000 characters"),
        "passages-id": (b"1" * 501 + b"\ttext", "more than 500 characters"),
        "passages-deep": (b"[" * 10**6, "nested at most 32 levels deep"),
        "passages-nested": (b'[{"text": ' + b"[" * 40 + b"]" * 40 + b"}]", "nested at most 32 levels deep"),
        "passages-wide": (b"id,text" + b"," * 10**4 + b"\n", "2,000 columns"),
        "passages-sparse": (saved.getvalue(), "may span at most 20,000,000 cells"),
    }
    check_under_a_cap(tmp_path, cases)


def test_a_small_workbook_cannot_fill_the_memory(tmp_path):
    def cell(place):
        return f'<c r="{place}" t="s"><v>0</v></c>'

    def down(count, cell):
        return "".join(f'<row r="{row}">{cell(f"A{row}")}</row>' for row in range(1, count + 1))

    far = f'<row r="1">{cell("A1")}</row><row r="1000000">{cell("S1000000")}</row>'
    merged = '<mergeCells><mergeCell ref="A1:A6000"/></mergeCells>'
    numbers = down(6000, lambda place: cell(place) if place == "A1" else f'<c r="B{place[1:]}"><v>1</v></c>')
    unplaced = "<row>" + "<c><v>1</v></c>" * 2000 + '</row><row r="1000000"><c><v>1</v></c></row>'
    cases = {
        "passages-shared": (workbook_of(down(6000, cell)), GROWS),
        "passages-formulas": (workbook_of(down(6000, lambda _: "<c t='s'><f>A1</f><v>0</v></c>")), GROWS),
        "passages-merged": (workbook_of(numbers, after=merged), GROWS),
        "passages-sheets": (workbook_of(far, far, far, shared="x"), "may span at most"),
        "passages-widest": (workbook_of(far, shared="x"), "this row has 19 cells"),
        "passages-unplaced": (workbook_of(unplaced), "may span at most"),
        "passages-binary": (zipped({"[Content_Types].xml": "", "xl/workbook.bin": ""}), "plain xlsx"),
        "passages-usual": (workbook_of(down(6000, cell), shared="A sentence. " * 100), "was read"),
    }
    check_under_a_cap(tmp_path, cases)


def test_a_small_parquet_file_cannot_fill_the_memory(tmp_path):
    long, plain = repeated(LONG, 6000), {"store_schema": False}
    delta = {"use_dictionary": False, "column_encoding": "DELTA_BYTE_ARRAY"}
    shorter = pa.repeat("x" * 100_000, 1000)
    fixed = pa.DictionaryArray.from_arrays(
        np.zeros(100, np.int32), pa.array([b"x" * 10**6], pa.binary(10**6))
    )
    keyed = pa.StructArray.from_arrays([np.zeros(50_000, np.int8)], ["k" * 100_000])
    cases = {
        "passages-dictionary": (parquet_of({"text": long}, **plain), GROWS),
        "passages-categories": (parquet_of({"text": long}), GROWS),
        "passages-struct": (parquet_of({"a": pa.StructArray.from_arrays([long], ["text"])}, **plain), GROWS),
        "passages-delta": (parquet_of({"text": shorter}, **delta), GROWS),
        "passages-pages": (parquet_of({"text": shorter}, use_dictionary=False), GROWS),
        "passages-fixed": (parquet_of({"text": fixed}, **plain), GROWS),
        "passages-rows": (parquet_of({"text": repeated("x", 7_000_000)}, **plain), GROWS),
        "passages-nulls": (parquet_of({"text": pa.nulls(30_000_000)}), GROWS),
        "run-list": (parquet_of({"query": ["q"], "contexts": one_list(long)}, **plain), GROWS),
        "run-deltas": (
            parquet_of({"query": ["q"], "contexts": one_list(shorter)}, **delta),
            "delta encoding",
        ),
        "run-numbers": (
            parquet_of({"query": ["q"], "doc_ids": one_list(np.zeros(7_000_000, np.int8))}),
            GROWS,
        ),
        "run-keys": (parquet_of({"query": ["q"], "contexts": one_list(keyed)}), GROWS),
        "passages-usual": (parquet_of({"text": repeated("A sentence. " * 100, 6000)}, **plain), "was read"),
    }
    check_under_a_cap(tmp_path, cases)


@pytest.mark.slow
def test_small_text_files_cannot_fill_the_memory(tmp_path):
    def log(query, ids):
        return json.dumps({"query": query, "doc_ids": ids}).encode() + b"\n"

    lists = b"[" + b"[]," * 20_000_000 + b"[]]"
    inner = gzip.compress(b'{"_id": "1", "text": "%s"}\n' % LONG.encode(), 1) * 3000
    ratings = [{"docId": str(number), "rating": 1} for number in range(6000)]
    tool = {"judgmentRatings": [{"query": LONG, "ratings": ratings}]}
    judges = ",".join(f"rater{number}" for number in range(1900))
    sparse = "".join(f'{{"k{number % 1990}": 1}}\n' for number in range(100_000))
    cases = {
        "passages-lists": (gzip.compress(lists), GROWS),
        "passages-plain": (lists, "too many for a file"),
        "passages-line": (
            b'{"text": "a"}\n{"text": ' + lists[:15_000_001] + b"[]]}\n",
            "too many for a file",
        ),
        "passages-objects": (gzip.compress(b"{}\n" * 20_000_000), GROWS),
        "passages-blank": (gzip.compress(b"id,text\n" + b"\n" * 60_000_000), GROWS),
        "passages-commas": (gzip.compress((b"," * 15_000_000 + b"\n") * 4), GROWS),
        "passages-keys": (sparse.encode(), GROWS),
        "passages-header": (f"text,{LONG}\n".encode() + b"a,b\n" * 6000, GROWS),
        "passages-nested": (zipped({"corpus.jsonl.gz": inner}), GROWS),
        "labels-lines": (gzip.compress(b"q 0 d 1\n" * 7_000_000), GROWS),
        "labels-judges": (f"query_id,doc_id,note,{judges}\nq,d,{LONG}{',1' * 1900}\n".encode(), GROWS),
        "passages-controls": (
            gzip.compress(b"text,field\n" + (b"a,b" + b"\1" * 900_000 + b"\n") * 60),
            GROWS,
        ),
        "queries-topics": (gzip.compress(b"<top>" * 2_900_000), GROWS),
        "labels-tool": (json.dumps(tool).encode(), GROWS),
        "run-id": (json.dumps({LONG: list(range(6000))}).encode(), GROWS),
        "run-question": (log(LONG, list(range(6000))) * 2, GROWS),
        "run-list": (log("q", [1] * 1_000_000) * 2, "may hold at most 100,000 values"),
        "run-python": (
            b'query,doc_ids\nq,"[' + b"1," * 3_000_000 + b']"\n',
            "may hold at most 100,000 values",
        ),
        "run-lists": (gzip.compress(log("q", [1] * 90_000) * 30), GROWS),
    }
    check_under_a_cap(tmp_path, cases)


@pytest.mark.parametrize("options", [{}, {"use_dictionary": False, "column_encoding": "DELTA_BYTE_ARRAY"}])
def test_a_usual_log_in_parquet_is_read_whole(options):
    contexts = [[f"passage {query} {rank} " * 20 for rank in range(5)] for query in range(3000)]
    log = {"query": [f"question {query}" for query in range(3000)], "contexts": contexts}
    assert len(read(run=parquet_of(log, row_group_size=2500, **options)).passages) == 15_000


def test_a_text_at_the_limit_is_read_whole():
    text = "é" * limits.TEXT_CHARACTERS
    assert read(passages=f'id,text\n1,"{text}"\n').passages["text"].to_list() == [text]


def test_uploads_and_whole_files_have_a_size_limit(monkeypatch):
    monkeypatch.setattr(limits, "WHOLE_FILE_BYTES", 10)
    with pytest.raises(InputError, match="JSON Lines, CSV, TSV and Parquet have no such limit"):
        read(queries='[{"query": "why"}]')
    monkeypatch.setattr(limits, "UPLOAD_BYTES", 10)
    with pytest.raises(InputError, match="an upload may hold"):
        upload("query\nwhy is that\n")
