import io
import json
import zipfile

import pytest

from annotation import File, InputError, Workspace, evaluate
from tests.helpers import judge_all

KETTLE, MUG, PAN = "A steel kettle for gas stoves.", "A blue mug with a handle.", "A pan of cast iron."
SENTENCES = [f"Sentence {number} of the handbook says something else." for number in range(40)]


@pytest.fixture
def shop(db):
    project = Workspace(db).create_project("shop", "graded")
    project.import_data(
        queries=[{"query_id": "q", "query": "kettle"}],
        passages=products(),
        runs={"week1": ranking("k", "m", "p")},
    )
    return project


def products(**texts):
    rows = {"k": KETTLE, "m": MUG, "p": PAN} | texts
    return [{"doc_id": doc_id, "text": text} for doc_id, text in rows.items() if text]


def ranking(*doc_ids):
    return {"q": {doc_id: -rank for rank, doc_id in enumerate(doc_ids)}}


def by_word(pair):
    return 3 * ("kettle" in pair.passage)


def qrels(project, corpus=None):
    return dict(project.qrels(corpus)[["doc_id", "relevance"]].to_numpy())


def exported(project, format="trec", **options):
    project.export(file := io.BytesIO(), format, **options)
    return file.getvalue()


def chunks(size, step=None, first=0):
    return [" ".join(SENTENCES[start : start + size]) for start in range(first, 40 - size + 1, step or size)]


def test_a_changed_text_starts_a_corpus_and_only_it_is_judged_again(shop):
    judge_all(shop, "ann", by_word)
    shop.take_snapshot("before")
    before = exported(shop, "beir", snapshot="before")
    week = {
        "passages": products(k="A steel teapot.", m=f" {MUG}\n"),
        "runs": {"week2": ranking("k", "m", "p")},
    }
    preview = shop.import_data(**week, dry_run=True)
    assert (preview.corpus, preview.new_corpus, preview.changes) == ("v2", True, ("the text of 1 passage",))
    assert len(shop.corpora()) == 1

    shop.import_data(**week)
    assert [pair.passage for pair in judge_all(shop, "ann", by_word)] == ["A steel teapot."]
    assert (qrels(shop, "v1"), qrels(shop)) == ({"k": 3, "m": 0, "p": 0}, {"k": 0, "m": 0, "p": 0})
    assert exported(shop, "beir", snapshot="before") == before
    for corpus, text in (("v1", KETTLE), ("v2", "A steel teapot.")):
        lines = (
            zipfile.ZipFile(io.BytesIO(exported(shop, "beir", corpus=corpus)))
            .read("corpus.jsonl")
            .splitlines()
        )
        assert {row["_id"]: row["text"] for row in map(json.loads, lines)} == {"k": text, "m": MUG, "p": PAN}
    assert zipfile.ZipFile(io.BytesIO(exported(shop, "runs"))).read("week2.txt").split()[2] == b"k"

    for again in (week, {"passages": products(), "runs": {"week1": ranking("k", "m", "p")}}):
        assert shop.import_data(**again).number is None

    shop.take_snapshot("second")
    second = exported(shop, "beir", snapshot="second")
    shop.import_data(passages=products(k=KETTLE, new="A new whisk."), runs={"week3": ranking("k", "new")})
    assert [pair.passage for pair in judge_all(shop, "ann", by_word)] == ["A new whisk."]
    assert qrels(shop)["k"] == 3
    assert exported(shop, "beir", snapshot="second") == second
    with pytest.raises(InputError, match='is of the corpus "v2"'):
        exported(shop, snapshot="second", corpus="v1")


def test_a_label_on_its_way_lands_on_the_text_that_its_judge_saw(shop):
    held = shop.next_pairs("ann")
    shop.import_data(passages=[{"doc_id": "k", "text": "A steel teapot."}])
    for pair in held:
        shop.record("ann", pair.query_id, pair.doc_id, by_word(pair))
    assert (qrels(shop, "v1"), qrels(shop)) == ({"k": 3, "m": 0, "p": 0}, {"m": 0, "p": 0})
    (pair,) = shop.next_pairs("ann")
    assert (pair.passage, pair.doc_id) == ("A steel teapot.", shop.doc_id("k"))
    with pytest.raises(InputError, match="Import it into a new corpus"):
        shop.import_data(passages=products(k="A jug."), corpus="v1")


