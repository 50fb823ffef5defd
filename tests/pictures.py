"""Takes the manual's pictures anew: `make pictures`, or `python -m tests.pictures [PAGE.md...]`.

It runs each page's examples, and takes each picture where the page shows it. So a picture shows what a reader sees
at that step. The README's pictures are of the demo. To add a picture, link it on a page and add it to `SCENES`.
"""

import io
import re
import sys
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from annotation import Workspace
from annotation.demo import ensure_demo
from tests import manual
from tests.browser.harness import PAIR, Server, choose, go, launch, settle, sign_in

PICTURE = re.compile(r"!\[.*?\]\(([\w/]*/([\w-]+)\.png)\)")
WIDTH, SIDEBAR = 1200, 300


def view(page, title):
    page.get_by_test_id("stButtonGroup").get_by_text(title, exact=True).first.click()
    settle(page)


def app_page(title, *views):
    def show(page, folder):
        go(page, title)
        for each in views:
            view(page, each)

    return show


def desk(*keys):
    def show(page, folder):
        go(page, "Judge")
        page.wait_for_selector(PAIR)
        for key in keys:
            page.keyboard.press(key)

    return show


def chunkers(page, folder):
    app_page("Evaluate", "Compare runs")(page, folder)
    choose(page, "Run", "medium")


def report(page, folder):
    page.goto((folder / "week.html").as_uri())


SCENES = {
    "overview": (app_page("Overview"), 670),
    "judge": (desk(), 670),
    "rag-judge": (desk("e"), 720),
    "rag-compare": (chunkers, 900),
    "shop-judge": (desk("l"), 720),
    "shop-overview": (app_page("Overview"), 740),
    "shop-report": (report, 880),
    "research-agreement": (app_page("Agreement"), 720),
    "research-review": (app_page("Review"), 640),
    "research-paper": (app_page("Evaluate", "For a paper"), 740),
}
"""For each picture: how to get there, and its height."""
SIDE_BY_SIDE = ("overview", "judge")
"""The README shows these small, so they leave out the sidebar."""


def take(browser, folder, name, path):
    show, height = SCENES[name]
    # On a copy, since an open desk reserves pairs that the page's next example may need.
    with tempfile.TemporaryDirectory() as aside:
        with Workspace(folder / "annotation.db") as workspace:
            workspace.backup(copy := Path(aside) / "annotation.db")
        with Server(copy) as server, browser.new_page(viewport={"width": WIDTH, "height": height}) as page:
            page.set_default_timeout(90_000)
            show(sign_in(page, server.link()), folder)
            page.mouse.move(0, 0)
            page.wait_for_timeout(2000)  # Charts are drawn after the page.
            picture = Image.open(io.BytesIO(page.screenshot(animations="disabled")))
    if name in SIDE_BY_SIDE:
        picture = picture.crop((SIDEBAR, 0, WIDTH, height))
    picture.convert("RGB").quantize(128, Image.Quantize.MAXCOVERAGE, kmeans=1).save(path, optimize=True)
    print(f"{path.relative_to(manual.ROOT)}: {path.stat().st_size // 1000} kB")


def illustrate(browser, page, folder):
    manual.prepare(folder)
    text, start = manual.read(page), 0
    if page.name == "README.md":
        with Workspace(folder / "annotation.db") as workspace:
            ensure_demo(workspace)
    for picture in PICTURE.finditer(text):
        for example in manual.examples(text[start : picture.start()]):
            if (done := example.run(folder)).returncode:
                sys.exit(f"{page.name}:\n{example.code}{done.stdout}")
        take(browser, folder, picture[2], page.parent / picture[1])
        start = picture.end()


def main(names):
    with sync_playwright() as playwright, launch(playwright) as browser:
        for page in manual.PAGES:
            if not names or page.name in names:
                with tempfile.TemporaryDirectory() as folder:
                    illustrate(browser, page, Path(folder))


if __name__ == "__main__":
    main(sys.argv[1:])
