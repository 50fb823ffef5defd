import csv
import io
import json
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pandas as pd
import pytest

from annotation.errors import InputError
from tests.formats.inputs import read


def shape(value):
    """The keys and types of a JSON value, going by the first item of each list."""
    if isinstance(value, dict):
        return {key: shape(item) for key, item in value.items()}
    return [shape(value[0])] if isinstance(value, list) else type(value)


def test_quepid_gets_formulas_behind_the_space_that_it_strips(study, exported):
    rows = list(csv.reader(io.StringIO(exported(study, "quepid")[0])))
    assert rows[:3] == [["query", "docid", "rating"], ["two *\nlines", "d0", "2"], [" =1+1", "d0", "3"]]


def test_opensearch_gets_a_name_that_it_accepts_and_ratings_as_text(study, exported):
    study.configure(name='<b>"' + "x" * 60)
    body = json.loads(exported(study, "opensearch")[0])
    assert body["name"] == "_b__" + "x" * 46
    assert body["judgmentRatings"][0] == {
        "query": "two *\nlines",
        "ratings": [{"docId": "d0", "rating": "2.000"}],
    }


def test_a_rank_eval_body_asks_for_mrr_at_the_threshold_in_the_named_index(study, exported):
    body = json.loads(exported(study, "rank-eval", index="help")[0])
    assert body["metric"] == {"mean_reciprocal_rank": {"k": 10, "relevant_rating_threshold": 2}}
    assert body["requests"][0] == {
        "id": "q 2",
        "template_id": body["templates"][0]["id"],
        "params": {"query": "two *\nlines"},
        "ratings": [{"_index": "help", "_id": "d0", "rating": 2}],
    }


def test_exports_have_the_shape_of_the_tools_own_files(study, exported, shared_data):
    real = json.loads((shared_data / "formats/opensearch-srw/ImportJudgments.json").read_bytes())
    assert shape(json.loads(exported(study, "opensearch")[0])) == shape(real)
    real = json.loads((shared_data / "formats/elasticsearch-rank-eval/rank_eval.json").read_bytes())
    assert shape(json.loads(exported(study, "rank-eval")[0])["requests"]) == shape(real["requests"])


def test_ranklib_gets_numbered_queries_each_on_one_line(study, exported):
    assert exported(study, "ranklib")[0].splitlines()[:5] == [
        "# qid:1: two lines*1",
        "# qid:2: =1+1*1",
        "",
        "2 qid:1 # d0 two lines",
        "3 qid:2 # d0 =1+1",
    ]


def label(project, queries, labels):
    project.import_data(
        queries=[{"query_id": query_id, "query": text} for query_id, text in queries.items()],
        labels=pd.DataFrame(labels, columns=["query_id", "doc_id", "label"]).assign(judge="ann"),
    )


def test_queries_with_no_text_are_left_out_and_counted(project, exported):
    label(project, {"q": "lamp"}, [("q", "d", 1), ("blank", "d", 0)])
    text, notes = exported(project, "quepid")
    assert text == "query,docid,rating\nlamp,d,1\n"
    assert "1 pair whose query has no text" in notes


def test_queries_with_one_text_are_merged_and_their_disagreements_counted(project, exported):
    labels = [("a", "d2", 3), ("a", "d3", 1), ("b", "d1", 0), ("c", "d1", 2), ("c", "d2", 0), ("c", "d3", 1)]
    label(project, {"a": "lamp", "b": "desk", "c": "lamp"}, labels)
    text, notes = exported(project, "quepid")
    assert text.splitlines()[1:] == ["lamp,d1,2", "lamp,d2,3", "lamp,d3,1", "desk,d1,0"]
    assert "Merged: 1 query with the same text as another, such as “lamp”" in notes
    assert "1 label where such queries disagree on a passage, as that of “c” for “d2”" in notes
    queries = json.loads(exported(project, "opensearch")[0])["judgmentRatings"]
    assert [(each["query"], len(each["ratings"])) for each in queries] == [("lamp", 3), ("desk", 1)]


