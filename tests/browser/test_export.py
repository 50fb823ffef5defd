import httpx
from playwright.sync_api import expect

from tests.browser.harness import go, settle
from tests.helpers import fill


def download(page):
    with page.expect_download() as started:
        page.get_by_role("link", name="Download").click()
    return started.value


def test_a_lead_downloads_qrels_and_moves_the_project_and_nobody_else_can(project, server, visit, tmp_path):
    project.configure(name="étude <1>")
    project.record("ann", *fill(project)[0], 3)
    page = visit(server.link())
    go(page, "Export")
    expect(page.get_by_text("1 labelled pair for 1 query.")).to_be_visible()
    qrels = download(page)
    assert qrels.suggested_filename == "étude_1_-qrels.txt"
    assert qrels.path().read_text() == "q0 0 q0-d0 3\n"

    assert httpx.get(qrels.url, trust_env=False).status_code == 401
    assert visit(project.invite("ann", url=server.url)).request.get(qrels.url).status == 403
    assert page.request.get(qrels.url.replace("trec", "other")).status == 400

    page.get_by_role("combobox", name="Format").fill("archive")
    page.keyboard.press("Enter")
    expect(page.get_by_text("The archive has 10 pairs")).to_be_visible()
    download(page).save_as(tmp_path / "study.zip")
    go(page, "New project")
    page.locator("input[type=file]").set_input_files(tmp_path / "study.zip")
    page.get_by_label("Name of the new project").fill("copy")
    settle(page)
    page.get_by_role("button", name="Open as a new project").click()
    expect(page.get_by_text('Imported the project "copy"')).to_be_visible()
