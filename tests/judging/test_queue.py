from collections import Counter
from dataclasses import replace
from itertools import combinations, groupby

import pytest
from sqlalchemy import event

from annotation import Workspace
from annotation.clock import MINUTE
from annotation.qrels.labels import ProjectLabels
from annotation.store import bulk
from tests.forked import PROCESSES
from tests.helpers import database_of, fill, ids, judge_all, store_of, take_turns


def judges_per_pair(project):
    return project.judgments().groupby(["query_id", "doc_id"]).judge.nunique()


def test_a_judge_gets_each_pair_once_and_a_querys_pairs_together(project):
    pairs = fill(project, 4, 7)
    seen = ids(judge_all(project, "ann", batch=3))
    assert sorted(seen) == sorted(pairs)
    assert [query for query, _ in groupby(seen, lambda pair: pair[0])] == ["q0", "q1", "q2", "q3"]
    assert seen != pairs, "the order within a query must not be that of the file"


def test_asking_again_gives_the_pairs_already_held(project):
    fill(project)
    first = project.next_pairs("ann", 3)
    assert project.next_pairs("ann", 5)[:3] == first
    assert project.next_pairs("ANN ", 2) == first[:2]


def test_judges_at_once_work_on_different_queries(project):
    fill(project, 6, 10)
    take_turns(project, ["ann", "bo", "cy"])
    assert project.judgments().groupby("query_id").judge.nunique().eq(1).all()
    assert len(project.judgments()) == 60


def test_two_judges_per_pair_meet_on_the_first_pairs(project):
    project.configure(judges_per_pair=2)
    fill(project, 6, 10)
    assert project.next_pairs("ann", 5) == project.next_pairs("bo", 5)
    assert not set(ids(project.next_pairs("cy", 5))) & set(ids(project.next_pairs("ann", 5)))


def work(db, name, start):
    with Workspace(db) as workspace:
        start.wait()
        judge_all(workspace.project(), name, batch=4)


def test_fifteen_processes_at_three_judges_a_pair_end_with_exactly_three(db, project):
    project.configure(judges_per_pair=3)
    fill(project, 10, 12)
    start = PROCESSES.Barrier(15)
    processes = [PROCESSES.Process(target=work, args=(db, f"judge{n}", start)) for n in range(15)]
    for process in processes:
        process.start()
    for process in processes:
        process.join()
    assert [process.exitcode for process in processes] == [0] * 15
    assert judges_per_pair(project).tolist() == [3] * 120
    assert project.judgments().judge.nunique() > 3


def test_a_reservation_runs_out_and_a_late_label_is_still_kept(project, clock):
    fill(project, 1, 2)
    late, other = project.next_pairs("ann", 2)
    assert project.next_pairs("bo", 2) == []
    clock.time += 11 * MINUTE
    assert project.next_pairs("bo", 2) == [late, other]
    project.record("ann", late.query_id, late.doc_id, 3)
    assert project.judgments().values.tolist() == [[late.query_id, late.doc_id, "ann", 3]]
    assert project.next_pairs("bo", 2) == [other], "bo should not do it again"


def test_work_renews_a_reservation(project, clock):
    fill(project, 1, 3)
    for pair in project.next_pairs("ann", 3)[:2]:
        clock.time += 9 * MINUTE
        project.record("ann", pair.query_id, pair.doc_id, 1)
    assert project.next_pairs("bo", 3) == []


def test_released_pairs_reach_a_judge_who_has_gone_past_them(project):
    fill(project, 3, 4)
    held = project.next_pairs("ann", 2)
    assert len(judge_all(project, "bo")) == 10
    project.release("ann")
    assert judge_all(project, "bo") == held


def test_a_skipped_pair_goes_to_others_or_comes_back_last(project):
    fill(project, 2, 2)
    first, second = project.next_pairs("ann", 2)
    project.skip("ann", first.query_id, first.doc_id)
    project.skip("ann", second.query_id, second.doc_id)
    assert project.judgments().empty
    later = project.next_pairs("ann", 4)
    assert [pair.query_id for pair in later] == ["q1", "q1"]
    assert project.next_pairs("bo", 1) == [first]
    assert judge_all(project, "ann") == [*later, replace(second, skipped=True)]


@pytest.mark.slow
def test_partial_overlap_is_spread_over_queries_and_pairs_of_judges(project):
    project.configure(judges_per_pair=2, overlap=0.2)
    fill(project, 40, 10)
    team = ["ann", "bo", "cy", "di"]
    take_turns(project, team)
    counts = judges_per_pair(project)
    assert (len(counts), counts.max()) == (400, 2)
    assert 78 <= (counts == 2).sum() <= 82
    assert (counts == 2).groupby("query_id").sum().between(1, 3).all()
    met = Counter(project.judgments().groupby("doc_id").judge.agg(lambda names: tuple(sorted(names))))
    assert min(met[two] for two in combinations(team, 2)) >= 4


