"""Folders, zip files and Python's objects, and formats that are not read."""

import bz2
import json
import pickle
from collections import namedtuple
from dataclasses import make_dataclass

import pandas as pd
import pytest

from annotation import InputError, Workspace, evaluate, score_runs
from tests.formats.inputs import cells, labels, ranking, read, texts, upload, zipped

FILES = {
    "hours.txt": "# 1 rule\nWe open at 7.\n",
    "guides/sauna.md": "# The sauna\n\nIt is upstairs.",
    "guides/towels.md": '---\ntitle: "Towels"\n---\nTwo pounds.',
    "plan.png": "x",
    ".git/notes.txt": "x",
}


@pytest.mark.parametrize("is_zipped", [False, True])
def test_a_folder_of_texts_has_a_passage_a_file(tmp_path, is_zipped):
    for name, text in FILES.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    bundle = read(
        passages=zipped({f"docs/{name}": text for name, text in FILES.items()}) if is_zipped else tmp_path
    )
    assert cells(bundle.passages, "doc_id", "title", "text") == [
        ("guides/sauna.md", "The sauna", "It is upstairs."),
        ("guides/towels.md", "Towels", "Two pounds."),
        ("hours.txt", None, "# 1 rule\nWe open at 7."),
    ]
    assert 'leaves out 1 file: "plan.png"' in bundle.notes[0]


def test_a_markdown_file_alone_is_one_passage():
    assert texts(read(passages=upload("One.\n\nTwo.", "docs/a.md")).passages) == {"a.md": "One.\n\nTwo."}


def test_quepids_book_may_stay_zipped():
    book = {"query_doc_pairs": [{"query_text": "tv", "doc_id": "1", "judgements": [{"rating": 2.0}]}]}
    files = {"book_export_1.json": json.dumps(book), "__MACOSX/._book_export_1.json": "x"}
    assert labels(read(labels=zipped(files))) == [("tv", "1", "anonymous", 2)]


Qrel = namedtuple("Qrel", "query_id doc_id relevance iteration")
ScoredDoc = namedtuple("ScoredDoc", "query_id doc_id score")
QRELS = [Qrel("q", "a", 1, "0"), Qrel("q", "b", 0, "0")]
RUN = [ScoredDoc("q", "a", 0.5), ScoredDoc("q", "b", 0.75)]


@pytest.mark.parametrize("give", [list, tuple, iter])
def test_named_tuples_are_scored_from_a_list_or_a_generator(give):
    assert evaluate(give(QRELS), give(RUN), ["RR@10"]) == {"RR@10": 0.5}
    for runs in (give(RUN), [give(RUN)], {"mine": give(RUN)}):
        assert score_runs(give(QRELS), runs, ["RR@10"])


@pytest.mark.parametrize("give", [list, iter])
def test_a_data_set_of_named_tuples_is_imported(tmp_path, give):
    topic = namedtuple("Topic", "query_id title description narrative")("q", "sauna", "Where?", "Any floor.")
    passage = make_dataclass("Doc", ["doc_id", "text"])
    project = Workspace(tmp_path / "a.db").create_project("p")
    passages = give([passage("a", "Upstairs."), passage("b", "No.")])
    project.import_data(
        queries=give([topic]), passages=passages, runs={"mine": give(RUN)}, labels=give(QRELS)
    )
    assert sorted(project.qrels()["relevance"]) == [0, 1]
    assert cells(read(queries=[topic]).queries, "text", "description") == [("sauna", "Where?\n\nAny floor.")]


def test_pyterriers_frames_are_read_by_docno_and_by_the_query_as_asked():
    results = pd.DataFrame(
        {"qid": "1", "docid": [1, 0], "docno": ["0", "1"], "rank": [0, 1], "score": [9.5, 7]}
    )
    results = results.assign(query="sauna^0.6 steam^0.4", query_0="sauna", name="pyterrier")
    assert ranking(read(run=results)) == {"sauna": ["0", "1"]}
    qrels = pd.DataFrame({"qid": ["1"], "docno": ["0"], "label": [1], "iteration": ["0"]})
    assert evaluate(qrels, results, ["RR@10"]) == {"RR@10": 1.0}


RRE = {"index": "i", "queries": [{"placeholders": {"$query": "tv"}, "relevant_documents": {"3": ["a"]}}]}


@pytest.mark.parametrize("kind", ["queries", "passages", "run", "labels"])
@pytest.mark.parametrize(
    ("content", "name"),
    [
        (json.dumps(RRE), "RRE"),
        ("1 a 1 0 1\n1 b 0 1 0.25\n", "TREC prels"),
        ("<DOC>\n<DOCNO> A-1 </DOCNO>\n<TEXT>Hours</TEXT>\n</DOC>\n", "TREC document"),
        ("<!DOCTYPE html>\n<html><body>Sign in</body></html>", "HTML"),
        ("%PDF-1.4\n1 0 obj\n", "PDF"),
        (bz2.compress(b"1 0 a 1\n"), "bzip2"),
        (pickle.dumps({"q": {"a": 1}}), "pickle"),
        (zipped({"[Content_Types].xml": "", "word/document.xml": ""}), "Word"),
    ],
    ids=lambda value: value if len(value) < 15 else "",
)
def test_a_format_that_is_not_read_is_refused_by_name(kind, content, name):
    with pytest.raises(InputError, match=f"{name}.* not read"):
        read(**{kind: content})


LONG = "word\n" * 5000


@pytest.mark.parametrize(
    "attempt",
    [
        lambda: read(run={LONG: 1}),
        lambda: read(labels=[{f"{'column ' * 12}{number}": "x" for number in range(50)}]),
        lambda: read(run=[{"query_id": "q", "doc_id": "a", "score": LONG}]),
        lambda: evaluate(LONG, RUN),
    ],
)
def test_an_error_takes_a_few_lines_whatever_it_quotes(attempt):
    with pytest.raises(InputError) as raised:
        attempt()
    assert len(raised.value.message) < 600 and "\n" not in raised.value.message
