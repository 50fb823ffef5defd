import pytest

from annotation import InputError, evaluate
from annotation.metrics.answers.known import known_answers
from annotation.metrics.answers.reading import Listed, finds
from tests import chunked

TEXT = "".join(f"{number:04}|" for number in range(400))


def share(answers, chunks, amount=10_000, irrelevant=False):
    starts = [sum(map(len, chunks[:place])) for place in range(len(chunks))]
    found = finds(answers, [Listed(*each, irrelevant) for each in zip(chunks, starts, strict=True)])
    return pytest.approx(sum(min(max(amount - start, 0), length) * worth for start, length, worth in found))


def test_quotes_that_overlap_or_nest_are_one_answer_and_explain_their_passage():
    quotes = [TEXT[100:200], TEXT[120:160], TEXT[170:260], TEXT[240:300], TEXT[900:1000]]
    answers = known_answers(quotes, [TEXT[:500]], [])
    assert sorted(answer.size for answer in answers) == [100, 200]
    assert share(answers, [TEXT[:200]]) == 0.25


def test_an_answer_may_be_split_or_cut_and_repeated_text_only_takes_room():
    answers = known_answers([TEXT[450:550]], [], [])
    assert share(answers, [TEXT[:500]]) == 0.5
    assert share(answers, [TEXT[500:1000], TEXT[:500]]) == 1
    assert share(answers, [TEXT[400:1400]], amount=75) == 0.25
    twice = [TEXT[:500], TEXT[:500], TEXT[400:900]]
    assert [share(answers, twice, amount) for amount in (1100, 1125, 1150)] == [0.5, 0.75, 1]


def test_without_evidence_an_answer_is_where_the_labels_leave_room_for_it():
    large, small, apart = TEXT[:1000], TEXT[600:800], TEXT[100:300]
    nested = known_answers([], [large, small], [])
    assert (share(nested, [small], 200), share(nested, [large], 600), share(nested, [large], 800)) == (
        1,
        0,
        1,
    )
    assert len(known_answers([], [large, small, apart], [])) == 2
    (shared,) = known_answers([], [TEXT[:500], TEXT[400:900]], [])
    assert shared.size == 100
    narrowed = known_answers([], [large], [TEXT[:600]])
    assert (share(narrowed, [TEXT[:600]]), share(narrowed, [large], 800)) == (0, 0.5)
    assert share(known_answers([], [small], [large]), [small]) == 1


def test_a_short_quote_does_not_count_in_a_passage_that_is_judged_irrelevant():
    answers = known_answers(["1984"], [], [])
    assert [share(answers, ["Room 1984 is shut."], irrelevant=flag) for flag in (False, True)] == [1, 0]


def test_files_have_no_texts_to_find_answers_in():
    with pytest.raises(InputError, match="Import the runs into a project"):
        evaluate({"q": {"a": 1}}, {"q": {"a": 1.0}}, "Answers@100")


@pytest.mark.parametrize(
    ("order", "first", "marks"), [("pool", "large", False), ("first-hit", "small", True)]
)
def test_large_chunks_win_on_mrr_and_lose_for_the_same_amount_of_text(workspace, order, first, marks):
    project = workspace.create_project("chunks", order=order)
    cuts = {"small": {"size": 1, "place": 2, "depth": 4}, "large": {"size": 12, "place": 0, "depth": 3}}
    for name in sorted(cuts, key=lambda name: name != first):
        chunked.add(project, name, **cuts[name])
        if name != first:
            assert project.compare().results[0].verdict == "undecided"
        chunked.judge(project, marks)
    comparison = project.compare(baseline="large")
    answers, mrr = comparison.results
    # Sentences have 45 characters. In the large chunks, three answers come early enough, and most of a fourth.
    assert (answers.measure, answers.verdict, answers.score) == ("Answers@180", "better", 1)
    assert answers.baseline_score == pytest.approx((3 + 42 / 45) / 12)
    assert "small is better than large on known answers found within 180 characters" in answers.sentence
    assert (mrr.verdict, mrr.may_be_worse, comparison.regressions()) == ("lower", False, [])
    assert "Add the measure Answers" in project.compare("RR@10").regressions()[0]
    assert "large is worse" in project.compare(baseline="small").regressions()[0]
    result = comparison.to_dict()
    assert "chunked differently" in result["withheld"]["small"]["nDCG@10"]
    assert ("known only as a relevant passage" in " ".join(result["notes"])) != marks
    curve = comparison.curve.set_index(["run", "characters"])["share"]
    assert [curve["small", amount] for amount in (90, 135, 180)] == [0, 1, 1]
    assert (
        "most of its lists end before"
        in project.compare("Answers@900", baseline="large").withheld["small"]["Answers@900"]
    )
    assert project.evaluate("Answers").shortfalls([("Answers", 0.5)]) == [
        "Answers@180 of large is 0.3278, under 0.5."
    ]


def test_imported_quotes_give_figures_before_anybody_judges(project):
    for name, cut in {"small": {"size": 1, "place": 2}, "large": {"size": 12, "place": 11}}.items():
        rows = [row | {"quote": chunked.ANSWERS[row["question"]]} for row in chunked.log(**cut)]
        project.import_data(runs={name: rows}, corpus=name)
    result = project.compare().results[0]
    assert (result.baseline_score, result.score, result.queries, result.verdict) == (1, 0, 12, "undecided")


@pytest.mark.slow
def test_the_interval_allows_for_more_answers_in_large_chunks_that_have_no_marks(workspace):
    lowest = {}
    for marks in (False, True):
        project = workspace.create_project(f"marks {marks}", carry=False)
        for name, size in {"large": 12, "small": 1}.items():
            chunked.add(project, name, size, depth=12 // size)
        chunked.judge(project, marks)
        (result,) = project.compare("Answers@440").results
        lowest[marks] = result.interval[0]
    assert lowest[False] < lowest[True] - 0.05


def test_runs_with_no_text_no_label_or_no_result_are_withheld_or_undecided(project):
    chunked.add(project, "small", 1, depth=3)
    rows = chunked.log(6, depth=3)
    project.import_data(runs={"large": [*rows[1:], rows[0] | {"contexts": []}]}, corpus="large", depth=0)
    assert {result.verdict for result in project.compare().results} == {"undecided"}
    chunked.judge(project)
    query_id = project.queries()["query_id"].iloc[0]
    project.import_data(runs={"ids": {query_id: {"unknown": 1.0}}}, corpus="large")
    comparison = project.compare()
    assert "lacks the texts" in comparison.withheld["ids"][comparison.measures[0].name]
    assert comparison.results[0].verdict == "undecided"
    project.remove_run("ids")
    project.queue_unjudged("Answers")
    chunked.judge(project)
    assert project.compare().results[0].range is None
