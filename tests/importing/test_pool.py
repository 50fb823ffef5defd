import pytest

from annotation.errors import InputError, StorageError
from annotation.formats import bundle
from annotation.importing import plan
from annotation.importing.labels import NewLabels
from annotation.importing.plan import Change
from tests.helpers import ids, judge_all, rows, store_of

QUERY = rows(bundle.QUERIES, [{"query_id": "q", "text": "a query"}])


def run(*docs):
    return rows(
        bundle.RUN, [{"query_id": "q", "doc_id": doc, "score": -rank} for rank, doc in enumerate(docs)]
    )


def passages(*docs, text="some text"):
    return rows(
        bundle.PASSAGES, [{"doc_id": doc, "text": text, "source": "p.csv", "line": 7} for doc in docs]
    )


def label(grade):
    return rows(bundle.LABELS, [{"query_id": "q", "doc_id": "a", "judge": "ann", "label": grade}])


def store(project, depth=None, replace=False, **contents):
    return plan.save(store_of(project), Change(bundle.Bundle(**contents), depth, replace))


def queued(project):
    docs = sorted(doc for _, doc in ids(project.next_pairs("peek", 100)))
    project.release("peek")
    return "".join(docs)


@pytest.fixture
def pooled(project):
    store(
        project, 2, queries=QUERY, passages=passages(*"abcdef"), runs={"one": run(*"abc"), "two": run(*"bde")}
    )
    return project


def test_runs_are_pooled_to_the_depth_without_repeats(pooled):
    assert (queued(pooled), pooled.status().pairs) == ("abd", 3)


def test_a_deeper_pool_or_another_run_queues_only_what_is_missing(pooled):
    judge_all(pooled, "ann")
    assert store(pooled, runs={"three": run(*"afc")}).pairs == 1
    assert queued(pooled) == "f"
    assert store(pooled, 3).pairs == 2
    assert queued(pooled) == "cef"


def test_a_pair_without_text_waits_until_it_arrives(project):
    added = store(project, queries=QUERY, passages=passages("a", "7"), runs={"one": run("a", "007")})
    assert (added.waiting_for_text, queued(project)) == (1, "a")
    assert 'passage "007" has no text, but "7" has' in " ".join(added.notes)
    assert store(project, passages=passages("007")).waiting_for_text == 0
    assert queued(project) == "007a"


def test_the_same_import_twice_adds_nothing(project):
    contents = {"queries": QUERY, "passages": passages(*"ab"), "runs": {"one": run(*"ab")}}
    contents |= dict.fromkeys(["labels", "gold", "model_labels"], label(2))
    store(project, **contents)
    status = project.status()
    assert store(project, **contents) == plan.Imported(*[0] * 9, ())
    assert project.status() == status


def test_a_file_imported_again_does_not_overtake_its_judges_correction(pooled):
    store(pooled, labels=label(1))
    pooled.record("ann", "q", "a", 3)
    assert store(pooled, labels=label(1)).labels == 0
    assert store(pooled, labels=label(2)).labels == 1
    assert pooled.judgments().label.tolist() == [2]


def test_a_models_labels_fill_no_seat_and_enter_no_qrels(pooled):
    store(pooled, model_labels=label(3))
    assert (queued(pooled), len(pooled.qrels()), pooled.status().model_labels) == ("abd", 0, 1)


def test_text_may_change_until_it_is_judged(pooled):
    assert store(pooled, passages=passages("a", text="better")).reworded == 1
    pooled.record("ann", "q", "a", 1)
    with pytest.raises(InputError, match=r'p\.csv, line 7: passage "a" has been given to judges'):
        store(pooled, passages=passages("new", "a", text="other"))
    assert pooled.status().passages == 6


def test_a_known_run_name_with_other_content_needs_replace(pooled):
    with pytest.raises(InputError, match='run "one" with different content'):
        store(pooled, runs={"one": run(*"cf")})
    store(pooled, replace=True, runs={"one": run(*"cf")})
    assert queued(pooled) == "bcdf"


def test_removing_a_run_takes_its_unjudged_pairs_and_leaves_the_labels(pooled):
    pooled.set_depth("two", 3)
    pooled.record("ann", "q", "e", 2)
    pooled.next_pairs("bo", 10)
    pooled.remove_run("two")
    assert sorted(ids(pooled.next_pairs("bo", 10))) == [("q", "a"), ("q", "b")]
    assert pooled.qrels().values.tolist() == [["q", "e", 2]]
    assert pooled.runs().name.tolist() == ["one"]


def test_an_import_that_fails_at_its_last_step_changes_nothing(pooled, monkeypatch):
    def fail(*_):
        raise StorageError("the disk is full")

    before = pooled.status()
    monkeypatch.setattr(NewLabels, "write", fail)
    with pytest.raises(StorageError):
        store(pooled, passages=passages("x"), runs={"three": run("x")})
    assert pooled.status() == before


def test_an_import_that_another_overtakes_is_planned_again(pooled):
    steps = []

    def interrupt(step):
        steps.append(step)
        if len(steps) == 2:
            store(pooled, runs={"rival": run("x")})

    added = plan.save(store_of(pooled), Change(bundle.Bundle(runs={"three": run("x", "y")})), interrupt)
    assert (added.pairs, pooled.status().pairs) == (1, 5)
