"""Key to next pair with images and with Markdown, measured as `python -m benchmarks.judging` does.

    python -m benchmarks.judging.displays

The pairs are synthetic. Each product has an address of its own for a JPEG of 800 × 800 pixels, on a local host that
is 100 ms away and forbids the cache. The Markdown has a heading, a list, a table of 8 × 4 cells and code.
"""

import argparse
import tempfile
from contextlib import closing
from pathlib import Path

import numpy as np
from playwright.sync_api import Browser, sync_playwright

from annotation import Workspace
from benchmarks.judging.measure import ROUND_TRIP_MS, WARM_UP, Judge, synthetic_pairs
from benchmarks.judging.ours import DB, Ours
from benchmarks.judging.slow_link import slow_link
from tests.browser import harness
from tests.browser.image_host import image_host

_PAIRS = 1_000


def as_markdown(passage: str) -> str:
    words = passage.split()
    rows = [f"| {' | '.join(words[start : start + 4])} |" for start in range(0, 32, 4)]
    table = "\n".join([rows[0], "|---|---|---|--:|", *rows[1:]])
    items = "\n".join(f"- **{word}** and [{word}](https://example.com/{word})" for word in words[:4])
    code = "\n".join(f"{word} = find({word!r})" for word in words[:5])
    return f"## {' '.join(words[:5])}\n\n{passage}\n\n{items}\n\n{table}\n\n```python\n{code}\n```"


def cases(images: str) -> dict[str, tuple[list[dict[str, str]], dict[str, object]]]:
    """For each, its rows and the project's settings."""
    plain = [
        {"query_id": marker, "query": query, "doc_id": marker, "passage": passage}
        for marker, query, passage in synthetic_pairs(_PAIRS)
    ]

    def products(folder: str) -> list[dict[str, str]]:
        return [row | {"price": "€20", "photo": f"{images}/{folder}/{row['doc_id']}.jpg"} for row in plain]

    return {
        "Plain text": (plain, {}),
        "Products with images": (products("quick"), {"image_fields": "photo"}),
        "Products whose images never come": (products("slow"), {"image_fields": "photo"}),
        "Markdown": ([row | {"passage": as_markdown(row["passage"])} for row in plain], {"markdown": True}),
    }


def measure(
    browser: Browser, rows: list[dict[str, str]], settings: dict[str, object], labels: int
) -> list[str]:
    """The cells of a table's row."""
    with (
        tempfile.TemporaryDirectory() as folder,
        Ours(Path(folder), Path(folder)) as tool,
        browser.new_context() as context,
    ):
        context.set_default_timeout(120_000)
        with Workspace(tool.folder / DB) as workspace:
            workspace.create_project("Benchmark", **settings).import_data(pairs=rows)
        tool.start()
        with closing(context.new_page()) as page:
            tool.sign_in(page)
        with closing(Judge(tool, context, tool.url)) as judge:
            judge.label(WARM_UP)
            judge.with_image = 0
            waits = judge.label(labels)
            judge.check_stored(WARM_UP + labels)
    times = [f"{each:.1f} ms" for each in np.percentile(waits, [50, 95])]
    return [*times, f"{judge.with_image} of {labels}" if "image_fields" in settings else ""]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--labels", type=int, default=40, help="timed in each case")
    labels = parser.parse_args().labels
    print("| Key to next pair | p50 | p95 | Image there in that frame |\n|---|--:|--:|--:|")
    with (
        image_host() as host,
        slow_link(host.server_port, ROUND_TRIP_MS / 1000) as images,
        sync_playwright() as playwright,
        harness.launch(playwright) as browser,
    ):
        for name, (rows, settings) in cases(images).items():
            print(f"| {' | '.join([name, *measure(browser, rows, settings, labels)])} |", flush=True)


if __name__ == "__main__":
    main()
