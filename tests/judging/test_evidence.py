"""The words that answer a query travel with their label."""

from dataclasses import replace

import polars as pl
import pytest

from annotation import SentJudgment
from annotation.errors import InputError
from annotation.judging.evidence import MAX_CHARACTERS, MAX_QUOTES, Quote, genuine, located
from annotation.qrels.labels import ProjectLabels
from tests.helpers import fetch, sit, store_of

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
        ([3], "must be a text"),
        (3.5, "must be a text"),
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


def test_a_desk_keeps_its_label_and_only_the_evidence_that_is_true(project):
    ann = sit(project, "ann")
    fetch(ann)
    false = [(3, REFUNDS.text), (-2, " a"), (10**30, "a"), (0, "\ud83d"), (1, " "), (0, "")]
    claimed = (*map(Quote._make, false), CAFE, Quote(30, "café"))
    first = SentJudgment("q", "a", label=3, evidence=claimed)
    reply = fetch(ann, first, SentJudgment("q", "b", "skip", evidence=(REFUNDS,)))
    assert (reply.refused, counting(project)) == ({}, [CAFE])
    assert [pair["evidence"] for pair in reply.pairs] == [(REFUNDS,)], "a skipped pair comes back as it was"

    other_tab = SentJudgment("q", "a", label=3, seen="", evidence=(REFUNDS,))
    assert "with 1 quote" in fetch(ann, other_tab).refused[0].message
    assert not fetch(ann, replace(other_tab, seen=first.uid)).refused
    assert [pair["judgment"]["evidence"] for pair in ann.history()] == [(REFUNDS,)]
    assert project.trace("q", "a").evidence.tolist() == [[CAFE.text], [REFUNDS.text]]

    project.record("bo", "q", "a", 0)
    lead = sit(project, "lead", "review")
    (disputed,) = fetch(lead).pairs
    assert [answer["evidence"] for answer in disputed["answers"]] == [(REFUNDS,), ()]
    fetch(lead, SentJudgment("q", "a", "review", 2, evidence=claimed))
    assert project.decisions().evidence.tolist() == [[CAFE.text]]


def test_evidence_outlasts_being_kept_aside_an_undone_import_and_the_archive(workspace, project, tmp_path):
    ann = sit(project, "ann")
    fetch(ann)
    project.configure(archived=True, ask_evidence=True)
    fetch(ann, SentJudgment("q", "a", label=3, evidence=(CAFE,)))
    assert (project.kept_aside().evidence.tolist(), counting(project)) == ([[CAFE.text]], [])
    project.configure(archived=False)
    assert counting(project) == [CAFE]

    project.import_data(labels=[{"query_id": "q", "doc_id": "a", "judge": "ann", "label": 2}])
    project.take_snapshot("with the file's label")
    assert counting(project) == []
    project.undo_import(2)
    assert counting(project) == [CAFE]

    project.export(tmp_path / "all.zip", "archive")
    copy = workspace.import_archive(tmp_path / "all.zip", "copy")
    assert (counting(copy), copy.settings.ask_evidence) == ([CAFE], True)


@pytest.mark.sqlite
def test_raw_judgments_hold_the_quotes_and_can_be_imported_again(project, tmp_path):
    project.record("ann", "q", "a", 3, evidence=[REFUNDS.text, CAFE.text])
    project.record("ann", "q", "b", 0, evidence="five")
    project.record("bo", "q", "b", 0)
    readers = {
        "csv": lambda path: pl.read_csv(path).with_columns(
            pl.col("evidence").str.json_decode(pl.List(pl.String))
        ),
        "jsonl": pl.read_ndjson,
        "parquet": pl.read_parquet,
    }
    for suffix, read in readers.items():
        project.export(path := tmp_path / f"labels.{suffix}", "judgments")
        assert read(path)["evidence"].to_list() == [[REFUNDS.text, CAFE.text], ["five"], None]
        assert project.import_data(labels=path).labels == 0
    with store_of(project).read() as tx:
        assert ProjectLabels.of(tx).contents.quotes.is_empty(), "a label's evidence is no golden set's quote"
    assert counting(project) == [REFUNDS, CAFE]
