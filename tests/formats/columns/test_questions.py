"""What could be read in two ways is asked, and the answers that are offered work."""

import pytest

from annotation import Input, InputError, Kind, Role, Scale, evaluate, preview, score_runs
from tests.formats.inputs import cells, labels, objects, ranking, read, texts, upload


def answered(kind, file, question, place=0):
    with pytest.raises(InputError, match=question) as doubt:
        read(**{kind: file})
    return read(**{kind: file}, **doubt.value.advice[place].arguments)


def graded(bundle):
    return [(doc, label) for _, doc, _, label in labels(bundle)]


@pytest.mark.parametrize(
    ("contexts", "cell"),
    [
        ("contexts", "We open at 7."),
        ("retrieved_context", "We open at 7."),
        ("contexts", "\"[Document(metadata={'source': 'a.md'}, page_content='We open at 7.')]\""),
    ],
)
def test_a_generated_answer_is_not_the_passage_and_judges_do_not_see_it(contexts, cell):
    bundle = read(run=f"question,answer,{contexts}\nwhen,The bot says so.,{cell}\n")
    assert ranking(bundle) == {"when": ["We open at 7."]}
    assert objects(bundle.passages, "fields") == [{}]


def test_an_answer_alone_is_asked_about():
    bundle = answered("pairs", "question,answer\nwhen,At 7.\n", 'is "answer" the passage')
    assert list(texts(bundle.passages).values()) == ["At 7."]


def test_a_list_under_an_unknown_name_is_asked_about_before_the_answer():
    log = [{"question": "when", "answer": "Late.", "gold_found": ["y"], "found": ["x"]}]
    assert ranking(answered("run", log, 'does "found" list the retrieved')) == {"when": ["x"]}


def test_reference_contexts_are_never_the_run():
    file = "input,actual_output,retrieval_context,context\nwhen,Late.,One.|Two.,Right.\n"
    assert ranking(read(run=file)) == {"when": ["One.", "Two."]}
    assert list(texts(read(labels=file).passages).values()) == ["Right."]
    with pytest.raises(InputError):
        read(run="input,expected_output,context\nwhen,Late.,Right.\n")


def test_docno_outranks_docid_and_other_rivals_are_asked_about():
    assert ranking(read(run="qid,docid,docno,rank\n1,0,a,0\n")) == {"1": ["a"]}
    assert ranking(answered("run", "qid,doc_id,chunk_id,rank\n1,a,a#2,1\n", "which of", 1)) == {"1": ["a#2"]}


def test_the_id_of_a_task_or_request_is_not_a_passages_or_a_querys():
    assert len(read(pairs="id,query,passage\n556,a,Same.\n557,b,Same.\n").passages) == 1
    assert list(texts(read(run=[{"id": "req-1", "question": "why", "contexts": ["x"]}]).queries)) == ["why"]
    assert list(texts(answered("pairs", "id,query,passage\n556,a,One.\n", "row or task").passages)) == ["556"]


def test_a_named_label_outranks_a_score_and_small_numbers_are_asked_about():
    assert graded(read(labels="query,doc_id,score,manual_label\nwhy,a,3,0\n")) == [("a", 0)]
    assert graded(answered("labels", "query,doc_id,Priority\nwhy,a,2\n", 'does "Priority"')) == [("a", 2)]
    assert graded(answered("labels", "query,doc_id,score,mine\nwhy,a,3,1\n", "which of", 1)) == [("a", 1)]


def test_a_rank_against_the_score_and_two_scores_are_asked_about():
    file = "qid,pid,rank,score\n1,a,1,0.2\n1,b,2,0.9\n"
    assert ranking(answered("run", file, "contradicts")) == {"1": ["b", "a"]}
    assert ranking(answered("run", file, "contradicts", 1)) == {"1": ["a", "b"]}
    two = "qid,pid,bm25_score,rerank_score\n1,a,1,0.9\n1,b,2,0.1\n"
    assert ranking(answered("run", two, "orders the run", 1)) == {"1": ["a", "b"]}
    assert ranking(read(run="1 Q0 a 1 0.2 x\n1 Q0 b 2 0.9 x\n")) == {"1": ["b", "a"]}


def test_a_query_without_results_contradicts_nothing():
    assert ranking(read(run="qid,pid,rank,score\n1,a,1,9\n2,,,\n")) == {"1": ["a"]}


def test_the_keys_of_listed_objects_are_seen_and_mapped():
    file = '{"id": 1, "question": "why", "contexts": [{"id": "f", "text": "x"}, {"id": "f", "text": "y"}]}\n'
    assert ranking(answered("run", file, 'the same "contexts.id"')) == {"why": ["x", "y"]}
    (table,) = preview(Input(Kind.RUN, upload(file, "log.jsonl")), Scale.parse("graded"), 2).tables
    assert (table.columns[-1].header, table.columns[-1].role) == ("contexts.text", Role.PASSAGE)


