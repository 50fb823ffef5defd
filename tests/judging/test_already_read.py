"""The desk dims what its judge has read, and nothing that may answer."""

import pytest

from annotation.judging.already_read import LabelledText, already_read
from annotation.judging.evidence import located
from tests.helpers import fetch, sit

A = "🙂 The cafe\u0301 opens at nine, and closes at five."
B = "Refunds   are paid within\nfive working days."
C = "退款会在五个工作日内退回到您原来使用的付款方式，请您耐心等待并且留意银行的通知。"
D = "Nothing else about the shop has changed this year."
E = "Parcels are sent on the day after they are ordered."


def labelled(*parts, home=1, is_relevant=False, evidence=()):
    text = "\n\n".join(parts).replace("e\u0301", "é")
    return LabelledText(text, home, is_relevant, located(evidence, text))


@pytest.mark.parametrize(
    ("own_labels", "dimmed"),
    [
        ([labelled(E, A, B), labelled(D, E)], [f"{A} {B}", D]),
        ([labelled(B, C)], [f"{B} {C}"]),
        ([labelled(E, A, B, home=2)], []),
        ([labelled(E, A, B.replace("are", "are not"))], []),
        ([labelled(E, A, B, is_relevant=True, evidence=E)], [f"{A} {B}"]),
        ([labelled(E, A, B, is_relevant=True, evidence="ordered. 🙂 The café")], [f"{A[12:]} {B}"]),
        ([labelled(E, A, is_relevant=True, home=2), labelled(E, A, B)], [B]),
        ([labelled(E, A, B, is_relevant=True)], []),
        # Carrying could settle these, so they may be its checks.
        ([labelled(E, A, B, C), labelled(C, D, E)], []),
        ([labelled(E, A, B, is_relevant=True, evidence=B)], []),
    ],
)
def test_only_text_that_was_read_in_another_corpus_and_held_no_answer_is_dimmed(own_labels, dimmed):
    passage = f"  {A} {B} {C} {D}\n"
    (stretches,) = already_read([(passage, 2)], own_labels)
    assert [passage[start:end].strip() for start, end in stretches] == dimmed


def test_a_desk_is_told_only_what_its_own_judge_has_read_for_that_query(project):
    queries = [{"query_id": each, "query": each} for each in ("refund", "parcel")]

    def cut(name, text):
        pairs = [query | {"doc_id": name, "passage": text} for query in queries]
        project.import_data(pairs=pairs, corpus=name)

    cut("old", f"{E} {A} {B}")
    project.record("ann", "refund", "old", 0)
    project.record("bo", "parcel", "old", 0)
    cut("new", f"{A} {B} {D}")
    project.next_pairs("ann")
    ann = sit(project, "ann")
    told = {pair["query_id"]: pair["read"] for pair in fetch(ann).pairs}
    assert told == {"refund": [(0, len(f"{A} {B}"))], "parcel": []}
    project.undo("ann", "refund", "old")
    assert not any(pair["read"] for pair in fetch(ann).pairs)
