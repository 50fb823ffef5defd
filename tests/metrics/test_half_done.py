"""What a lead is told between importing a run and judging it."""

import json
import math

import pandas as pd
import pytest

from annotation.corpus.contents import Contents
from annotation.frames import IDS
from annotation.metrics import compare, score_runs
from tests.helpers import ids, judge_all, store_of
from tests.runs import QUERIES, add_run, label


class Dl19:
    def __init__(self, project, shared_data):
        self.project, self.folder = project, shared_data / "dl19"
        lines = map(str.split, (self.folder / "qrels.txt").read_text().splitlines())
        self.truth = {(query, doc): int(grade) for query, _, doc, grade in lines}
        queries, docs = (sorted({pair[side] for pair in self.truth}) for side in (0, 1))
        project.import_data(
            queries=pd.DataFrame({"query_id": queries, "text": queries}),
            passages=pd.DataFrame({"doc_id": docs, "text": docs}),
        )

    def add(self, *runs, depth=10):
        self.project.import_data(runs=[self.folder / "runs" / f"{run}.run" for run in runs], depth=depth)

    def judge(self):
        """The pool, as NIST's assessors judged it."""
        with store_of(self.project).read() as tx:
            pool = Contents.of(tx).pairs_by_id.filter("pooled", "has_text").select(IDS).to_pandas()
        self.project.import_data(
            labels=pool.assign(
                label=[self.truth.get(pair, 0) for pair in zip(pool.query_id, pool.doc_id, strict=True)]
            ),
            judge="NIST",
        )


def test_a_new_run_has_a_range_in_every_output_and_no_place_in_the_order(project, shared_data):
    study = Dl19(project, shared_data)
    study.add("bm25base_p", "bm25tuned_rm3_p")
    study.judge()
    study.add("idst_bert_p1")
    report = project.evaluate("nDCG@10")
    score = report.runs[2].scores["nDCG@10"]
    assert (score.mean, score.pairs_to_judge) == (None, project.status().labels_needed)
    assert report.scores["score"].isna().tolist() == [False, False, True]
    assert (
        report.layout.scores()
        .rows[2][1]
        .endswith(f"{math.ceil(score.so_far[1] * 100) / 100:.2f}: judge {score.pairs_to_judge} pairs")
    )
    assert [line.split()[0] for line in report.layout.trec_lines()].count("ndcg_cut_10") == 2
    assert report.by_group("nDCG@10", {})["score"].isna().tolist() == [False, False, True]
    new = json.loads(json.dumps(report.to_dict(), allow_nan=False))["runs"][2]
    assert (new["scores"], new["at_rank_1"], new["next_work"]) == ({"nDCG@10": None}, None, "more judging")
    assert "may be under 0.8" in report.shortfalls([("nDCG@10", 0.8)])[-1]
    study.judge()
    final = project.evaluate("nDCG@10").runs[2].scores["nDCG@10"]
    assert score.range[0] < final.mean == pytest.approx(0.87, abs=0.005) and final.range is None


def test_a_verdict_waits_for_the_labels_that_would_take_it_back(project, shared_data):
    study = Dl19(project, shared_data)
    study.add("bm25base_p", "ICT-CKNRM_B50")
    study.judge()
    study.add("UNH_bm25")
    early = project.compare("nDCG@10").results[1]
    assert (early.verdict, early.difference, early.p_holm) == ("undecided", None, None)
    assert early.pairs_to_judge == project.status().labels_needed
    study.judge()
    assert project.compare("nDCG@10").results[1].verdict == "not significant"


@pytest.mark.parametrize("order", ["pool", "estimate"])
def test_the_best_run_at_depth_0_leaves_no_verdict(project, shared_data, order):
    project.configure(order=order)
    study = Dl19(project, shared_data)
    study.add("bm25base_p")
    study.judge()
    study.add("idst_bert_p1", depth=0)
    found = project.estimate()
    assert (found.settled, found.exact) == (False, False)
    assert found.sentence().startswith(
        'There is no verdict until the top results of "idst_bert_p1" can be judged.'
    )
    _, estimate, low, high = found.scores.iloc[1]
    assert pd.isna(estimate) and low < 0.88 < high


