import math

import pandas as pd
import pytest

from annotation import AnnotationError, InputError, evaluate
from annotation.corpus.stored import runs
from tests.formats.inputs import upload
from tests.helpers import ids, judge_all, store_of

QUERIES = pd.DataFrame({"query_id": ["q1", "q2"], "query": ["red apple", "green pear"]})
PASSAGES = pd.DataFrame({"doc_id": ["a", "b", "c"], "text": ["Red apple pie", "The apple", "Blue plum"]})
RUN = {"q1": {"a": 3, "b": 2, "c": 1}}
PAIRS = upload("query,passage,label\nwhy so,because,2\nwhy so,no idea,0\n", "sheet.csv")


def test_a_preview_counts_what_the_import_adds_and_the_same_again_adds_nothing(project):
    sources = {"queries": QUERIES, "passages": PASSAGES, "runs": [RUN], "depth": 2, "labels": PAIRS}
    preview = project.import_data(**sources, dry_run=True)
    assert project.status().queries == 0
    assert project.import_data(**sources) == preview
    assert preview.sentence() == "Added 3 queries, 5 passages, 1 run, 4 pairs and 2 labels."
    assert project.import_data(**sources).sentence().startswith("Nothing new")


def test_a_fault_in_one_file_keeps_out_all_of_them(project):
    with pytest.raises(InputError, match="line 1"):
        project.import_data(queries=QUERIES, labels=upload("q1 0 a 9\n"))
    assert project.status().queries == 0


def test_ids_made_from_text_never_change(project):
    project.import_data(pairs=upload("query,passage\nwhy  so,because\n"))
    # Labels that users have exported depend on these.
    assert ids(project.next_pairs("ann", 1)) == [("why-so-c1b09a46f783", "p-a511aeeeb8a11993")]


def test_tables_without_ids_find_the_ids_that_their_texts_have(project):
    project.import_data(queries=QUERIES, passages=PASSAGES)
    log = [{"question": "red  apple", "contexts": ["The apple"]}]
    added = project.import_data(runs={"log": log, "keyed": {"green pear": {"c": 1}}})
    assert (added.queries, added.passages) == (0, 0)
    assert sorted(ids(project.next_pairs("ann", 5))) == [("q1", "b"), ("q2", "c")]


def test_two_passages_with_one_text_and_two_titles_stay_apart(project):
    assert project.import_data(passages=upload("title,text\nA,same\nB,same\n")).passages == 2


def test_labels_may_come_before_their_text(project):
    assert project.import_data(labels=upload("q1 0 a 2\n"), judge="ann").waiting_for_text == 1
    assert project.waiting_for_text().values.tolist() == [["q1", "a"]]
    assert project.import_data(queries=QUERIES, passages=PASSAGES).waiting_for_text == 0
    assert project.judgments()[["judge", "label"]].values.tolist() == [["ann", 2]]


def test_an_id_has_one_text_within_an_import_and_within_a_corpus_once_it_is_judged(project):
    other = upload("id,text\nb,The apple\na,Something else\n", "new.csv")
    with pytest.raises(InputError, match=r'new.csv, line 3: doc_id "a" has a different text'):
        project.import_data(passages=[PASSAGES, other])
    project.import_data(passages=PASSAGES, labels=upload("q1 0 a 2\n"))
    with pytest.raises(InputError, match=r'new.csv, line 3: passage "a" has been given to judges'):
        project.import_data(passages=other, corpus="v1")


def test_ids_that_nearly_match_are_reported_and_not_merged(project):
    added = project.import_data(
        queries=QUERIES, passages=upload("7\tseven\n"), runs=upload("q1 Q0 007 1 1 x\n")
    )
    assert added.waiting_for_text == 1
    assert any('"007"' in note and '"7"' in note for note in added.notes)


def test_runs_are_named_by_file_by_name_or_by_place(project):
    project.import_data(runs=[upload("q1 Q0 a 1 1 tag\n", "dense.txt.gz"), RUN])
    project.import_data(runs=RUN, name="mine")
    assert project.runs()["name"].tolist() == ["dense", "run2", "mine"]
    with pytest.raises(InputError, match="2 runs cannot all be named"):
        project.import_data(runs=[RUN, RUN], name="both")


def test_a_corpus_can_be_thinned_to_what_earlier_and_present_runs_name(project):
    corpus = upload("".join(f"d{number}\ttext {number}\n" for number in range(5000)), "corpus.tsv")
    with pytest.raises(InputError, match="no passage would be kept"):
        project.import_data(passages=corpus, only_named=True)
    project.import_data(runs={"old": {"q1": {"d1": 2, "d4999": 1}}}, depth=1)
    steps = []
    added = project.import_data(
        passages=corpus,
        runs={"new": {"q1": {"d2500": 1}}},
        only_named=True,
        progress=lambda *step: steps.append(step),
    )
    assert (added.passages, added.notes[0]) == (3, "corpus.tsv: kept 3 of 5,000 passages.")
    assert ("Reading corpus.tsv", 1.0) in steps


def test_a_bm25_run_has_lucenes_scores_and_only_passages_that_match(project):
    project.import_data(queries=QUERIES, passages=PASSAGES)
    added = project.add_bm25_run(depth=1)
    assert (added.pairs, added.notes) == (1, ("No passage shares a word with 1 of the queries.",))

    def weight(passages_with_word, length):  # Three passages, of two words on average once "the" is gone.
        idf = math.log(1 + (3 - passages_with_word + 0.5) / (passages_with_word + 0.5))
        return idf / (1 + 1.5 * (0.25 + 0.75 * length / 2))

    with store_of(project).read() as tx:
        run = runs.ranking(tx, *runs.listed(tx)).to_dict(as_series=False)
    assert run["doc_id"] == ["a", "b"]
    assert run["score"] == pytest.approx([weight(1, 3) + weight(2, 3), weight(2, 1)], rel=1e-5)


def test_a_passage_that_no_run_found_can_be_searched_for_and_is_judged_next(project):
    project.import_data(queries=QUERIES, passages=PASSAGES, runs=RUN, depth=2)
    assert project.search("q2", "plum")[["doc_id", "pooled"]].values.tolist() == [["c", False]]
    project.add_pair("q2", "c")
    assert project.search("q2", "plum")["pooled"].tolist() == [True]
    assert ids(project.next_pairs("ann", 1)) == [("q2", "c")]
    project.import_data(passages=[{"id": "d", "text": "注文をキャンセル"}])
    assert project.search("q2", "注文")["doc_id"].tolist() == ["d"]
    with pytest.raises(AnnotationError, match='no passage "zzz"'):
        project.add_pair("q2", "zzz")


def test_a_log_without_ids_is_scored_by_the_qrels_exported_for_it(project, tmp_path):
    log = tmp_path / "log.jsonl"
    log.write_text(
        '{"question": "How do I get a refund?", "contexts": ["We open at nine.", "Ask within 30 days."]}\n'
    )
    project.import_data(runs=log)
    judge_all(project, "ann", lambda pair: 3 * ("30 days" in pair.passage))
    project.export(tmp_path / "qrels.txt")
    assert evaluate(tmp_path / "qrels.txt", log, ["RR@10"]) == {"RR@10": 0.5}


@pytest.mark.sqlite
@pytest.mark.parametrize("table", ["query_id,query\nq1,red lamp", "query\nred lamp"])
def test_the_fence_around_a_table_from_a_chat_is_no_row(project, table):
    project.import_data(queries=upload(f"```csv\n{table}\n```\n", "queries.csv"))
    assert project.queries()["text"].tolist() == ["red lamp"]
