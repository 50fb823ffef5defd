import gzip
import subprocess
import sys

import pandas as pd
import pytest

from annotation import InputError
from annotation.formats.loading import load_labels, load_qrels, load_run, run_files
from tests.formats.inputs import cells, upload

TREC = "q1 Q0 007 1 0.30000000000000004 x\nq1 Q0 NA 2 -1 x\n"
ROWS = [("q1", "007", 0.30000000000000004), ("q1", "NA", -1.0)]
FRAME = pd.DataFrame(ROWS, columns=["query_id", "doc_id", "score"])


@pytest.mark.parametrize(
    "source",
    [
        upload(TREC),
        upload(gzip.compress(TREC.encode("utf-16"))),
        upload(FRAME.to_csv()),
        upload('{"q1": {"007": 0.30000000000000004, "NA": -1}}'),
        FRAME,
        {"q1": {"007": 0.30000000000000004, "NA": -1}},
    ],
)
def test_a_run_is_the_same_from_any_source_to_the_last_bit(source):
    assert cells(load_run(source)[1], "query_id", "doc_id", "score") == ROWS


def test_qrels_may_be_negative_but_not_fractions():
    assert load_qrels({"q": {"a": -2, "b": 4.0}})["relevance"].to_pylist() == [-2, 4]
    with pytest.raises(InputError, match=r'line 2: the grade "0\.4"'):
        load_qrels(upload("qid,pid,rating\n1,7,0.4\n"))


def test_unknown_columns_are_not_met_with_an_option_that_scoring_lacks():
    with pytest.raises(InputError, match=r"Name the columns query_id, doc_id and score\.$"):
        load_run(upload("a,b,c\n1,2,3\n"))


def test_two_files_of_one_name_are_two_judges():
    labels, _ = load_labels([upload("1 0 7 1\n", "ann/qrels.txt"), upload("1 0 7 2\n", "bo/qrels.txt")])
    assert cells(labels, "judge", "label") == [("ann/qrels.txt", 1), ("bo/qrels.txt", 2)]


def test_words_stay_words_without_a_scale():
    labels, _ = load_labels([upload("qid,pid,rater1,rater2\n1,7,Exact,exact\n1,8,Partial,NA\n")])
    assert cells(labels, "doc_id", "label") == [("7", "Exact"), ("8", "Partial"), ("7", "Exact")]


def test_a_folder_stands_for_its_runs(tmp_path):
    for name in ("b.txt.gz", "a.run", ".DS_Store", "README.md"):
        (tmp_path / name).write_text(TREC)
    assert [load_run(path)[0] for path in run_files([tmp_path])] == ["a", "b"]


def test_tables_are_loaded_without_pandas():
    script = """
import sys
from annotation.formats.loading import load_labels, load_qrels, load_run
from annotation.formats.text import File
file = File("a.csv", b"query,doc_id,score\\nwhy so,7,1\\n")
load_run(file), load_qrels(file), load_labels([file]), load_run({"q": {"d": 1}})
sys.exit("pandas" in sys.modules)"""
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


def test_half_a_character_in_a_nested_dict_is_named():
    with pytest.raises(InputError, match="half of a character"):
        load_qrels({"q": {"cut \ud83d": 1}})
