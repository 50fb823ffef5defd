import asyncio
import itertools
import sqlite3
import threading
import time
from collections import Counter, namedtuple
from types import SimpleNamespace

import pandas as pd
import pytest

from annotation import InputError, RetrieverError
from annotation.retrievers import asking
from annotation.retrievers.hits import hits_in
from tests.helpers import judge_all

TEXTS = {"a": "A brass desk lamp.", "b": "An oak table.", "c": "A wool rug.", "d": "A paper lantern."}


@pytest.fixture
def shop(project):
    project.import_data(queries=[{"query_id": each, "text": each} for each in ("lamp", "table", "sofa")])
    return project


def engine(lists, texts=TEXTS):
    return lambda query: [{"doc_id": each, "text": texts[each]} for each in lists.get(query, "")]


def ranks(project, run, query="lamp"):
    return dict(project.results(run, query)[["doc_id", "rank"]].values)


def test_each_pull_adds_a_run_queues_only_what_is_new_or_changed_and_can_be_undone(shop):
    shop.add_query("old", query_id="old")
    shop.retire_query("old")
    lists = {"lamp": "ab", "table": "b", "old": "c"}
    first = shop.pull("site", engine(lists), date="2026-03-02")
    assert (first.run, first.asked, first.no_results, first.pairs) == ("site-2026-03-02", 3, 1, 3)
    judge_all(shop, "ann", lambda pair: 3 * (pair.query in pair.passage))

    again = shop.pull("site", engine(lists), date="2026-03-02")
    assert (again.run, again.pairs, again.new_corpus) == ("site-2026-03-02-2", 0, False)
    changed = shop.pull("site", engine(lists | {"lamp": "dab"}, TEXTS | {"a": "A steel floor lamp."}))
    assert changed.new_corpus
    assert {pair.passage for pair in shop.next_pairs("ann")} == {"A steel floor lamp.", TEXTS["d"]}
    shop.release("ann")
    assert shop.imports()["sources"].tolist()[1:] == ["a Python function (pull)"] * 3
    assert shop.series()["no_results"].tolist() == [1, 1, 1]
    assert (shop.series()["p95_ms"] >= shop.series()["median_ms"]).all()

    shop.undo_import(changed.number)
    assert (len(shop.runs()), len(shop.corpora()), shop.next_pairs("ann")) == (2, 1, [])
    shop.pull("site", engine(lists, TEXTS | {"a": "A brass desk lamp, now cheaper."}), on_change="keep")
    assert shop.next_pairs("ann") == []
    empty = shop.pull("site", engine({}))
    assert [run.scores["RR@10"].mean for run in shop.evaluate(["RR@10"]).runs] == pytest.approx([2 / 3, 0])
    assert (empty.no_results, shop.pull("site", engine(lists), dry_run=True).number) == (3, None)


@pytest.mark.sqlite
def test_repeats_keep_their_place_and_judges_see_only_the_chosen_fields(shop):
    def search(query):
        lamp = {"id": 7, "name": "Lamp", "text": "Brass", "price": 20.0, "cost": 9, "score": 1, "why": query}
        return [lamp, lamp, {"text": "No id."}]

    pulled = shop.pull("site", search, fields=["price"])
    assert [*ranks(shop, pulled.run).values()] == [1, 3]
    pair = next(pair for pair in shop.next_pairs("ann") if pair.doc_id == "7")
    assert (pair.title, pair.passage, pair.fields) == ("Lamp", "Brass", {"price": "20"})
    assert shop.pull("site", search, fields=["price"]).added == ["1 run"]


@pytest.mark.sqlite
def test_ids_texts_and_titles_alone_find_the_projects_passages(shop):
    shop.import_data(passages=[{"doc_id": doc_id, "text": text} for doc_id, text in TEXTS.items()])
    for answer in (["b", "a"], [TEXTS["b"], TEXTS["a"]], [{"id": each, "title": each * 3} for each in "ba"]):
        pulled = shop.pull("site", lambda query, answer=answer: answer)
        assert (ranks(shop, pulled.run), pulled.passages, pulled.new_corpus) == ({"b": 1, "a": 2}, 0, False)
    assert shop.pull("site", lambda query: ["x1", "x2"]).waiting_for_text == 6
    assert shop.pull("site", lambda query: ["A text that is new."]).passages == 1
    assert ranks(shop, shop.pull("bm25").run) == {"a": 1}


Row = namedtuple("Row", "doc_id text score")


@pytest.mark.parametrize(
    "answer",
    [
        [("7", "Brass")],
        [(7, "Brass", 0.4)],
        [Row(7.0, "Brass", 2)],
        iter([{"docid": 7, "contents": ["Brass"], "vector": [0.5] * 99}]),
        [{"id": " 7", "text": "", "content": "Brass"}],
        [{"_id": "7", "_score": 1.5, "_source": {"body": "Brass", "id": 7}}],
        [(SimpleNamespace(id=None, page_content="Brass", metadata={"id": 7}), 0.3)],
        pd.DataFrame({"docno": [7], "text": ["Brass"]}),
    ],
)
def test_results_are_read_in_the_shapes_that_libraries_give(answer):
    assert [hit[:4] for hit in hits_in(answer)] == [("7", "Brass", None, {})]


