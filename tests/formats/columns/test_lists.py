import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation import InputError
from tests.formats.inputs import labels, objects, ranking, read, texts


def log(**columns):
    return pd.DataFrame(columns).to_csv(index=False)


@given(
    st.lists(
        st.text("ab '\"\\\n,[]é", min_size=1).filter(str.strip), min_size=1, max_size=4, unique_by=str.strip
    ),
    st.sampled_from([json.dumps, repr, lambda passages: str(np.array(passages, object))]),
)
def test_a_list_is_a_ranking_as_json_python_or_numpy_writes_it(passages, write):
    assert ranking(read(run=log(user_input=["why"], retrieved_contexts=[write(passages)]))) == {
        "why": passages
    }


@pytest.mark.parametrize("kind", ["run", "pairs", "queries"])
def test_a_log_becomes_a_run_whatever_it_is_given_as(kind):
    frame = pd.DataFrame({"question": ["why", "how"], "contexts": [["x", "y"], ["y"]]})
    for source in (frame, frame.to_parquet(), frame.to_json(orient="records", lines=True)):
        bundle = read(**{kind: source})
        assert (ranking(bundle), len(bundle.passages)) == ({"why": ["x", "y"], "how": ["y"]}, 2)


def test_passages_in_a_list_keep_their_ids_and_show_no_metadata_until_it_is_chosen():
    hits = [{"id": "d1", "page_content": "x", "score": 0.1, "metadata": {"source": "faq.md"}}]
    passages = read(run=[{"question": "why", "contexts": hits}]).passages
    assert (texts(passages), objects(passages, "fields")) == ({"d1": "x"}, [{}])
    chosen = read(run=[{"question": "why", "contexts": hits}], columns={"field": "source"}).passages
    assert objects(chosen, "fields") == [{"source": "faq.md"}]
    beside = [{"question": "why", "contexts": ["x"], "retrieved_context_ids": [7]}]
    assert texts(read(run=beside).passages) == {"7": "x"}


def test_repeats_in_a_log_count_once_and_a_question_without_results_stays():
    bundle = read(run=log(question=["why", "how", "why"], contexts=[["x", "y", "x"], [], ["z"]]))
    assert (ranking(bundle), len(bundle.queries)) == ({"why": ["x", "y"]}, 2)
    assert [note for note in bundle.notes if "repeat" in note] == [
        "file.csv: the log repeats 1 question. Only the first list of each is used.",
        "file.csv: the lists repeat 1 passage. Only the first rank of each counts, "
        "and the other passages keep their ranks.",
    ]


def test_reference_contexts_are_labels_only_when_asked_for():
    file = log(question=["why"], retrieved_contexts=[["x", "y"]], reference_contexts=[["y"]])
    assert not len(read(run=file).labels)
    bundle = read(run=file, labels=file)
    assert [(texts(bundle.passages)[doc], label) for _, doc, _, label in labels(bundle)] == [("y", 3)]


@pytest.mark.parametrize(
    ("cell", "message"),
    [("['cut off", "is not a list"), ("[print('x')]", "is not a list"), ("['a', ['b']]", "mixes lists")],
)
def test_a_broken_list_is_refused_with_its_line(cell, message):
    with pytest.raises(InputError, match=f"line 3: .*{message}"):
        read(run=log(question=["why", "how"], contexts=["['x']", cell]))


@pytest.mark.parametrize(
    ("key", "grade"), [("relevant_docs", "grade"), ("positives", "query_relevance_label")]
)
def test_relevant_passages_keep_their_own_grades(key, grade):
    golden = [{"query_id": "q", key: [{"doc_id": "a", grade: 0}, {"doc_id": "b", grade: 2}]}]
    assert [(doc, label) for _, doc, _, label in labels(read(labels=golden))] == [("a", 0), ("b", 2)]


def test_it_asks_which_key_of_a_listed_object_holds_the_passage():
    rows = [{"query": "why", "retrieved_docs": [{"rank": 1, "source": "a.pdf", "content_preview": "So."}]}]
    with pytest.raises(InputError, match=r'which of the keys .*"content_preview".* holds the passage'):
        read(run=rows)
    assert ranking(read(run=rows, columns={"passage": "content_preview"})) == {"why": ["So."]}


def test_a_title_alone_is_a_passage():
    rows = [{"query": "why", "hits": [{"title": "So."}]}]
    assert ranking(read(run=rows, columns={"title": "title"})) == {"why": ["So."]}