def test_a_run_is_not_scored_on_queries_that_came_after_it(project):
    add_run(project, "old", "abc")
    later = [f"new{n}" for n in range(10)]
    run = {query: {"a": 3.0, "b": 2.0, "c": 1.0} for query in QUERIES + later}
    project.import_data(queries=pd.DataFrame({"query_id": later, "text": later}), runs={"again": run})
    judge_all(project, "ann", lambda pair: 3)
    report = project.evaluate("RR@10")
    assert report.scores[["score", "queries"]].values.tolist() == [[1, 3], [1, 13]]
    assert "old: not scored on 10 queries that it was never asked." in report.notes
    (result,) = project.compare("RR@10").results
    assert (result.verdict, result.difference, result.queries) == ("not significant", 0, 3)
    assert "over 3 queries" in result.sentence
    assert project.estimate().scores["estimate"].tolist() == pytest.approx([1, 1])


def test_a_log_is_scored_on_its_own_questions_and_no_results_score_0(project, tmp_path):
    def log(name, **answers):
        rows = (json.dumps({"question": question, "contexts": found}) for question, found in answers.items())
        (tmp_path / f"{name}.jsonl").write_text("\n".join(rows))
        project.import_data(runs=tmp_path / f"{name}.jsonl")

    log("monday", bread=["Rye"], cake=["Sponge"], jam=["Plum"])
    log("tuesday", bread=["Rye"], cake=[], tea=[])
    judge_all(project, "ann", lambda pair: 3)
    result = project.evaluate(["RR@10", "Judged@10"]).to_dict()
    keys = ("queries", "no_results", "scores", "ranges")
    assert [[run[key] for key in keys] for run in result["runs"]] == [
        [3, 0, {"RR@10": 1, "Judged@10": 1}, {}],
        [3, 2, {"RR@10": pytest.approx(1 / 3), "Judged@10": 1}, {}],
    ]
    assert result["queries_not_begun"] == 0
    assert project.compare("RR@10").results[0].queries == 2


def test_runs_with_no_query_in_common_are_undecided(project):
    add_run(project, "one", "abc")
    log = pd.DataFrame({"question": ["tea"], "contexts": ['["Green"]']})
    project.import_data(runs={"log": log})
    judge_all(project, "ann", lambda pair: 3)
    (result,) = project.compare("RR@10").results
    assert (result.verdict, result.queries, result.pairs_to_judge) == ("undecided", 0, 0)
    assert "no judged query in common" in result.sentence


def test_first_hit_leads_with_its_own_cutoff_and_gives_no_advice_from_a_count(project):
    project.configure(order="first-hit", cutoff=2)
    add_run(project, "one", "abcd", depth=4)
    add_run(project, "two", "dcba", depth=4)
    label(project, "q0", a=3, d=3)
    label(project, "q1", a=3, d=3)
    label(project, "q2", a=0, b=0, d=3)
    report = project.evaluate()
    assert [measure.name for measure in report.measures[:2]] == ["RR@2", "RR@10"]
    assert report.runs[0].scores["RR@10"].mean is None
    assert (report.runs[0].scores["RR@2"].mean, report.runs[0].diagnosis.missed) == pytest.approx(
        (2 / 3, 1 / 3)
    )
    assert "nDCG or recall fits better" not in " ".join(report.notes)


@pytest.mark.parametrize("score", [score_runs, compare])
def test_ties_are_named_only_where_their_order_changes_a_score(score):
    qrels = {"q": {"a": 1, "b": 0, "c": 0}}
    runs = {"tied": {"q": {"a": 1.0, "b": 1.0, "x": 1.0}}, "harmless": {"q": {"a": 2.0, "b": 1.0, "c": 1.0}}}
    (note,) = (note for note in score(qrels, runs, "RR@10").notes if "tied scores" in note)
    assert note.startswith("tied: ") and note.endswith("RR@10 from 0.3333 to 1.0000.")


def test_a_projects_ties_are_named_too(project):
    add_run(project, "one", "abc")
    project.import_data(runs={"tied": {query: {"a": 1.0, "b": 1.0} for query in QUERIES}})
    label(project, "q0", a=3, b=0, c=0)
    assert any("RR@10 from 0.5000 to 1.0000" in note for note in project.evaluate("RR@10").notes)


def test_only_pairs_that_a_judge_gets_are_counted_as_put_first(project):
    add_run(project, "one", "abc")
    project.import_data(runs={"new": {"q0": {"no text": 3.0, "a": 2.0, "b": 1.0}}}, depth=0)
    project.cannot_judge("ann", "q0", "a")
    label(project, "q0", c=0)
    queued = project.queue_unjudged("RR@10", runs=["new"])
    assert str(queued) == (
        "Put 1 pair first in the queue. Import the missing text of 1 pair. "
        "In review, decide 1 pair that could not be judged."
    )
    assert ids(project.next_pairs("ann", 1)) == [("q0", "b")]
    project.configure(archived=True)
    assert "no pair to put first in the queue. The project is archived" in str(project.queue_unjudged())