def test_a_chunks_id_is_taken_where_the_documents_does_not_tell_passages_apart():
    chunks = [{"document_id": "f", "chunk_id": text * 2, "text": text} for text in "xy"]
    assert texts(read(run=[{"question": "why", "chunks": chunks}]).passages) == {"xx": "x", "yy": "y"}


def test_an_object_of_ids_and_grades_is_not_spread_into_columns():
    assert graded(read(labels=[{"qid": "q", "Relevant Docs": {"a": 0, "b": 2}}])) == [("a", 0), ("b", 2)]


def test_two_columns_with_one_usual_name_are_no_trec_file():
    assert graded(answered("labels", "question,gold_ids\nwhy,['a']\n", '"gold_ids" list')) == [("a", 3)]


def test_a_judges_number_is_the_same_with_a_decimal_point():
    assert labels(read(labels="qid,pid,annotator,label\nq,a,1.0,2\n")) == [("q", "a", "1", 2)]


def test_grades_among_retrieved_passages_count_as_labels():
    log = [{"question": "why", "contexts": [{"id": "a", "relevance": 0}, {"id": "b", "relevance": 2}]}]
    assert graded(read(labels=log)) == [("a", 0), ("b", 2)]


@pytest.mark.parametrize("found", [["a", "a", "a", "z"], ["a", "", None, "z"]])
def test_no_passage_moves_up_for_a_repeat_or_a_gap(found):
    log = [{"question": "why", "retrieved_ids": found, "relevant_ids": ["z"]}]
    with pytest.warns(UserWarning, match="keep their ranks"):
        scores = evaluate(log, log, ["RR@10", "Success@2", "Judged@10", "P@4"])
    assert scores == {"RR@10": 0.25, "Success@2": 0, "Judged@10": 0.5, "P@4": 0.25}
    report = score_runs({"why": {"a": 0, "z": 1}}, {"log": log}, ["RR@10", "P@4"])
    assert not any("Unjudged" in note for note in report.notes)
    assert [score.best_case for score in report.runs[0].scores.values()] == [None, None]


def test_a_column_that_names_the_retriever_splits_a_log():
    def log(column):
        lists = {"dense": ["x"], "sparse": ["y", "x"]}
        return [{"question": "why", column: name, "contexts": found} for name, found in lists.items()]

    for bundle in (read(run=log("retriever")), answered("run", log("strategy"), "name the retriever")):
        assert {name: len(run) for name, run in bundle.runs.items()} == {"dense": 1, "sparse": 2}


def test_white_space_and_a_title_make_no_new_passage_but_two_titles_do():
    def ids(*contexts):
        return set(read(run=[{"question": "why", "contexts": list(contexts)}]).passages["doc_id"])

    titled = {"text": "We open\nat 7. ", "title": "Hours"}
    assert ids("We open at 7.") == ids(titled) == ids("<1-hop>\n\nWe open at 7.", titled)
    assert len(ids(titled, titled | {"title": "Shop"})) == 2


@pytest.mark.parametrize(
    "cell", ["a1;b1", "a1 | b1", "a1, b1", "a1 b1", "('a1', 'b1')", '{"a1": 3, "b1": 3}', [["a1"], ["b1"]]]
)
def test_ids_may_be_joined_or_nested(cell):
    assert graded(read(labels=[{"query_id": "q", "relevant_ids": cell}])) == [("a1", 3), ("b1", 3)]


def test_a_blank_query_means_the_one_above_unless_queries_are_written_out():
    bundle = read(labels="query,doc_id,label\npool,a,3\n,b,0\nsauna,c,3\n")
    assert cells(bundle.labels, "query_id") == [("pool",), ("pool",), ("sauna",)]
    with pytest.raises(InputError, match='line 4: "query" is empty'):
        read(labels="query,doc_id,label\npool,a,3\npool,b,0\n,c,3\n")


def test_none_is_no_label_among_numbers_only():
    assert graded(read(labels="qid,pid,label\n1,a,None\n1,b,2\n")) == [("b", 2)]
    with pytest.raises(InputError, match='label "None"'):
        read(labels="qid,pid,label\n1,a,None\n1,b,Exact\n", label_map={"Exact": 3})


def test_a_run_does_not_reword_its_queries():
    topics = "qid,query\n1,Pool hours?\n"
    assert texts(read(queries=topics, run="qid,docno,rank,query\n1,a,0,pool hours\n").queries) == {
        "1": "Pool hours?"
    }
    other = "qid,docno,rank,query\n1,a,0,sauna\n"
    with pytest.raises(InputError, match='ignore the column "query"'):
        read(queries=topics, run=other)
    assert texts(read(queries=topics, run=other, columns={"ignore": "query"}).queries) == {"1": "Pool hours?"}


def test_advice_is_cut_to_a_few_lines():
    header = ",".join(
        f"Somebody with a long name {letter * 3}{other}" for letter in "abcdefg" for other in "hijklm"
    )
    with pytest.raises(InputError, match="a judge") as doubt:
        read(labels=f"qid,pid,{header}\n1,a{',2' * 42}\n")
    assert len(str(doubt.value)) < 600 and "'label': 'HEADER'" in str(doubt.value)
