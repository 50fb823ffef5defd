"""A model's failures count against it."""

import io

import pytest

from annotation import File, Limits
from tests.endpoint import completion, graded
from tests.helpers import fill

REFUSAL = completion(None, refusal="I cannot help with that.")


def grade(doc_id):
    return [0, 1, 0, 1, 0, 1, 0, 2, 3, 3][int(doc_id[-1])]


@pytest.fixture
def ask(project, endpoint):
    """Has a model label what it lacks. It agrees with the judge wherever it does not fail."""
    pairs = fill(project, 12, 10)
    project.import_data(
        labels=[{"query_id": q, "doc_id": d, "judge": "ann", "label": grade(d)} for q, d in pairs]
    )

    def run(fails_on, failure=REFUSAL):
        def answer(request):
            doc_id = request.pair["passage"].split()[-1]
            return failure if fails_on(doc_id) else graded(grade(doc_id))

        endpoint.answer = answer
        project.assist(project.plan_assist("m", endpoint.url), Limits(concurrency=1))
        return project.model_report()

    return run


def test_a_model_that_failed_on_every_relevant_pair_gets_no_yes_until_it_answers_them(ask):
    report = ask(lambda doc_id: grade(doc_id) >= 2)
    assert report.comparison.alpha.value == pytest.approx(1)
    assert report.verdict.answer != "yes"
    assert "36 of 120 pairs, including 36 of the 36 relevant ones" in report.verdict.sentence
    assert report.to_dict()["failures"] == {
        "pairs": 36,
        "asked": 120,
        "kinds": {"refused": 36},
        "relevant": 36,
        "relevant_asked": 36,
        "irrelevant": 0,
        "irrelevant_asked": 84,
    }
    assert "(refused: 36)" in report.findings[0] and "never gives" not in " ".join(report.findings)
    again = ask(lambda doc_id: False)
    assert (again.verdict.answer, again.failures.pairs) == ("yes", 0)


def test_a_stray_failure_is_told_and_leaves_the_yes(ask):
    report = ask(lambda doc_id: doc_id == "q3-d1")
    assert report.verdict.answer == "yes" and "no grade for 1 of the 120 pairs" in report.findings[0]


def test_failures_that_come_without_any_new_label_change_the_report(project, ask):
    assert ask(lambda doc_id: False).verdict.answer == "yes"
    fill(project, 2, 10, first=12)
    assert project.model_report().verdict.answer == "yes"
    version = project.version()
    report = ask(lambda doc_id: True)
    assert project.version() != version
    assert report.verdict.answer == "unsure" and "20 unjudged" in report.findings[0]
    assert ask(lambda doc_id: True, completion("Well…", "length")).failures.kinds == {"cut off": 20}


def test_an_archives_copy_has_the_same_report(workspace, project, ask):
    report, archive = ask(lambda doc_id: grade(doc_id) >= 2), io.BytesIO()
    project.export(archive, "archive")
    assert workspace.import_archive(File("study.zip", archive.getvalue()), "copy").model_report() == report