def test_a_verdict_that_no_judge_can_settle_says_who_can(project):
    queries = [f"q{n}" for n in range(8)]
    project.import_data(
        queries=pd.DataFrame({"query_id": queries, "text": queries}),
        passages=pd.DataFrame({"doc_id": ["a", "b"], "text": ["a", "b"]}),
        runs={doc: {query: {doc: 1.0} for query in queries} for doc in "ab"},
    )
    for query in queries:
        project.record("ann", query, "a", 3)
        project.cannot_judge("ann", query, "b")
    (result,) = project.compare("RR@10").results
    assert (result.verdict, result.pairs_to_judge) == ("undecided", 0)
    assert result.sentence.endswith("to +0.00. In review, decide 8 pairs that could not be judged.")


def test_judging_deeper_passes_over_passages_with_no_text(project):
    add_run(project, "one", "abc")
    docs = [*(f"missing{n}" for n in range(12)), "z"]
    project.import_data(
        passages=pd.DataFrame({"doc_id": ["z"], "text": ["z"]}),
        runs={"long": {"q0": {doc: -float(n) for n, doc in enumerate(["a", *docs])}}},
        depth=1,
    )
    judge_all(project, "ann", lambda pair: 0)
    assert project.judge_deeper(runs=["long"]).pairs == 1
    assert ids(judge_all(project, "ann", lambda pair: 3)) == [("q0", "z")]


@pytest.mark.parametrize("depth", [0, 3])
def test_pairs_put_first_leave_with_their_run_and_no_other(project, depth):
    add_run(project, "one", "abc")
    judge_all(project, "ann", lambda pair: 0)
    add_run(project, "two", "xya", depth=depth)
    add_run(project, "three", "ywa", depth=0)
    project.queue_unjudged("RR@10")
    project.remove_run("two")
    assert {doc for _, doc in ids(judge_all(project, "ann", lambda pair: 0))} == {"y", "w"}


def test_the_projects_depth_follows_a_run_down_so_that_triplets_keep_its_negatives(project, tmp_path):
    add_run(project, "one", "abc", depth=1)
    project.set_depth("one", 3)
    judge_all(project, "ann", lambda pair: 3 * (pair.doc_id == "a"))
    assert project.settings.depth == 3
    add_run(project, "two", "a", depth=1)
    project.export(tmp_path / "triplets.jsonl", format="triplets")
    assert len((tmp_path / "triplets.jsonl").read_text().splitlines()) == 2 * len(QUERIES)


def test_a_pair_is_judged_once_all_of_its_judges_have_answered(project):
    project.configure(judges_per_pair=2)
    add_run(project, "one", "abc")
    judge_all(project, "ann", lambda pair: 3)
    status = project.status()
    assert (status.finished_pairs, status.begun_pairs, status.labels_needed) == (0, 9, 9)
    assert project.evaluate("RR@10").runs[0].scores["RR@10"].range == (0, 1)


def test_late_labels_count_among_the_pairs(project):
    add_run(project, "one", "abc")
    held = project.next_pairs("ann", 9)
    project.set_depth("one", 1)
    for pair in held:
        project.record("ann", pair.query_id, pair.doc_id, 1)
    assert (project.status().finished_pairs, project.status().pairs) == (9, 9)


def test_long_run_names_stay_apart(project):
    names = ["x" * 90 + end for end in ("-monday", "-friday")]
    for name in names:
        add_run(project, name, "abc")
    judge_all(project, "ann", lambda pair: 2)
    assert all(name in project.estimate().sentence() for name in names)


def test_scores_under_different_judges_leave_out_a_run_that_is_not_judged(project):
    project.configure(judges_per_pair=2)
    add_run(project, "one", "abc")
    for judge in ("ann", "bob"):
        judge_all(project, judge, lambda pair: ord(pair.doc_id) % 4)
    add_run(project, "new", "xyz")
    report = project.agreement()
    assert [run.run for run in report.stability[0].runs] == ["one"]
    assert any('leave out "new"' in note for note in report.notes)


def test_an_archives_copy_asks_for_labels_as_the_original_does(workspace, project, tmp_path):
    project.configure(order="estimate")
    add_run(project, "one", "abcdefghij", depth=10)
    add_run(project, "two", "klmnopqrst", depth=10)
    for pair in project.next_pairs("ann", 7):
        project.record("ann", pair.query_id, pair.doc_id, 1)
    project.export(tmp_path / "study.zip", format="archive")
    copy = workspace.import_archive(tmp_path / "study.zip", name="copy")
    assert copy.status().labels_needed == project.status().labels_needed == 13


