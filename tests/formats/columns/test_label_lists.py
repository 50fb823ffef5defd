import pytest

from annotation import InputError, measure_agreement
from tests.formats.inputs import labels, read, upload


@pytest.mark.parametrize("cell", ["[2, 3]", "2;3", "2 | 3", "2, 3", "['2', '3']"])
def test_several_labels_in_a_cell_are_judges_once_the_user_agrees(cell):
    file = f'query,doc_id,Ratings\nwhy,a,"{cell}"\n,b,"1,0"\nhow,c,[]\n'
    with pytest.raises(InputError, match="line 2: a cell has several labels") as doubt:
        read(labels=file)
    assert measure_agreement(upload(file), **doubt.value.advice[0].arguments).labels == 3


@pytest.mark.parametrize(
    "said",
    [
        {"labels": [2, 3], "annotator": ["ann", "bo"]},
        {"label": "2;3", "judges": "ann; bo"},
        {"judgments": [{"rater": "ann", "grade": 2}, {"rater": "bo", "grade": 3}]},
    ],
)
def test_labels_in_a_cell_keep_the_names_of_their_judges(said):
    bundle = read(labels=[{"qid": "q", "pid": "a"} | said])
    assert labels(bundle) == [("q", "a", "ann", 2), ("q", "a", "bo", 3)]


@pytest.mark.parametrize("header", ["doc_ids", "relevant_ids"])
def test_labels_beside_a_list_of_passages_belong_to_those(header):
    bundle = read(labels=[{"qid": "q", header: ["a", "b"], "grades": [0, 2]}])
    assert [(doc, label) for _, doc, _, label in labels(bundle)] == [("a", 0), ("b", 2)]


def test_each_label_needs_its_judge():
    with pytest.raises(InputError, match="2 labels, but 1 judge"):
        read(labels="qid,pid,judge,label\nq,a,ann,2;3\n")