@pytest.mark.parametrize(
    ("query", "doc_id"), [('27" monitor, curved', "d"), ("a, b", "d,1"), ("a, b", 'd"1'), ("a\nb, c", "d")]
)
def test_a_csv_that_quepid_would_refuse_is_refused_and_goes_as_rre(project, exported, query, doc_id):
    label(project, {"q": query}, [("q", doc_id, 2), ("q", "other", 0)])
    with pytest.raises(InputError, match=r"Quepid would refuse.*quepid-rre"):
        exported(project, "quepid")
    assert json.loads(exported(project, "quepid-rre")[0])["queries"] == [
        {"placeholders": {"$query": query}, "relevant_documents": {"2": [doc_id], "0": ["other"]}}
    ]


@pytest.mark.parametrize("query", ['27" monitor', "monitor, curved, black"])
def test_quepid_takes_commas_alone_and_quotes_alone(project, exported, query):
    label(project, {"q": query}, [("q", "d", 2)])
    assert list(csv.reader(io.StringIO(exported(project, "quepid")[0])))[1] == [query, "d", "2"]


@pytest.mark.parametrize("doc_id", ["desk-lamp-5f1c", "a.pdf", "#1"])
def test_an_id_that_hello_ltr_would_cut_is_written_only_when_asked_for(project, exported, doc_id):
    label(project, {"q": "lamp"}, [("q", doc_id, 2), ("q", "Über_1", 0)])
    with pytest.raises(InputError, match=r"hello-ltr cuts.* 1 passage id,.*ranklib-any-id"):
        exported(project, "ranklib")
    assert f"2 qid:1 # {doc_id} lamp" in exported(project, "ranklib-any-id")[0]


def test_ids_made_from_text_reach_hello_ltr_whole_and_come_back(project, exported):
    project.import_data(labels=[{"query": "lamp", "passage": "A desk lamp.", "label": 2}])
    written = exported(project, "ranklib")[0]
    (made,) = project.qrels()["doc_id"]
    assert re.search(r"qid:1 # (\w+) lamp", written)[1] == f"p_x002D_{made[2:]}"
    assert read(labels=written).labels["doc_id"].to_list() == [made]


def test_opensearch_never_gets_a_list_that_it_would_drop(project, exported, tmp_path):
    label(project, {"a": "a"}, [("a", f"d{n}", 1) for n in range(9_998)])
    assert len(json.loads(exported(project, "opensearch")[0])["judgmentRatings"][0]["ratings"]) == 9_998
    label(project, {"a": "a"}, [("a", "last", 1)])
    with pytest.raises(InputError, match=r"has 10,000.*opensearch-parts"):
        exported(project, "opensearch")

    label(project, {"b": "b"}, [("b", "d1", 2), ("b", "d2", 0)])
    usage = project.export(tmp_path / "lists", "opensearch-parts").usage
    lists = [json.loads(path.read_bytes()) for path in sorted((tmp_path / "lists").iterdir())]
    sizes = [{query["query"]: len(query["ratings"]) for query in each["judgmentRatings"]} for each in lists]
    assert sizes == [{"a": 9_998}, {"a": 1, "b": 2}]
    assert lists[0]["name"] != lists[1]["name"]
    assert [line.split()[-1] for line in usage.splitlines()] == ["@judgments-1.json", "@judgments-2.json"]


@pytest.mark.skipif(not shutil.which("gzip"), reason="needs gzip")
def test_the_printed_calls_unpack_a_packed_export(study, exported, tmp_path):
    unpack, score, *_ = study.export(tmp_path / "my qrels.txt.gz").usage.splitlines()
    subprocess.run(unpack, shell=True, check=True)
    assert Path(shlex.split(score)[-2]).read_text() == exported(study)[0]
    for format in ("opensearch", "rank-eval"):
        unpack, send = study.export(tmp_path / "body.json.gz", format).usage.split(" | ")
        assert subprocess.check_output(unpack, shell=True, text=True) == exported(study, format)[0]
        assert send.endswith("--data-binary @-")
    assert "gzip.open(" in study.export(tmp_path / "qrels.json.gz", "ranx").usage


def test_a_project_with_no_query_text_is_told_to_import_it(project, exported):
    project.import_data(labels=pd.DataFrame({"query_id": ["q"], "doc_id": "d", "judge": "ann", "label": 1}))
    with pytest.raises(InputError, match="needs the queries' text"):
        exported(project, "opensearch")