def test_scores_by_id_are_ranked_and_an_endless_generator_is_cut():
    assert [hit.doc_id for hit in hits_in({"a": 0.1, "b": 0.7})] == ["b", "a"]
    assert len(hits_in(itertools.count())) == 1000


@pytest.mark.sqlite
def test_a_failed_pull_says_why_and_changes_nothing(shop, monkeypatch):
    monkeypatch.setenv("SHOP_API_KEY", "s3cret-value")
    version, released = shop.version(), threading.Event()

    def raises():
        raise ConnectionError("refused for key s3cret-value")

    def half():
        yield {"doc_id": "a", "text": "x"}
        raise OSError("lost")

    for fail, tries, problem in [
        (raises, 3, r'3 times on the query "table"\. It raised ConnectionError: refused for key \[secret\]'),
        (half, 3, "OSError: lost"),
        (released.wait, 3, "timed out"),
        (lambda: None, 1, "returned None"),
        (lambda: "a", 1, "returned a str"),
        (lambda: {"a", "b"}, 1, "returned a set"),
        (lambda: {"error": "down"}, 1, 'keys "error"'),
        (lambda: [{"price": 1}], 1, 'Result 1 has neither a "doc_id" nor a "text". Its keys are "price"'),
        (lambda: ["a", None], 1, "Result 2 is None"),
        (lambda: [{"doc_id": "a", "text": {"en": "x"}}], 1, "not a string"),
        (lambda: [{"doc_id": "a", "text": "another text"}], 1, 'id "a" to different texts'),
    ]:
        calls = Counter()

        def search(query, fail=fail, calls=calls):
            calls[query] += 1
            return fail() if query == "table" else engine({"lamp": "a"})(query)

        with pytest.raises(RetrieverError, match=problem):
            shop.pull("site", search, timeout=0.7 if fail == released.wait else None)
        assert (calls["table"], shop.version()) == (tries, version)
    released.set()
    for options in ({"concurrency": 0}, {"timeout": -1}, {"depth": -1}, {"on_change": "x"}, {"date": "soon"}):
        with pytest.raises(InputError):
            shop.pull("site", pytest.fail, **options)


def ask(search, count, **pace):
    steps = []
    job = asking.Asking(
        {str(n): str(n) for n in range(count)}, asking.Pace(**pace), lambda *step: steps.append(step)
    )
    answers = job.ask(search)
    assert {query: answer.hits[0].doc_id for query, answer in answers.items()} == {
        str(n): str(n) for n in range(count)
    }
    assert [share for _, share in steps] == [n / count for n in range(1, count + 1)]
    return job, answers


def test_calls_overlap_up_to_the_limit_and_one_that_fails_is_made_again():
    together, under_way, most, calls = threading.Barrier(4, timeout=20), set(), [], Counter()

    def search(query):
        calls[query] += 1
        if query == "9" and calls[query] == 1:
            raise OSError("reset")
        under_way.add(query)
        most.append(len(under_way))
        if 1 <= int(query) <= 4:
            together.wait()
        time.sleep(0.005)
        under_way.remove(query)
        return [int(query)]

    job, answers = ask(search, 30, concurrency=4)
    assert (most[0], max(most), calls.total()) == (1, 4, 31)
    assert job.notes() == ("Asked 1 query again. It raised OSError: reset",)
    assert min(answer.seconds for answer in answers.values()) >= 0.005


def test_a_function_may_be_async_or_bound_to_its_thread():
    loops, connection = set(), sqlite3.connect(":memory:")

    async def search(query):
        loops.add(asyncio.get_running_loop())
        await asyncio.sleep(0.001)
        return [int(query)]

    async def stream(query):
        yield int(query)

    async def in_a_notebook():
        ask(search, 20)

    asyncio.run(in_a_notebook())
    ask(stream, 3, concurrency=1)
    assert len(loops) == 1

    def bound(query):
        return connection.execute("SELECT ?, 'text'", [query])

    assert "1 at a time" in ask(bound, 20)[0].notes()[0]
    assert ask(bound, 20, concurrency=1)[0].notes() == ()
    connection.close()


def test_a_past_run_keeps_the_labels_that_were_carried_to_it(shop):
    for night in range(5):
        shop.pull("site", engine({"lamp": "a"}, {"a": f"A lamp for {night} euros."}), on_change="keep")
        assert len(judge_all(shop, "ann", lambda pair: 3)) == (night == 0)
    report = shop.evaluate(["RR@10"], runs=shop.runs()["name"].tolist())
    assert [run.scores["RR@10"].mean for run in report.runs] == pytest.approx([1 / 3] * 5)
    shop.undo_import(shop.imports()["number"].max())
    assert shop.status().pairs == 4
