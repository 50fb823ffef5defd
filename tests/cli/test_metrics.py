import csv
import json

import pytest
from typer.testing import CliRunner

from annotation.cli import app
from tests.cli.terminal import modules_loaded_by, refusal


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    """Ten queries. `good` has the answer first, and `bad` second."""
    monkeypatch.chdir(tmp_path)
    for name, lines in {
        "qrels": "{0} 0 hit 2\n{0} 0 near 1\n{0} 0 miss 0\n",
        "good.run": "{0} Q0 hit 1 2 x\n{0} Q0 miss 2 1 x\n",
        "bad.run": "{0} Q0 miss 1 3 x\n{0} Q0 near 2 2 x\n{0} Q0 hit 3 1 x\n",
    }.items():
        (tmp_path / name).write_text("".join(lines.format(f"q{n}") for n in range(10)))


def run(line):
    return CliRunner().invoke(app, line.split(), catch_exceptions=False)


def test_json_is_keyed_by_the_measures_as_typed():
    result = json.loads(
        run("eval qrels good.run bad.run -m mrr@10 -m RR(rel=1)@2 --relevant-from 2 --json").stdout
    )
    assert (result["queries"], result["relevant_from"]) == (10, 2)
    assert {entry["name"]: entry["scores"] for entry in result["runs"]} == {
        "good": {"mrr@10": 1, "RR(rel=1)@2": 1},
        "bad": {"mrr@10": pytest.approx(1 / 3), "RR(rel=1)@2": 0.5},
    }


def test_the_default_report_shows_no_mean_alone():
    text = run("eval qrels bad.run").stdout
    for words in (
        "10 queries; relevant from grade 1",
        "0.50 (0.2",
        "At rank 1",
        "Missed in",
        "Improve the ranking first",
    ):
        assert words in text


def test_other_programs_get_nothing_but_the_table():
    rows = list(csv.DictReader(run("eval qrels bad.run -m AP --per-query --format csv").stdout.splitlines()))
    assert [float(row["AP"]) for row in rows] == pytest.approx([7 / 12] * 10)
    assert run("eval qrels bad.run -m P@2 --format trec").stdout.split()[-3:] == ["P_2", "all", "0.5000"]
    assert run("compare qrels bad.run good.run --format latex").stdout.endswith("\\end{tabular}\n")
    assert (
        "| good | MRR@10 | better | 0.50 | 1.00 |"
        in run("compare qrels bad.run good.run --format markdown").stdout
    )


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("eval qrels bad.run --fail-under 0.5", 0),
        ("eval qrels good.run bad.run --fail-under 0.51", 1),
        ("eval qrels good.run -m RR --fail-under R(rel=1)@10=0.6", 1),
        ("compare qrels bad.run good.run -m R@10 --fail-on-regression", 1),
        ("compare qrels bad.run good.run -m RR --fail-on-regression", 0),
        ("compare qrels bad.run good.run -m RR --baseline good --fail-on-regression", 1),
        ("compare qrels good.run bad.run -m RR", 0),
        ("compare qrels good.run good.run --fail-on-regression", 0),
    ],
)
def test_the_exit_code_can_fail_a_build(line, code):
    result = run(f"{line} --json")
    assert (result.exit_code, "Failed" in result.stderr, json.loads(result.stdout)["queries"]) == (
        code,
        code,
        10,
    )


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("eval good.run qrels", "swapped"),
        ("eval qrels", "qrels and then the runs"),
        ("eval qrels good.run --fail-under nan", "not a minimum score"),
        ("eval qrels good.run --relevant-from 0", "1 or more"),
    ],
)
def test_a_wrong_call_is_refused_with_its_cause(line, cause):
    assert cause in refusal(run(line))


@pytest.mark.parametrize("command", ["eval", "compare"])
def test_scoring_files_loads_neither_the_database_nor_pandas(command):
    loaded = modules_loaded_by(command, "qrels", "good.run", "bad.run")
    assert "polars" in loaded
    assert not loaded & {"streamlit", "sqlalchemy", "pandas"}
    assert command == "compare" or "scipy" not in loaded


def test_a_file_of_queries_gives_weights_and_segments(tmp_path):
    rows = "".join(f"q{n},about {n},{n + 1},{'head' if n > 2 else 'tail'}\n" for n in range(10))
    (tmp_path / "queries.csv").write_text("query_id,query,frequency,band\n" + rows)
    line = "qrels good.run bad.run -m RR@10 --queries queries.csv --by band"
    text = run(f"compare {line}").stdout
    for words in ("10 queries, weighted (7.9 effective queries)", 'worse in "head"', "(--no-weighted)"):
        assert words in text
    found = json.loads(run(f"eval {line} --json").stdout)
    assert (found["weighted"], found["by"], found["segments"][1]["score"]) == (True, "band", 0.5)
    table = list(csv.DictReader(run(f"eval {line} --no-weighted --format csv").stdout.splitlines()))
    assert [(row["value"], row["effective_queries"]) for row in table[::2]] == [("head", "7"), ("tail", "3")]
    assert "No query has the tag" in refusal(run("eval qrels good.run --by band"))
