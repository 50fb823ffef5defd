"""The manual's `sh` and `python` blocks run as written, a page at a time, in a folder with the sample data."""

import inspect
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import typer

from annotation import Project, Workspace, paths
from annotation.cli import app

ROOT = paths.APP.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
READ_FIRST = ("README.md", "first-study.md")
"""The other pages' examples start too many processes for CI, and are left to `make test-slow`."""


def read(page):
    return page.read_text(encoding="utf-8")


def blocks(page):
    return re.findall(r"^```(sh|python)\n(.*?)^```", read(page), re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize(
    "page",
    [
        pytest.param(page, marks=[pytest.mark.slow] * (page.name not in READ_FIRST))
        for page in PAGES
        if blocks(page)
    ],
    ids=lambda page: page.name,
)
def test_the_examples_run(page, tmp_path):
    shutil.copytree(paths.SAMPLE_DATA, tmp_path / "sample_data")
    environment = {name: value for name, value in os.environ.items() if not name.startswith("ANNOTATION_")}
    environment["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for language, code in blocks(page):
        command = ["sh", "-ec", code] if language == "sh" else [sys.executable, "-c", code]
        result = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert result.returncode == 0, f"{code}\n{result.stderr}"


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
