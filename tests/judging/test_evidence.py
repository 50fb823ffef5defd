"""The words that answer a query travel with their label."""

import pytest

from annotation.errors import InputError
from annotation.judging.evidence import MAX_CHARACTERS, MAX_QUOTES, Quote, genuine, located
from annotation.qrels.labels import ProjectLabels
from tests.helpers import store_of

TEXT = "🙂 Refunds take\n five days. Le café ferme. 退款需要\n五天。"
REFUNDS, CAFE = Quote(2, "Refunds take\n five days."), Quote(27, "Le café ferme.")


@pytest.fixture
def project(project):
    project.import_data(
        pairs=[{"query_id": "q", "query": "refund", "doc_id": d, "passage": f"{TEXT} {d}"} for d in "ab"]
    )
    return project


def evidence_of(project):
    with store_of(project).read() as tx:
        return ProjectLabels.of(tx).evidence.sort("marked_by", "start")


def counting(project):
    return sorted(evidence_of(project).select("start", "quote").rows())


@pytest.mark.parametrize(
    ("quotes", "found"),
    [
        (" Refunds take five\tdays. ", [REFUNDS]),
        (["Le cafe\u0301 ferme.", "Refunds take five", "five days.", "take", ""], [REFUNDS, CAFE]),
        (("需要五天",), [(44, "需要\n五天")]),
        ([], []),
    ],
)
def test_a_quote_is_found_whatever_its_white_space_and_stored_as_the_passage_has_it(quotes, found):
    assert list(located(quotes, TEXT)) == found


def test_evidence_that_cannot_be_used_is_an_error_and_stores_nothing(project):
    for evidence, complaint in [
        (["five days", "Refunds take six days"], '"Refunds take six days" is not in the passage'),
        ([3], "as text"),
        (3.5, "as text"),
        (["five"] * (MAX_QUOTES + 1), "up to 50 quotes"),
    ]:
        with pytest.raises(InputError, match=complaint):
            project.record("ann", "q", "a", 3, evidence=evidence)
        with pytest.raises(InputError, match=complaint):
            project.decide("q", "a", 3, evidence=evidence)
    assert project.trace().empty
    long = "x" * (MAX_CHARACTERS + 1)
    with pytest.raises(InputError, match="20,000 characters"):
        located(long, long)
    assert genuine((Quote(0, long), Quote(len(long), "y")), long + "y") == ((len(long), "y"),)


def test_the_evidence_that_counts_follows_corrections_decisions_and_the_threshold(project):
    assert counting(project) == []
    project.record("ann", "q", "a", 3, evidence=[CAFE.text, REFUNDS.text])
    project.record("bo", "q", "b", 1, evidence="five")
    first = evidence_of(project)["marked_by"].unique()
    assert (counting(project), len(first)) == ([REFUNDS, CAFE], 1)

    project.record("ann", "q", "a", 3, evidence=REFUNDS.text)
    assert counting(project) == [REFUNDS]
    assert evidence_of(project)["marked_by"][0] != first[0]
    for label, evidence, counts in [(2, None, [REFUNDS]), (2, CAFE.text, [CAFE]), (0, CAFE.text, [])]:
        project.decide("q", "a", label, evidence=evidence)
        assert counting(project) == counts
    assert project.decision("q", "a").evidence == (CAFE,)

    project.undo_decision("q", "a")
    project.configure(relevant_from=1)
    assert counting(project) == [REFUNDS, (16, "five")]
    project.leave_out("bo")
    project.undo("ann", "q", "a")
    assert counting(project) == []
