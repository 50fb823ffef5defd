import pandas as pd

from tests.helpers import fill
from tests.pages.screen import pick, shown


def link(page):
    return [button.proto.url for button in page.get("link_button")]


def test_a_project_with_no_labels_says_so(render, project):
    assert "Nobody has labelled a pair yet" in shown(render("export", project))


def test_a_format_that_cannot_be_written_gives_the_reason_and_no_download(render, project):
    page = pick(render("export", project), "Format", "runs")
    assert "no runs" in shown(page)
    assert link(page) == []


def test_the_download_follows_the_choice_of_model_or_snapshot(render, project):
    project.record("ann", *fill(project)[0], 3)
    project.import_data(
        model_labels=pd.DataFrame({"query_id": ["q0"], "doc_id": "q0-d1", "label": 1}), judge="m"
    )
    project.take_snapshot("a&b")
    page = pick(render("export", project), "Unjudged pairs", "m")
    assert link(page)[0].endswith("format=trec&fill_from=m")
    assert link(pick(page, "Labels", "a&b"))[0].endswith("format=trec&snapshot=a%26b")


def test_the_page_gives_the_alpha_to_publish_with_the_qrels(render, project):
    for grade, pair in enumerate(fill(project, 1, 3)):
        for judge in ("ann", "bo"):
            project.record(judge, *pair, grade)
    assert "alpha (ordinal) is 1.00 on 3 shared pairs" in shown(render("export"))


def test_the_address_names_the_format_and_only_what_changes_the_use_is_in_sight(render, project):
    project.record("ann", *fill(project)[0], 3)
    page = render("export", project)
    page.query_params["format"] = "ranx"
    assert link(page.run())[0].endswith("format=ranx")
    folded = "".join(node.proto.body for fold in page.expander for node in fold.get("html"))
    assert "9 pooled pairs with no label" in shown(page) and "9 pooled pairs" not in folded
    assert "relevant from grade 2" in folded
