"""The measuring, which is the same for every tool."""

import json
import random
import statistics
import tempfile
import time
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from playwright.sync_api import Browser, BrowserContext, ConsoleMessage

from benchmarks import importing
from benchmarks.judging.slow_link import slow_link
from benchmarks.judging.tool import Pair, Tool

PAIRS = 10_000
FAST_LABELS, FAST_MS = 100, 30
ROUND_TRIP_MS = 100
WARM_UP, _PAUSE_MS, _SETTLE_MS, _STARTS = 2, 400, 2000, 3
_PROBE = Path(__file__).with_name("probe.js").read_text()


class Figures(NamedTuple):
    p50_ms: float
    p95_ms: float
    distant_p50_ms: float
    distant_p95_ms: float
    cpu_ms: float
    answer_seconds: float
    first_pair_seconds: float
    idle_mib: float
    lost: int
    misplaced: int
    import_seconds: float


class Judge:
    """A tab on the judging page, with the probe in it."""

    def __init__(self, tool: Tool, context: BrowserContext, url: str) -> None:
        self.tool, self.page, self.chance = tool, context.new_page(), random.Random(0)
        self.pressed: list[tuple[str | None, int]] = []
        """Each grade that reached the page, with the marker that was then on screen."""
        self.with_image = 0
        """How many pairs had an image that was loaded in their first frame."""
        self.page.add_init_script(f"({_PROBE})({json.dumps(tool.query)})")
        self.page.on("console", self._hear)
        with self._next_pair():
            self.page.goto(url + tool.desk, wait_until="commit")

    def label(self, count: int) -> list[float]:
        """The milliseconds from each label's last key to the next pair."""
        waits = []
        for _ in range(count):
            # Up to a frame longer, or every key would fall at the same point between two frames.
            self.page.wait_for_timeout(_PAUSE_MS + self.chance.uniform(0, 1000 / 60))
            with self._next_pair() as shown:
                for key in self.tool.keys(self.chance.randrange(4)):
                    self.page.keyboard.press(key)
            waits.append(_event(shown.value)["ms"])
            self.with_image += _event(shown.value)["hasImage"]
        return waits

    def hurry(self) -> None:
        """Gives labels by the clock, without waiting for pairs."""
        began = time.perf_counter()
        for number in range(FAST_LABELS):
            time.sleep(max(0, began + number * FAST_MS / 1000 - time.perf_counter()))
            for key in self.tool.keys(self.chance.randrange(4)):
                self.page.keyboard.press(key)

    def settle(self) -> None:
        self.page.wait_for_timeout(_SETTLE_MS)

    def check_stored(self, count: int) -> None:
        """Raises unless so many grades were pressed, and the tool has stored each for its pair."""
        self.settle()
        if len(dict(self.pressed).items() & self.tool.stored().items()) != count:
            raise RuntimeError(f"{self.tool.title} did not store the grades that were pressed.")

    def close(self) -> None:
        self.page.close()

    def _next_pair(self) -> Any:
        return self.page.expect_console_message(lambda message: "shown" in _event(message))

    def _hear(self, message: ConsoleMessage) -> None:
        if "pressed" in (event := _event(message)):
            self.pressed.append((event["on"], event["pressed"]))


def measure(kind: type[Tool], browser: Browser, peers: Path, labels: int, imported: int) -> Figures:
    with (
        tempfile.TemporaryDirectory() as folder,
        kind(Path(folder), peers) as tool,
        browser.new_context() as context,
    ):
        context.set_default_timeout(120_000)
        tool.import_pairs(synthetic_pairs(PAIRS))
        tool.start()
        with closing(context.new_page()) as page:
            tool.sign_in(page)
        *near, cpu_ms = _steady(tool, context, tool.url, labels)
        with slow_link(tool.port, ROUND_TRIP_MS / 1000) as url:
            *distant, _ = _steady(tool, context, url, labels)
        starts = map(statistics.median, zip(*(_restart(tool, context) for _ in range(_STARTS)), strict=True))
        lost, misplaced = _fast(tool, context)
    with tempfile.TemporaryDirectory() as folder, kind(Path(folder), peers) as tool:
        return Figures(
            *near, *distant, cpu_ms, *starts, lost, misplaced, tool.import_pairs(synthetic_pairs(imported))
        )


def _steady(tool: Tool, context: BrowserContext, url: str, labels: int) -> tuple[float, float, float]:
    """The wait's p50 and p95 and the server's CPU per label, in milliseconds."""
    with closing(Judge(tool, context, url)) as judge:
        judge.label(WARM_UP)
        cpu_before = tool.cpu_seconds()
        waits = judge.label(labels)
        cpu = tool.cpu_seconds() - cpu_before
        judge.check_stored(WARM_UP + labels)
    return *np.percentile(waits, [50, 95]), 1000 * cpu / labels


def _restart(tool: Tool, context: BrowserContext) -> tuple[float, float, float]:
    """The seconds until the page answers and until it shows a pair, and the server's MiB after that."""
    answer = tool.start({cookie["name"]: cookie["value"] for cookie in context.cookies()})
    began = time.perf_counter()
    with closing(Judge(tool, context, tool.url)) as judge:
        first_pair = answer + time.perf_counter() - began
        judge.settle()
        return answer, first_pair, tool.resident_bytes() / 2**20


def _fast(tool: Tool, context: BrowserContext) -> tuple[int, int]:
    """The labels that left nothing stored, and those stored for a pair that was not on screen at their key."""
    before = tool.stored()
    with closing(Judge(tool, context, tool.url)) as judge:
        judge.settle()
        judge.hurry()
        judge.settle()
    new = tool.stored().items() - before.items()
    return FAST_LABELS - len(new), len(new - set(judge.pressed))


def synthetic_pairs(count: int) -> list[Pair]:
    rows = enumerate(importing.pairs(count))
    return [Pair(f"PAIR-{n:06}", f"PAIR-{n:06} {query}", passage) for n, (_, query, _, passage) in rows]


def _event(message: ConsoleMessage) -> dict[str, Any]:
    name, _, event = message.text.partition(" ")
    return json.loads(event) if name == "probe" else {}
