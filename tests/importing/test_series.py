import pytest

from annotation import InputError


@pytest.fixture
def shop(project):
    passages = [{"doc_id": f"d{n}", "text": f"product number {n}"} for n in range(9)]
    project.import_data(queries=[{"query_id": "q", "text": "lamp"}], passages=passages)
    return project


def add(project, name, *doc_ids, **options):
    return project.import_data(runs={name: {"q": dict.fromkeys(doc_ids, 1.0)}}, **options)


def queued(project):
    pairs = project.next_pairs("peek", 99)
    project.release("peek")
    return sorted(pair.doc_id for pair in pairs)


def test_only_the_newest_two_runs_of_a_series_fill_the_queue_and_an_undo_brings_one_back(shop):
    add(shop, "other", "d0")
    add(shop, "w1", "d0", "d1", "d2", series="site", date="2026-03-02")
    add(shop, "site-2026-03-09", "d3", series="site")
    shop.record("ann", "q", "d2", 3)
    third = add(shop, "w3", "d4", series="site", date="2026-03-16T10:00+02:00")
    assert (queued(shop), shop.qrels()["doc_id"].tolist()) == (["d0", "d3", "d4"], ["d2"])
    assert third.changes == ("the pool, which loses 1 unjudged pair",)

    backfilled = add(shop, "w0", "d5", series="site", date="2026-02-23")
    shop.import_data(depth=20)
    assert (backfilled.pairs, queued(shop)) == (0, ["d0", "d3", "d4"])
    dates = shop.series().set_index("run")["date"].dt.strftime("%m-%d %H")
    assert [*dates.items()] == [
        ("w0", "02-23 00"),
        ("w1", "03-02 00"),
        ("site-2026-03-09", "03-09 00"),
        ("w3", "03-16 08"),
    ]
    assert shop.undo_import(third.number).kept == ()
    assert queued(shop) == ["d0", "d1", "d3"]


@pytest.mark.sqlite
def test_a_stored_run_joins_a_series_once_and_leaves_it_by_an_undo(shop):
    add(shop, "a", "d1")
    joined = add(shop, "a", "d1", series="site", date="2026-03-02")
    assert joined.sentence() == 'Changed the series or date of the run "a".'
    assert add(shop, "a", "d1", series="site", date="2026-03-02").number is None
    assert add(shop, "a", "d1", series="site").number is None
    shop.undo_import(joined.number)
    assert (shop.series().empty, queued(shop)) == (True, ["d1"])
    for options, problem in [
        ({"date": "2026-03-02"}, "series"),
        ({"series": "s", "date": "3/2/26"}, "not a date"),
    ]:
        with pytest.raises(InputError, match=problem):
            add(shop, "b", "d1", **options)
