"""Archiving a project freezes its qrels."""

import pytest

from annotation import InputError, SentJudgment
from tests.helpers import fetch, fill, sit

PAIR, OTHER = ("q0", "q0-d0"), ("q0", "q0-d1")
LABEL = [{"query_id": "q0", "doc_id": "q0-d1", "label": 2}]
MOVES = {
    "label": lambda project: project.record("ann", *OTHER, 1),
    "correction": lambda project: project.record("ann", *PAIR, 3),
    "undo": lambda project: project.undo("ann", *PAIR),
    "can't judge": lambda project: project.cannot_judge("ann", *PAIR),
    "decision": lambda project: project.decide(*PAIR, 0),
    "exclusion": lambda project: project.exclude(*PAIR),
    "labels": lambda project: project.import_data(labels=LABEL),
    "gold": lambda project: project.import_data(gold=LABEL),
    "pair": lambda project: project.add_pair("q0", "q1-d0"),
    "leaving out": lambda project: project.leave_out("ann"),
    "consensus": lambda project: project.configure(consensus="highest"),
    "threshold": lambda project: project.configure(relevant_from=1),
}


@pytest.fixture
def ann(project):
    """Her desk, which holds pairs of a project that has just been archived."""
    fill(project)
    project.record("ann", *PAIR, 1, id="first")
    fetch(desk := sit(project, "ann"))
    project.configure(archived=True)
    return desk


def test_nothing_moves_the_qrels_until_the_project_is_reopened(project, ann):
    for move in MOVES.values():
        with pytest.raises(InputError, match="archived"):
            move(project)
    assert fetch(sit(project, "lead", "review"), SentJudgment(*PAIR, "review", 0)).refused
    project.record("ann", *PAIR, 1, id="first")
    project.configure(name="done")
    project.take_snapshot("final")
    assert project.qrels().values.tolist() == [[*PAIR, 1]]
    project.configure(archived=False)
    for move in MOVES.values():
        move(project)


@pytest.mark.parametrize(
    ("settle", "relevance"),
    [
        (lambda project: project.configure(archived=False), [1, 3]),
        (lambda project: project.accept_aside(), [1, 3]),
        (lambda project: project.accept_aside(["a"]), [1, 2]),
        (lambda project: (project.discard_aside(), project.configure(archived=False)), [1]),
    ],
    ids=["reopen", "accept", "accept one", "discard"],
)
def test_answers_on_their_way_are_kept_aside_for_the_lead(project, ann, settle, relevance):
    late = [
        SentJudgment(*OTHER, label=2, uid="a", seen=""),
        SentJudgment(*OTHER, "undo", uid="b", seen="a"),
        SentJudgment(*OTHER, label=3, note="Late.", seen="b"),
    ]
    reply = fetch(ann, *late, *late)
    assert (reply.refused, reply.pairs, "3 answers" in reply.idle) == ({}, [], True)
    assert project.kept_aside().kind.tolist() == ["label", "undo", "label"]
    assert project.qrels().relevance.tolist() == [1]
    assert any("3 answers" in step.sentence for step in project.next_steps())
    for _ in range(2):
        settle(project)
        assert project.qrels().relevance.tolist() == relevance
    assert project.status().labels_needed == 10 - len(relevance)


def test_reopening_does_not_count_a_guessed_pair(project, ann):
    fetch(sit(project, "bo"), SentJudgment(*OTHER, label=3))
    project.configure(archived=False)
    assert (len(project.qrels()), project.kept_aside().reason.tolist()) == (1, ["not handed out"])


def test_what_is_kept_aside_travels_in_an_archive(workspace, project, ann, tmp_path):
    fetch(ann, SentJudgment(*OTHER, label=3))
    project.export(tmp_path / "study.zip", "archive")
    assert workspace.import_archive(tmp_path / "study.zip", "copy").kept_aside().equals(project.kept_aside())


def test_the_text_under_an_answer_that_is_kept_aside_cannot_be_reworded(project, ann):
    fetch(sit(project, "bo"), SentJudgment(*OTHER, label=3))
    project.configure(archived=False)
    with pytest.raises(InputError, match="has been given to judges"):
        project.import_data(passages=[{"doc_id": OTHER[1], "text": "Something else."}], corpus="v1")
