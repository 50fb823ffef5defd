import csv
import io
from datetime import UTC, datetime, timedelta

import pandas as pd
import pytest


def test_the_csv_holds_current_labels_and_no_formula(study, exported):
    study.record("ann", "q1", "d0", 2)
    text, notes = exported(study, "judgments")
    rows = list(csv.DictReader(io.StringIO(text)))
    assert text.startswith("query_id,doc_id,judge,label,")
    assert [
        (row["doc_id"], row["label"]) for row in rows if row["query_id"] == "q1" and row["judge"] == "ann"
    ] == [
        ("d0", "2"),
        ("d1", "0"),
        ("d2", "0"),
        ("d3", "1"),
    ]
    assert [row["note"] for row in rows if row["note"]] == ["'=cmd|' /C calc'!A0"]
    assert abs(datetime.now(UTC) - datetime.fromisoformat(rows[0]["labelled_at"])) < timedelta(hours=1)
    assert "1 judgment of “can't judge”" in notes


@pytest.mark.parametrize(
    ("name", "read"),
    [("out.parquet", pd.read_parquet), ("out.jsonl.gz", lambda path: pd.read_json(path, lines=True))],
)
def test_the_name_of_the_file_picks_parquet_or_json_lines(study, tmp_path, name, read):
    study.export(tmp_path / name, "judgments")
    assert read(tmp_path / name).iloc[:, :4].to_dict("list") == study.judgments().to_dict("list")


def test_labels_that_alpha_leaves_out_are_counted(study, exported):
    study.leave_out("cy")
    assert "not counted in this app's alpha: 1 label " in exported(study, "judgments")[1]


def test_importing_its_own_judgments_changes_nothing_in_a_project(study, tmp_path):
    study.export(tmp_path / "labels.csv", "judgments")
    before = study.next_pairs("new", 20)
    assert study.import_data(labels=tmp_path / "labels.csv").labels == 0
    assert study.next_pairs("new", 20) == before