@pytest.mark.parametrize("overlap", [0.5, 1])
def test_a_judge_who_is_far_ahead_leaves_some_shared_pairs_to_the_others_but_never_waits(project, overlap):
    project.configure(judges_per_pair=2, overlap=overlap)
    pairs = fill(project, 9, 4)
    for name in ("bo", "cy"):
        project.invite(name, url="http://127.0.0.1:8501")
    seen = ids(judge_all(project, "ann", batch=2))
    assert sorted(seen) == sorted(pairs)
    assert [query for query, _ in groupby(seen, lambda pair: pair[0])][-3:] == ["q2", "q5", "q8"]


def test_pairs_that_are_put_first_come_first_for_a_judge_who_is_far_ahead(project):
    project.configure(judges_per_pair=2)
    fill(project, 6, 4)
    for name in ("bo", "cy"):
        project.invite(name, url="http://127.0.0.1:8501")
    first = project.next_pairs("ann", 4)
    for pair in first:
        project.record("ann", pair.query_id, pair.doc_id, 1)
    project.add_pair("q5", "q0-d0")
    assert ids(project.next_pairs("ann", 1)) == [("q5", "q0-d0")]


def test_one_more_judge_is_asked_only_where_the_first_disagree(project):
    project.configure(judges_per_pair=2, tiebreak=True)
    fill(project, 2, 4)
    judge_all(project, "ann", lambda pair: 0)
    judge_all(project, "bo", lambda pair: 3 if pair.doc_id.endswith("d1") else 0)
    assert sorted(ids(judge_all(project, "cy", lambda pair: 2))) == [("q0", "q0-d1"), ("q1", "q1-d1")]
    assert judge_all(project, "di") == []
    assert project.qrels().set_index("doc_id").relevance["q0-d1"] == 2
    with store_of(project).read() as tx:
        labels = ProjectLabels.of(tx)
        assert set(labels.independent.join(labels.judges, "judge_pk")["judge"]) == {"ann", "bo"}


def test_raising_the_judges_queues_only_what_is_missing(project):
    fill(project, 2, 3)
    judge_all(project, "ann")
    project.record("bo", "q0", "q0-d0", 1)
    project.configure(judges_per_pair=2)
    assert project.status().labels_needed == 5
    assert judge_all(project, "ann") == []
    assert len(judge_all(project, "cy")) == 5


def test_leaving_a_judge_out_requeues_their_pairs_and_can_be_undone(project):
    fill(project, 1, 4)
    judge_all(project, "ann", lambda pair: 3)
    project.leave_out("ann")
    assert project.qrels().empty
    assert len(project.judgments()) == 4
    assert project.next_pairs("ann") == []
    assert len(project.next_pairs("bo")) == 4
    project.leave_out("ann", False)
    assert project.qrels().relevance.tolist() == [3] * 4
    assert project.next_pairs("bo") == []


def test_archiving_and_removing_stop_the_queue_and_keep_the_labels(project):
    fill(project)
    project.record("ann", "q0", "q0-d0", 2)
    project.remove_judge("ann")
    assert project.next_pairs("ann") == []
    project.configure(archived=True)
    assert project.next_pairs("bo") == []
    assert project.qrels().values.tolist() == [["q0", "q0-d0", 2]]


def count_steps(workspace):
    """From now on, counts SQLite's instructions in tens."""
    counter = Counter()

    @event.listens_for(database_of(workspace).engine, "begin")
    def count(connection):
        bulk.driver(connection).set_progress_handler(lambda: counter.update("x"), 10)

    return counter


@pytest.mark.sqlite
@pytest.mark.parametrize("colleagues", [[], ["bo", "cy"]])
def test_the_work_of_handing_out_pairs_does_not_grow_with_the_project(tmp_path, colleagues):
    def steps(queries):
        """SQLite's instructions for 100 labels by a judge who is half the project ahead of the other."""
        with Workspace(tmp_path / f"{queries}.db") as workspace:
            project = workspace.create_project("study", judges_per_pair=2, tiebreak=True, practice=1)
            done = fill(project, queries, 10)[: queries * 5]
            project.import_data(
                labels=[{"query_id": q, "doc_id": d, "judge": "ann", "label": 1} for q, d in done]
            )
            for name in colleagues:
                project.invite(name, url="http://127.0.0.1:8501")
            project.next_pairs("ann", 1)
            counter = count_steps(workspace)
            for _ in range(10):
                for pair in project.next_pairs("ann", 10):
                    project.record("ann", pair.query_id, pair.doc_id, 1)
            return counter["x"]

    assert 0 < steps(2000) < 1.1 * steps(40)


@pytest.mark.sqlite
@pytest.mark.parametrize("same_judges", [False, True])
def test_nor_does_it_grow_with_what_is_assigned_to_others(tmp_path, same_judges):
    def steps(queries):
        """From the first request on, for a judge whose queries come last and run out."""
        with Workspace(tmp_path / f"{queries}.db") as workspace:
            project = workspace.create_project("study", same_judges=same_judges)
            fill(project, queries, 10)
            names = [f"q{number}" for number in range(queries)]
            project.assign("bo", names[2:-8])
            project.assign("ann", names[-8:])
            counter = count_steps(workspace)
            assert len(judge_all(project, "ann")) == 100
            return counter["x"]

    assert 0 < steps(1000) < 1.1 * steps(40)