def test_an_archive_keeps_what_each_run_was_asked(workspace, project, tmp_path):
    add_run(project, "one", "abc")
    project.import_data(
        runs={"log": pd.DataFrame({"question": ["q0", "tea"], "contexts": ['["Green"]', "[]"]})}
    )
    judge_all(project, "ann", lambda pair: 3)
    project.export(tmp_path / "study.zip", format="archive")
    copy = workspace.import_archive(tmp_path / "study.zip", name="copy")
    assert copy.evaluate("RR@10").scores[["score", "queries"]].values.tolist() == [[1, 3], [0.5, 2]]


def many_queries(project, count):
    queries = [f"q{n}" for n in range(count)]
    project.import_data(
        queries=pd.DataFrame({"query_id": queries, "text": queries}),
        passages=pd.DataFrame({"doc_id": ["a", "b"], "text": ["a", "b"]}),
    )
    return queries


def test_a_run_file_scores_0_on_a_few_absent_queries_but_not_on_half_of_them(project):
    queries = many_queries(project, 12)
    runs = {
        name: {query: {"a": 1.0} for query in queries[:count]} for name, count in (("most", 9), ("half", 6))
    }
    assert project.import_data(runs=runs).notes == (
        'The run "most" lacks 3 of the project\'s 12 queries. It scores 0 on those.',
        'The run "half" lacks 6 of the project\'s 12 queries, so it is scored only on the queries that it has.',
    )
    project.import_data(runs={"all": {query: {"a": 1.0} for query in queries}})
    judge_all(project, "ann", lambda pair: 3)
    assert project.evaluate("RR@10").scores["score"].tolist() == [0.75, 1, 1]


@pytest.mark.parametrize("together", [True, False])
def test_a_run_on_the_labelled_split_scores_0_on_its_absent_queries(project, together):
    queries = many_queries(project, 20)
    labels = {query: {"a": 3} for query in queries[:8]}
    asked = {"split": queries[:6], "half": queries[:4], "others too": queries[2:9]}
    runs = {name: {query: {"a": 1.0} for query in some} for name, some in asked.items()}
    if not together:
        project.import_data(labels=labels)
    notes = project.import_data(runs=runs, labels=labels if together else None).notes
    assert (
        'The run "split" has only queries with labels, and lacks 2 of the 8. It scores 0 on those.' in notes
    )
    assert project.import_data(runs=runs).sentence().startswith("Nothing new")
    judge_all(project, "ann", lambda pair: 3)
    scores = project.evaluate("RR@10").scores[["score", "queries"]]
    assert scores.values.tolist() == [[0.75, 8], [1, 4], [1, 7]]


def test_a_query_that_nobody_could_judge_keeps_a_close_verdict_open(project):
    queries = many_queries(project, 6)
    project.import_data(runs={doc: {query: {doc: 1.0} for query in queries} for doc in "ab"})
    for doc in "ab":
        project.cannot_judge("ann", "q0", doc)
    judge_all(project, "ann", lambda pair: 3 * (pair.doc_id == "b"))
    assert project.compare("RR@10").results[0].verdict == "undecided"
    assert project.evaluate("RR@10").shortfalls([("RR@10", 0.9)])[1].endswith("in the range 0.83 to 1.00.")


def test_a_mean_that_the_empty_answers_to_come_rule_out_is_not_given(project):
    for name, second in (("full", '["Sponge"]'), ("gaps", "[]")):
        project.import_data(
            runs={name: pd.DataFrame({"question": ["bread", "cake"], "contexts": ['["Rye"]', second]})}
        )
    pair = next(pair for pair in project.next_pairs("ann", 2) if pair.query == "bread")
    project.record("ann", pair.query_id, pair.doc_id, 3)
    run = project.evaluate("RR@10").runs[1]
    assert (run.scores["RR@10"].mean, run.scores["RR@10"].so_far, run.no_results) == (None, (0.5, 0.5), 1)


def test_pooling_a_run_less_deep_takes_back_the_pairs_that_were_put_first(project):
    add_run(project, "one", "abc")
    project.queue_unjudged()
    project.set_depth("one", 1)
    assert project.status().labels_needed == len(QUERIES)


def test_a_finished_shallow_pool_is_exact_to_its_depth_and_says_so(project):
    add_run(project, "one", "abcd", depth=2)
    judge_all(project, "ann", lambda pair: 3)
    report = project.evaluate(["P@2", "P@4"])
    assert report.layout.scores().rows[0][2] == "0.50 to 1.00: judge 6 pairs"
    assert report.runs[0].scores["P@2"].mean == 1
    assert any("pooled only to depth 2" in note for note in report.notes)
