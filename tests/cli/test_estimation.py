import json

import pytest
from typer.testing import CliRunner

from annotation.cli import app
from tests.studies import Study


@pytest.fixture
def run(db):
    return lambda *words: (
        CliRunner().invoke(app, ["--db", db, "estimate", *words], catch_exceptions=False).stdout
    )


def test_the_command_gives_the_apis_figures_as_text_and_as_json(project, run):
    study = Study(project)
    assert "too few labels" in run()
    assert "Full pool" not in run()
    study.judge(45)
    found, printed = project.estimate("nDCG@5"), json.loads(run("-m", "nDCG@5", "--json"))
    best = found.scores.iloc[0]
    assert printed["scores"][0] == pytest.approx(best.to_dict())
    assert (printed["judged"], printed["settled"], len(printed["differences"])) == (45, found.settled, 3)
    assert f"{best['estimate']:.2f} {best['low']:.2f} to {best['high']:.2f}" in " ".join(
        run("-m", "nDCG@5").split()
    )


def test_a_models_labels_are_named_and_can_be_left_out(project, run):
    project.import_data(model_labels=Study(project).table())
    assert "with hints from" in run()
    assert "with hints from" not in run("--no-model")