def test_kept_labels_follow_their_source_from_week_to_week(shop):
    judge_all(shop, "ann", by_word)
    for text in ("A steel ketle.", "One steel kettle."):
        shop.import_data(passages=products(k=text), on_change="keep")
    assert (shop.next_pairs("ann"), qrels(shop)) == ([], {"k": 3, "m": 0, "p": 0})
    shop.record("ann", "q", "k", 2)
    assert qrels(shop)["k"] == 2
    assert set(shop.carried()["carried_from"]) == {"k"}


@pytest.mark.sqlite
def test_a_new_price_is_counted_and_starts_no_corpus(shop):
    judge_all(shop, "ann", by_word)
    imported = shop.import_data(passages=[{"doc_id": "k", "text": KETTLE, "price": "9"}])
    assert (imported.changes, imported.corpus) == (('the field "price" of 1 passage',), None)
    assert shop.next_pairs("ann") == []


@pytest.mark.sqlite
@pytest.mark.parametrize("ids", [("x", "y", "z"), ("m", "p", "k")])
def test_known_texts_under_other_ids_keep_their_labels(shop, ids):
    judge_all(shop, "ann", by_word)
    shop.configure(carry=False)
    passages = [
        {"doc_id": doc_id, "text": text} for doc_id, text in zip(ids, (KETTLE, MUG, PAN), strict=True)
    ]
    shop.import_data(passages=passages, runs={"week2": {"q": dict.fromkeys(ids, 1.0)}})
    assert (shop.next_pairs("ann"), qrels(shop)) == ([], dict(zip(ids, (3, 0, 0), strict=True)))
    run = zipfile.ZipFile(io.BytesIO(exported(shop, "runs", corpus="v2"))).read("week2.txt").decode()
    assert run.split()[2::6] == sorted(ids, reverse=True)


@pytest.mark.sqlite
def test_a_stray_copy_keeps_the_label_and_starts_no_corpus(shop):
    judge_all(shop, "ann", by_word)
    shop.import_data(passages=[{"doc_id": "copy", "text": KETTLE}], runs={"other": ranking("copy", "m")})
    assert (shop.next_pairs("ann"), qrels(shop)["copy"], len(shop.corpora())) == ([], 3, 1)


@pytest.mark.sqlite
def test_a_corpus_may_get_its_run_before_its_texts(shop):
    judge_all(shop, "ann", by_word)
    shop.import_data(runs={"week2": ranking("k", "m")}, corpus="second")
    number = shop.import_data(passages=products(k="A steel teapot."), corpus="second").number
    assert [pair.passage for pair in judge_all(shop, "ann", by_word)] == ["A steel teapot."]
    assert shop.results("week2", "q")[["doc_id", "relevance"]].values.tolist() == [["k", 0], ["m", 0]]
    shop.undo_import(number)
    assert shop.results("week2", "q")["relevance"].tolist() == [3, 0]


@pytest.mark.sqlite
def test_labels_for_an_id_with_two_texts_get_a_question(shop):
    judge_all(shop, "ann", by_word)
    shop.import_data(passages=products(k="A steel teapot."))
    with pytest.raises(InputError, match="Which corpus are these labels for"):
        shop.import_data(labels={"q": {"k": 1}}, judge="bob")
    shop.import_data(labels={"q": {"k": 1}}, judge="bob", corpus="v2")
    assert (qrels(shop, "v1")["k"], qrels(shop)["k"]) == (3, 1)


@pytest.mark.sqlite
def test_only_a_whole_table_drops_the_passages_that_it_lacks(db):
    project = Workspace(db).create_project("shop", "graded")
    rows = [{"doc_id": str(number), "text": text} for number, text in enumerate(SENTENCES[:10])]
    project.import_data(passages=rows, labels={"q": {"0": 3, "1": 3, "9": 3}})
    project.import_data(passages=[{"doc_id": "0", "text": "Another text."}])
    project.import_data(
        passages=[{"doc_id": "0", "text": "A third text."}, *rows[1:9]], runs={"r": ranking("0")}
    )
    assert project.corpora()["passages"].tolist() == [10, 10, 9]
    assert (qrels(project, "v2"), qrels(project)) == ({"1": 3, "9": 3}, {"1": 3})


