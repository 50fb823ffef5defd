import random

import ir_measures
import pytest
import pytrec_eval
from hypothesis import given
from hypothesis import strategies as st

from annotation import InputError, evaluate
from annotation.metrics import measures, score_runs
from annotation.metrics.measures import Measure

FAMILIES = ("P", "recall", "ndcg_cut", "map_cut", "success")
UNCUT = ["map", "Rprec", "bpref", "recip_rank", "ndcg", "set_P", "set_recall"]
MEASURES = [*UNCUT, *(f"{family}_{k}" for family in FAMILIES for k in (1, 3, 10, 200))]

doc_ids = st.sampled_from(["1", "10", "007", "9", "a", "B", "é", "doc-000000001", "doc-000000002", "z"])
# pytrec_eval crashes on a query that has only negative grades.
grades = st.dictionaries(doc_ids, st.integers(-2, 3), min_size=1).map(lambda some: {"unseen": 0} | some)
tied_scores = st.dictionaries(doc_ids, st.sampled_from([-1.5, -0.0, 0.0, 1.0, 2.0]), min_size=1)


def assert_same(report, run, expected):
    """pytrec_eval skips a query that the run lacks, where `trec_eval -c` gives 0."""
    for measure in MEASURES:
        by_query = [expected[q][measure] if q in expected else 0 for q in report.study.query_ids]
        assert abs(run.scores[measure].per_query - by_query).max() < 1e-9, (run.name, measure)


@given(
    st.fixed_dictionaries({"q": grades}, optional={"1": grades, "01": grades}),
    st.fixed_dictionaries({"q": tied_scores}, optional={"1": tied_scores, "NA": tied_scores}),
    st.integers(1, 3),
)
def test_every_measure_matches_pytrec_eval_on_runs_full_of_ties(qrels, run, relevant_from):
    report = score_runs(qrels, [run], MEASURES, relevant_from=relevant_from)
    expected = pytrec_eval.RelevanceEvaluator(qrels, MEASURES, relevant_from).evaluate(run)
    assert_same(report, report.runs[0], expected)


@pytest.mark.parametrize(("collection", "relevant_from"), [("dl19", 2), ("robust03", 1)])
def test_every_official_run_matches_pytrec_eval(shared_data, collection, relevant_from):
    folder = shared_data / collection
    qrels = pytrec_eval.parse_qrel((folder / "qrels.txt").read_text().splitlines())
    oracle = pytrec_eval.RelevanceEvaluator(qrels, MEASURES, relevant_from)
    report = score_runs(folder / "qrels.txt", [folder / "runs"], MEASURES, relevant_from=relevant_from)
    assert len(report.runs) >= 17
    for run in report.runs:
        scores = pytrec_eval.parse_run((folder / "runs" / f"{run.name}.run").read_text().splitlines())
        # pytrec_eval keeps 32 bits of a score, so it gets each score's place among the others instead.
        places = {
            query: {score: n for n, score in enumerate(sorted(docs.values()))}
            for query, docs in scores.items()
        }
        expected = oracle.evaluate(
            {q: {d: places[q][s] for d, s in docs.items()} for q, docs in scores.items()}
        )
        assert_same(report, run, expected)


@pytest.mark.parametrize(
    ("output", "qrels", "run", "relevant_from"),
    [
        ("out.test.aq", "qrels.test", "results.test", 1),
        ("out.test.aq", "qrels.test.with-comments", "results.test", 1),
        ("out.test.aqc", "qrels.test", "results.trunc", 1),
        ("out.test.aql", "qrels.rel_level", "results.test", 2),
    ],
)
def test_the_three_column_output_is_trec_evals_own(shared_data, output, qrels, run, relevant_from):
    folder = shared_data / "trec_eval"
    cut = [f"{family}_{k}" for family in FAMILIES[:4] for k in (5, 10, 100, 1000)]
    report = score_runs(
        folder / qrels, [folder / run], [*UNCUT, *cut, "Success@5"], relevant_from=relevant_from
    )
    lines = [line for line in report.layout.trec_lines(per_query=True) if not line.startswith("runid")]
    assert len(lines) == 24 * 4 + 1
    assert set(lines) <= set((folder / output).read_text().splitlines())


