import io
from itertools import permutations

import pytest

from annotation import EXPORT_FORMATS, AnnotationError, ImportRequest, Input, Kind, SentJudgment
from tests.helpers import fetch, fill, ids, judge_all, sit

A = {"query_id": "q0", "doc_id": "q0-d0"}


def state(project):
    tables = project.queries(), project.passages(), project.runs(), project.judgments(), project.qrels()
    return (
        project.status(),
        project.settings,
        [table.fillna("").values.tolist() for table in tables],
        project.query_tags(),
        [
            project.model_labels(name)[["doc_id", "label", "reason"]].values.tolist()
            for name in project.model_names()
        ],
    )


def everything(project):
    return project.import_data(
        queries=[{"query_id": "q0", "query": "query q0", "description": "new", "lang": "en"}],
        passages=[{"doc_id": "q0-d1", "text": "reworded", "price": "12"}],
        pairs=[{"query_id": "x", "query": "query x", "doc_id": "y", "passage": "a bot's answer"}],
        runs={"dense": {"q0": {"q0-d0": 2, "far": 1}, "unknown": {"y": 1}}},
        depth=3,
        labels=[A | {"judge": "priority", "label": 3}],
        gold=[{"query_id": "x", "doc_id": "y", "label": 1}],
        model_labels=[{"query_id": "q0", "doc_id": "other", "label": 1}],
    )


def test_an_undo_leaves_the_project_as_it_was_and_the_import_can_be_made_again(project):
    fill(project)
    before, first = state(project), everything(project)
    after = state(project)
    for _ in range(2):
        project.undo_import(int(project.imports().number.max()))
        assert state(project) == before
        assert not project.has_labels() and "priority" not in set(project.team().judge)
        assert everything(project).sentence() == first.sentence()
        assert state(project) == after


def test_imports_are_listed_with_who_and_what_but_not_those_that_changed_nothing(project, tmp_path):
    (path := tmp_path / "mine.csv").write_text("query,passage\nwhy,because\n")
    request = ImportRequest([Input(Kind.PAIRS, path)])
    assert [project.import_request(request, by="ann").number for _ in range(2)] == [1, None]
    assert (
        project.undo_import(1, by="bo").sentence() == "Undid import 1. Removed 1 query, 1 passage and 1 pair."
    )
    assert project.imports()[["number", "by", "sources", "summary", "undone_by"]].values.tolist() == [
        [1, "ann", "mine.csv (pairs)", "Added 1 query, 1 passage and 1 pair.", "bo"]
    ]
    for number, problem in ((1, "already, by bo"), (2, "no import 2"), (10**30, "no import")):
        with pytest.raises(AnnotationError, match=problem):
            project.undo_import(number)


def test_a_judged_pair_stays_and_a_label_for_a_held_pair_is_still_kept(project):
    fill(project, 1, 5)
    judged, held, *_ = project.next_pairs("ann", 3)
    project.record("ann", judged.query_id, judged.doc_id, 2)
    assert project.undo_import(1).kept == ("1 query", "1 passage", "1 pair")
    assert project.next_pairs("ann") == project.next_pairs("bo") == []
    assert project.passages().doc_id.tolist() == [judged.doc_id]
    assert not fetch(sit(project, "ann"), SentJudgment(held.query_id, held.doc_id, "label", 3)).refused
    assert sorted(project.qrels().relevance) == [2, 3]
    assert set(project.passages().text) == {judged.passage, held.passage}
    assert (project.status().passages, project.status().pairs) == (2, 2)
    project.import_data(passages=[{"doc_id": held.doc_id, "text": "other"}])
    assert project.qrels().relevance.tolist() == [2]
    assert project.passages([held.doc_id]).text.tolist() == [held.passage]


def test_a_wrong_text_that_was_handed_out_leaves_the_queue_and_is_replaced_whole(project):
    project.import_data(queries=[{"query_id": "q", "query": "why"}], runs={"r": {"q": {"d": 1}}})
    project.import_data(passages=[{"doc_id": "d", "text": "wrong", "title": "Wrong", "price": "1"}])
    assert project.next_pairs("ann")
    project.undo_import(2)
    assert not project.next_pairs("ann") and project.status().waiting_for_text == 1
    assert project.import_data(passages=[{"doc_id": "d", "text": "right"}]).passages == 1
    assert [(pair.passage, pair.title, pair.fields) for pair in project.next_pairs("ann")] == [
        ("right", None, {})
    ]


def test_a_rewording_stays_once_it_is_judged(project):
    fill(project, 1, 2)
    project.import_data(passages=[{"doc_id": f"q0-d{n}", "text": "new"} for n in range(2)])
    project.record("ann", *A.values(), 1)
    project.undo_import(2)
    assert project.passages().text.tolist() == ["new", "passage q0-d1"]


