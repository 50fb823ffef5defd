"""From an empty database to scores, on the sample data: create, import, judge, agreement, export, evaluate."""

import krippendorff
import pytrec_eval
from playwright.sync_api import expect

from annotation import paths
from tests.browser.harness import choose, go, on_screen, settle, wait_until_saved

SAMPLE = paths.SAMPLE_DATA


def test_two_judges_labels_become_alpha_qrels_and_scores(workspace, server, visit, tmp_path):
    lead = visit(server.link())
    lead.get_by_label("Name", exact=True).fill("help centre")
    lead.get_by_role("button", name="Create project").click()
    expect(lead.get_by_text("Created help centre")).to_be_visible()
    expect(lead.get_by_role("heading", name="Data")).to_be_visible()
    project = workspace.project()
    project.configure(judges_per_pair=2)
    lines, run = (SAMPLE / "runs" / "bm25.txt").read_text().splitlines(keepends=True), tmp_path / "top.txt"
    run.write_text("".join(line for line in lines if int(line.split()[3]) <= 4))
    project.import_data(queries=SAMPLE / "queries.csv", passages=SAMPLE / "passages.csv", runs=[run])

    with (SAMPLE / "model-labels.txt").open() as file:
        known = pytrec_eval.parse_qrel(file)
    given = {"ann": {}, "bo": {}}
    go(lead, "Team")
    for name, labels in given.items():
        lead.get_by_label("Invite someone").fill(name)
        lead.get_by_role("button", name="Make a link").click()
        expect(lead.get_by_text(f"Send this link to {name}")).to_be_visible()
        settle(lead)
        desk = visit(lead.locator("code").text_content())
        for number in range(48):
            query, doc = on_screen(desk)
            labels[query, doc] = (known[query][doc] + (name == "bo" and number % 5 == 0)) % 4
            desk.keyboard.press(str(labels[query, doc]))
        wait_until_saved(desk)

    assert given["ann"].keys() == given["bo"].keys()
    table = [[labels[pair] for pair in given["ann"]] for labels in given.values()]
    alpha = krippendorff.alpha(table, level_of_measurement="ordinal")
    go(lead, "Agreement")
    expect(lead.get_by_test_id("stMetric").filter(has_text="Krippendorff")).to_contain_text(f"{alpha:.2f}")

    go(lead, "Export")
    with lead.expect_download() as download:
        lead.get_by_role("link", name="Download").click()
    with download.value.path().open() as qrels, run.open() as ranking:
        oracle = pytrec_eval.RelevanceEvaluator(pytrec_eval.parse_qrel(qrels), {"ndcg_cut.10"})
        scores = [query["ndcg_cut_10"] for query in oracle.evaluate(pytrec_eval.parse_run(ranking)).values()]
    go(lead, "Evaluate")
    choose(lead, "Measure", "nDCG@10")
    expect(lead.get_by_role("region", name="Runs")).to_contain_text(f"{sum(scores) / len(scores):.2f} (")