def test_a_cut_off_is_trec_evals_limit_on_retrieved_passages(shared_data):
    folder = shared_data / "trec_eval"
    lines = (line.split() for line in (folder / "out.test.aqcM").read_text().splitlines())
    expected = {name: value for name, query, value in lines if query == "all"}
    names = ["map", "Rprec", "bpref", "recip_rank"]
    scores = evaluate(folder / "qrels.test", folder / "results.trunc", [f"{name}@100" for name in names])
    assert [f"{score:.4f}" for score in scores.values()] == [expected[name] for name in names]


def test_published_scores_are_reproduced(shared_data):
    dl19, marco = shared_data / "dl19", shared_data / "formats" / "msmarco"
    for run, published in (("idst_bert_p1", 0.7645), ("bm25base_p", 0.5058)):
        assert (
            round(evaluate(dl19 / "qrels.txt", dl19 / "runs" / f"{run}.run", "nDCG@10")["nDCG@10"], 4)
            == published
        )
    scores = evaluate(marco / "qrels.dev.small.txt", marco / "run.dev.small.tsv", ["MRR@10"])
    assert round(scores["MRR@10"], 6) == 0.223381


def test_ir_measures_objects_give_what_ir_measures_gives():
    draw = random.Random(0)
    qrels = {f"q{q}": {f"d{d}": draw.randrange(4) for d in draw.sample(range(30), 12)} for q in range(20)}
    run = {f"q{q}": {f"d{d}": draw.random() for d in draw.sample(range(30), q + 1)} for q in range(20)}
    measures = [
        ir_measures.parse_measure(name) for name in ("RR(rel=2)@3", "Judged@10", "P(rel=3)@5", "AP@7")
    ]
    expected = ir_measures.calc_aggregate(measures, qrels, run)
    assert evaluate(qrels, run, measures) == pytest.approx({str(m): score for m, score in expected.items()})


def test_exponential_gain_is_linear_gain_on_raised_grades():
    qrels, run = {"a": 3, "b": 1, "c": 2, "d": 0}, {"q": {"b": 3.0, "x": 2.0, "a": 1.0}}
    raised = {"q": {doc: 2**grade - 1 for doc, grade in qrels.items()}}
    expected = pytrec_eval.RelevanceEvaluator(raised, ["ndcg_cut_3"]).evaluate(run)["q"]["ndcg_cut_3"]
    assert [*evaluate({"q": qrels}, run, "nDCG(dcg='exp-log2')@3").values()] == pytest.approx([expected])


def test_scores_that_differ_only_past_32_bits_do_not_tie():
    assert evaluate({"q": {"a": 1}}, {"q": {"a": 1 + 1e-12, "b": 1.0}}, "RR") == {"RR": 1}


def test_a_query_with_only_negative_grades_scores_0_and_counts():
    scores = evaluate(
        {"q": {"a": -2}, "r": {"a": 1}}, {"q": {"a": 1.0}, "r": {"a": 1.0}}, ["nDCG", "AP", "Bpref"]
    )
    assert set(scores.values()) == {0.5}


@pytest.mark.parametrize(
    ("name", "family", "cutoff", "relevant_from"),
    [
        ("mrr@10", "RR", 10, 1),
        ("MAP", "AP", None, 1),
        ("Recall@100", "R", 100, 1),
        ("precision(REL=2)@5", "P", 5, 2),
        ("Hit@3", "Success", 3, 1),
        ("ndcg_cut.10", "nDCG", 10, 1),
        ("R-precision", "Rprec", None, 1),
    ],
)
def test_measures_are_known_by_their_usual_names(name, family, cutoff, relevant_from):
    assert Measure.parse(name) == Measure(name, measures.FAMILIES[family], cutoff, relevant_from)


@pytest.mark.parametrize(
    "name", ["", "ERR@10", "RR@0", "RR@-1", "RR@1.5", "nDCG(rel=2)@10", "P(rel=0)@5", "P(x=1)"]
)
def test_a_measure_that_is_not_understood_is_refused(name):
    with pytest.raises(InputError):
        Measure.parse(name)
