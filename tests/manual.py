"""Reads the manual's examples, and runs them as a reader would.

An example is an `sh` or `python` block. An `output` block directly after it shows what it prints, on standard
output and standard error together. There, `...` marks text that is left out, and any white space is alike.
"""

import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from annotation import paths

ROOT = paths.APP.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
_LINES = r"((?:(?!```).*\n)*)"
_EXAMPLE = re.compile(rf"^```(sh|python)\n{_LINES}```\n(?:\n```output\n{_LINES}```)?", re.MULTILINE)


class Example(NamedTuple):
    line: int
    language: str
    code: str
    output: str | None

    def run(self, folder):
        command = ["sh", "-ec"] if self.language == "sh" else [sys.executable, "-c"]
        return run([*command, self.code], folder)

    def shows(self, printed):
        """Whether the page is right about what was printed."""
        options = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
        return self.output is None or doctest.OutputChecker().check_output(self.output, printed, options)


def read(page):
    return page.read_text(encoding="utf-8")


def examples(text):
    return [
        Example(text.count("\n", 0, found.start()) + 1, *found.groups()) for found in _EXAMPLE.finditer(text)
    ]


def prepare(folder):
    """Makes it the folder in which a reader starts."""
    shutil.copytree(paths.SAMPLE_DATA, folder / "sample_data")


def run(command, folder):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("ANNOTATION_")}
    environment |= {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "PYTHONUNBUFFERED": "1",  # So that the two streams keep their order.
        "COLUMNS": "200",
    }
    return subprocess.run(
        command,
        cwd=folder,
        env=environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )
