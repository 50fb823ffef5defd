"""The manual is true: its examples run and print what it shows, and its links lead somewhere."""

import inspect
import re

import pytest
import typer

from annotation import Project, Workspace
from annotation.cli import app
from tests.manual import PAGES, ROOT, examples, prepare, read
from tests.pictures import PICTURE, SCENES

WITH_EXAMPLES = [page for page in PAGES if examples(read(page))]
QUICK = ("README.md",)
"""The other pages' examples start too many processes for CI, and are left to `make test-slow`."""


@pytest.mark.parametrize(
    "page",
    [pytest.param(page, marks=[pytest.mark.slow] * (page.name not in QUICK)) for page in WITH_EXAMPLES],
    ids=lambda page: page.name,
)
def test_the_examples_print_what_the_page_shows(page, tmp_path):
    prepare(tmp_path)
    faults = []
    for example in examples(read(page)):
        done = example.run(tmp_path)
        place = f"{page.name}, line {example.line}:\n{example.code}"
        if done.returncode:
            faults.append(f"{place}--- exits with {done.returncode}:\n{done.stdout}")
            break
        if not example.shows(done.stdout):
            faults.append(f"{place}--- the page shows:\n{example.output}--- but it prints:\n{done.stdout}")
    if faults:
        pytest.fail("\n".join(faults), pytrace=False)


def test_every_page_with_examples_shows_some_output():
    assert [
        page.name for page in WITH_EXAMPLES if not any(each.output for each in examples(read(page)))
    ] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_no_output_block_escapes_the_check(page):
    checked = [example for example in examples(read(page)) if (example.output or "").strip(". \n")]
    assert read(page).count("```output") == len(checked)


@pytest.mark.parametrize(
    ("shown", "is_right"),
    [
        ("run  MRR\nbm25 0.61\ndense 0.72", True),
        ("...\nbm25 0.61\n...", True),
        ("run ...\ndense 0.72", True),
        ("...\nbm25 0.62\n...", False),
        ("...\nbm25 0.6\n...", False),
        ("bm25 0.61", False),
        ("...\ndense 0.72\nbm25 0.61", False),
    ],
)
def test_an_output_block_may_leave_text_out_but_not_change_it(shown, is_right):
    (example,) = examples(f"```sh\nannotation eval\n```\n\n```output\n{shown}\n```\n")
    assert example.shows("run     MRR\nbm25   0.61\ndense  0.72\n") == is_right


def test_the_reference_names_every_command_and_method():
    reference = read(ROOT / "docs" / "reference.md")
    commands = typer.main.get_command(app).commands
    methods = [
        name for kind in (Workspace, Project) for name, _ in inspect.getmembers(kind) if name[0] != "_"
    ]
    assert [name for name in [*commands, *methods] if not re.search(rf"`{name}[`( ]", reference)] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_pages_and_headings_that_exist(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([\w./-]*)(?:#([\w-]+))?\)", read(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", read(target).lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]


def test_make_pictures_takes_every_picture():
    shown = {name for page in PAGES for _, name in PICTURE.findall(read(page))}
    assert shown == set(SCENES) == {path.stem for path in ROOT.glob("docs/**/*.png")}