@pytest.mark.parametrize("snapshot", [False, True])
def test_what_people_said_before_and_after_a_file_stands(project, snapshot):
    pairs = fill(project, 1, 3)
    project.record("ann", *pairs[0], 1, note="mine")
    project.decide(*pairs[0], 1)
    rows = [{"query_id": q, "doc_id": d, "label": 3} for q, d in pairs]
    said = project.import_data(labels=rows, gold=rows, judge="Ann")
    assert said.changes == ("1 earlier label", "1 earlier decision")
    project.record("ann", *pairs[1], 2)
    if snapshot:
        project.take_snapshot("v1")
    project.undo_import(2)
    assert project.judgments().label.tolist() == project.qrels().relevance.tolist() == [1, 2]
    assert project.decisions().kind.tolist() == ["review"]
    assert ids(project.next_pairs("bo")) == pairs[2:]


def test_a_label_from_the_desk_outlasts_a_file_that_said_the_same_just_before(project):
    fill(project, 1, 1)
    desk = sit(project, "ann")
    fetch(desk)
    project.import_data(labels=[A | {"label": 2}], judge="ann")
    fetch(desk, SentJudgment(*A.values(), "label", 2, seen=""))
    project.undo_import(2)
    assert project.judgments().label.tolist() == [2]


def exports(project):
    found = {}
    for name in EXPORT_FORMATS:
        try:
            project.export(written := io.BytesIO(), name, snapshot="v1")
            found[name] = written.getvalue()
        except AnnotationError as error:
            found[name] = error.message
    return found, project.trace(snapshot="v1").to_csv()


def test_a_snapshot_stays_the_same_also_in_an_archive_where_the_rest_can_be_undone(
    workspace, project, tmp_path
):
    fill(project)
    everything(project)
    project.take_snapshot("v1")
    then = exports(project)
    project.undo_import(2)
    assert exports(project) == then and project.qrels().empty
    project.export(tmp_path / "a.zip", "archive")
    copy = workspace.import_archive(tmp_path / "a.zip", "copy")
    copy.undo_import(1)
    assert (copy.status().queries, copy.status().passages, copy.status().pairs) == (0, 0, 0)
    copy.import_data(pairs=[A | {"query": "other", "passage": "other"}])
    assert exports(copy) == then


@pytest.mark.parametrize("order", [*permutations(range(3))])
@pytest.mark.slow
def test_undos_in_any_order_leave_what_the_other_imports_alone_would_have(workspace, project, order):
    def bring(target, step):
        price = "12" if step == 2 else "10"
        target.import_data(
            queries=[{"query_id": "q0", "query": "why"}],
            passages=[{"doc_id": d, "text": d, "price": price} for d in ("q0-d0", f"own{step}")],
            pairs=[A, {"query_id": "q0", "doc_id": f"own{step}"}],
            runs={"r": {"q0": {"q0-d0": int(price)}}},
            replace=True,
            labels=[A | {"judge": "ann", "label": step // 2}],
            model_labels=[A | {"label": step // 2}],
        )

    for step in range(3):
        bring(project, step)
    for count, step in enumerate(order, 1):
        project.undo_import(step + 1)
        fresh = workspace.create_project(f"fresh{count}")
        for left in sorted(order[count:]):
            bring(fresh, left)
        assert state(project)[0] == state(fresh)[0] and state(project)[2:] == state(fresh)[2:]
        assert sorted(map(repr, project.next_pairs("bo"))) == sorted(map(repr, fresh.next_pairs("bo")))
        for each in (project, fresh):
            each.release("bo")


def test_a_replaced_run_comes_back_with_its_depth_and_its_pool(project):
    fill(project, 1, 1)
    project.import_data(runs={"r": {"q0": {"a": 2, "b": 1}}}, depth=1)
    before = state(project)
    said = project.import_data(runs={"r": {"q0": {"c": 2, "d": 1}}}, depth=2, replace=True)
    assert said.changes == (
        'the content of the run "r"',
        'the depth of the run "r" from 1 to 2',
        "the pool, which loses 1 unjudged pair",
        "the project's depth from 1 to 2",
    )
    project.undo_import(3)
    assert state(project) == before and project.results("r", "q0").doc_id.tolist() == ["a", "b"]


def test_scores_are_as_before_and_a_run_is_not_asked_the_queries_that_were_removed(project):
    fill(project, 1, 1)
    project.import_data(runs={"old": {"q0": {"q0-d0": 1}}})
    judge_all(project, "ann", lambda pair: 3)
    before = project.evaluate("P@1").to_dict()
    fill(project, 2, 1, first=1)
    project.undo_import(3)
    assert project.evaluate("P@1").to_dict() == before
    assert not project.import_data(runs={"new": {"q0": {"q0-d0": 1}}}).notes
    fill(project, 2, 1, first=1)
    judge_all(project, "ann", lambda pair: 3)
    assert [run.scores["P@1"].mean for run in project.evaluate("P@1").runs] == [1, 1]


def test_an_import_says_what_it_overwrites(project):
    def bring(price, about, **options):
        return project.import_data(
            queries=[{"query_id": "q", "query": "lamp", "description": about}],
            passages=[{"doc_id": "d", "text": "A lamp", "price": price, "brand": "Acme"}],
            **options,
        )

    bring("10", "")
    said = bring("12", "Any lamp", dry_run=True)
    assert (
        said.sentence(True) == 'Would change the description of 1 query and the field "price" of 1 passage.'
    )
    assert 'Passage "d", price: "10" → "12".' in said.notes
    assert bring("10", "").sentence().startswith("Nothing new")