@pytest.mark.sqlite
@pytest.mark.parametrize(
    ("first", "second", "corpora"),
    [
        (chunks(4), chunks(2), 2),
        (chunks(2), chunks(8), 2),
        (chunks(5), chunks(5, first=1), 2),
        (chunks(4, 3)[::2], chunks(4, 3)[1::2], 1),
        (chunks(4, 1)[:20], chunks(4, 1)[10:], 1),
    ],
)
def test_a_log_starts_a_corpus_only_if_it_is_cut_differently(db, first, second, corpora):
    project = Workspace(db).create_project("rag", "graded")
    for name, contexts in (("first", first), ("second", second)):
        project.import_data(runs={name: [{"question": "what", "contexts": contexts}]})
    assert len(project.corpora()) == corpora
    project.import_data(runs={"reranked": [{"question": "what", "contexts": first[::-1]}]})
    assert project.corpora()["runs"].tolist() == [[3], [2, 1]][corpora - 1]


def test_an_undone_corpus_goes_and_its_labels_return_with_it(db):
    project = Workspace(db).create_project("shop", "graded")
    project.import_data(pairs=[{"query_id": "q", "query": "kettle", **row} for row in products()])
    project.record("ann", "q", "k", 3)
    week = products(k="A steel teapot.", m="A red mug.")
    number = project.import_data(passages=week).number
    assert {pair.passage for pair in project.next_pairs("ann")} == {"A steel teapot.", "A red mug.", PAN}
    project.record("ann", "q", project.doc_id("k"), 1)

    assert "1 corpus" in project.undo_import(number).sentence()
    assert (project.corpora()["name"].tolist(), qrels(project)) == (["v1"], {"k": 3})
    assert {pair.passage for pair in project.next_pairs("ann")} == {MUG, PAN}
    project.import_data(passages=week)
    assert (project.corpora()["name"].tolist(), qrels(project)) == (["v1", "v2"], {"k": 1})
    assert {pair.passage for pair in project.next_pairs("ann")} == {"A red mug.", PAN}


@pytest.mark.parametrize("together", [True, False])
def test_references_that_are_quotes_label_the_chunks_that_hold_them(db, together):
    project = Workspace(db).create_project("rag", "graded")
    log = [
        {"question": "first", "contexts": chunks(4)[:3], "reference_contexts": [SENTENCES[5]]},
        {"question": "second", "contexts": chunks(4)[3:6], "reference_contexts": [SENTENCES[1]]},
        {"question": "third", "contexts": chunks(4)[3:6], "reference_contexts": [SENTENCES[39]]},
    ]
    if not together:
        project.import_data(runs={"log": log})
    given = {"labels": log} | ({"runs": {"log": log}} if together else {})
    imported = project.import_data(**given)
    assert (imported.quotes, imported.carried, project.status().passages, len(project.corpora())) == (
        3,
        2,
        6,
        1,
    )
    assert project.import_data(**given).number is None
    assert len(judge_all(project, "ann", lambda pair: 0)) == 8
    (run,) = project.evaluate("RR@10").runs
    assert [score.mean for score in run.scores.values()] == pytest.approx([0.5 / 3])
    project.undo_import(imported.number)
    assert project.carried().empty


@pytest.mark.sqlite
def test_logs_of_two_chunkings_in_one_import_get_a_corpus_each(db):
    project = Workspace(db).create_project("rag", "graded")
    logs = {
        name: [{"question": "what", "contexts": chunks(size)[:4]}]
        for name, size in (("a", 4), ("b", 2), ("c", 4))
    }
    assert "chunked differently" in project.import_data(runs=logs, dry_run=True).notes[0]
    imported = project.import_data(runs=logs)
    assert (imported.runs, imported.run_names) == (3, ("a", "c", "b"))
    assert project.runs()[["name", "corpus"]].values.tolist() == [["a", "v1"], ["c", "v1"], ["b", "v2"]]
    judge_all(project, "ann", lambda pair: 3 * (SENTENCES[0] in pair.passage))
    assert project.evaluate("nDCG@10").scores["score"].tolist() == [1, 1, 1]
    assert project.import_data(runs=logs).number is None


@pytest.mark.sqlite
def test_keeping_labels_once_does_not_keep_them_for_the_next_change(shop):
    judge_all(shop, "ann", by_word)
    shop.import_data(passages=products(k="A steel ketle."), on_change="keep")
    shop.import_data(passages=products(k="A candle holder."))
    assert [pair.passage for pair in shop.next_pairs("ann")] == ["A candle holder."]


