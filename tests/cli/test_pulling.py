import json
import sys

from tests.cli.terminal import refusal


def test_a_retriever_is_saved_after_its_trial_and_then_pulled(run, project, tmp_path, monkeypatch):
    (code := tmp_path / "code").mkdir()
    monkeypatch.chdir(code)
    monkeypatch.setattr(sys, "path", [*sys.path])
    (code / "our_shop.py").write_text(
        "def search(query):\n    return [{'id': 1, 'text': query, 'cost': 2}]\n"
    )
    project.import_data(queries=[{"text": "lamp"}, {"text": "desk"}])
    assert "cannot be loaded" in refusal(run("retriever", "site", "kind=python", "function=our_shop:find"))
    assert 'no retriever "site"' in refusal(run("pull", "site"))
    assert "Setting 2" in refusal(run("retriever", "site", "headers.Authorization=Bearer", "slipped"))

    shown = run("retriever", "site", "kind=python", "function=our_shop:search", "--query", "red sofa").stdout
    assert all(part in shown for part in ('1 result for "red sofa"', '"cost"', "Saved site in"))
    assert 'folder = "code"' in (tmp_path / "retrievers.toml").read_text()
    assert "different texts" in refusal(run("pull", "site"))
    project.retire_query("desk")
    assert "Would add" in run("pull", "site", "--dry-run").stdout
    pulled = json.loads(run("pull", "weekly", "--retriever", "site", "--date", "2026-03-02", "--json").stdout)
    assert pulled.items() >= {"run": "weekly-2026-03-02", "asked": 1, "pairs": 1, "number": 2}.items()
    assert "weekly-2026-03-02  2026-03-02 00:00" in run("series").stdout
    assert json.loads(run("series", "--json").stdout)["runs"][0]["date"] == "2026-03-02T00:00:00Z"
    run("retriever", "site", "--remove")
    assert run("retrievers").stdout.split() == ["name", "kind", "bm25", "bm25"]