@pytest.mark.sqlite
def test_the_projects_own_judgments_are_nothing_new(shop):
    judge_all(shop, "ann", by_word)
    shop.import_data(passages=products(k="A steel teapot."))
    judge_all(shop, "ann", by_word)
    assert (
        shop.import_data(labels=File("all.csv", exported(shop, "judgments")))
        .sentence()
        .startswith("Nothing new")
    )


@pytest.mark.sqlite
def test_a_run_that_came_before_its_new_chunks_moves_to_them(db):
    project = Workspace(db).create_project("rag", "graded")
    large, small = (
        [{"doc_id": f"c{n}", "text": text} for n, text in enumerate(chunks(size))] for size in (8, 2)
    )
    project.import_data(queries=[{"id": "q", "text": "what"}], passages=large, runs={"large": ranking("c1")})
    project.import_data(runs={"small": ranking("c1", "c9")})
    project.import_data(passages=small)
    assert project.results("small", "q")["text"].tolist() == [small[1]["text"], small[9]["text"]]
    assert (project.runs()["corpus"].tolist(), project.status().waiting_for_text) == (["v1", "v2"], 0)


@pytest.mark.sqlite
def test_a_price_list_with_titles_changes_no_text_and_a_dropped_product_leaves(db):
    project = Workspace(db).create_project("shop", "graded")
    rows = [{"doc_id": str(n), "title": f"Title {n}", "text": text} for n, text in enumerate(SENTENCES[:6])]
    project.import_data(passages=rows, labels={"q": {"0": 3, "5": 3}})
    prices = project.import_data(passages=[{"doc_id": "0", "title": "Title 0", "price": "9"}])
    assert (prices.changes, prices.corpus) == (('the field "price" of 1 passage',), None)
    assert "The table lacks 1 known passage" in project.import_data(passages=rows[:5]).notes[0]
    project.import_data(passages=rows[:5], runs={"week2": ranking("0")})
    assert qrels(project) == {"0": 3}


@pytest.mark.sqlite
def test_references_that_are_cut_otherwise_are_never_passages(db):
    log = [{"question": "what", "contexts": chunks(2)[:3], "reference_contexts": [SENTENCES[2]]}]
    with pytest.warns(UserWarning, match="references are quotes"):
        assert evaluate(log, log, ["RR@10"]) == {"RR@10": 0.5}
    log[0]["reference_contexts"] = chunks(4)[:1]
    project = Workspace(db).create_project("rag", "graded")
    imported = project.import_data(runs={"log": log}, labels=log)
    assert (imported.quotes, imported.passages) == (1, 3)

    log = [{"question": "which", "contexts": chunks(2)[:3], "reference": SENTENCES[2]}]
    with pytest.raises(InputError, match="hold words quoted") as asked:
        project.import_data(runs={"other": log}, labels=log)
    assert (
        project.import_data(runs={"other": log}, labels=log, **asked.value.advice[0].arguments).carried == 1
    )


@pytest.mark.sqlite
@pytest.mark.parametrize(("way", "count"), [("table", 12), ("table", 4), ("pull", 4)])
def test_a_product_that_loses_its_description_is_judged_again(db, way, count):
    project = Workspace(db).create_project("shop", "graded")
    project.import_data(queries=[{"id": "q", "text": "kettle"}])
    rows = [{"id": f"p{n}", "name": f"Product {n}", "description": SENTENCES[n]} for n in range(count)]

    def week(name):
        if way == "pull":
            return project.pull("site", lambda query: rows)
        return project.import_data(passages=rows, runs={name: ranking(*(row["id"] for row in rows))})

    week("first")
    judge_all(project, "ann", by_word)
    rows[1]["description"] = ""
    assert week("second").changes == ("the text of 1 passage",)
    (pair,) = judge_all(project, "ann", by_word)
    assert (pair.title, pair.passage, pair.fields) == (None, "Product 1", {})
    assert week("third").added == ["1 run"]
    rows[1]["description"] = SENTENCES[1]
    week("fourth")
    assert project.next_pairs("ann") == []


@pytest.mark.sqlite
def test_a_reference_with_an_id_of_its_own_stays_a_passage(db):
    project = Workspace(db).create_project("rag", "graded")
    reference = {"id": "shop-0123456789abcdef", "text": SENTENCES[2]}
    log = [{"question": "what", "contexts": chunks(2)[:3], "reference_contexts": [reference]}]
    imported = project.import_data(runs={"log": log}, labels=log)
    assert (imported.quotes, imported.labels) == (0, 1)
