"""A pull of 1,000 queries beside a plain loop, and the cost of a nightly pull as a year goes by.

    python -m benchmarks.pulling [--only speed|year] [--queries N] [--nights N] [--keep FILE]

The engine is simulated: ten results a query, each with a text of 60 words. For `speed`, each answer takes 50 ms.
For `year` it takes no time, and each night five texts change and one query in 50 gets a new result. A simulated
judge labels the first night's pool, and from then on what is queued once a week.
"""

import argparse
import random
import statistics
import tempfile
import time
from collections.abc import Callable
from datetime import date, timedelta
from functools import partial
from pathlib import Path

import httpx

from annotation import Project, Workspace
from benchmarks.importing import pairs
from tests.json_server import json_server

RESULTS, ANSWER_SECONDS, CHANGED_TEXTS = 10, 0.05, 5


class Engine:
    def __init__(self, queries: int) -> None:
        self.texts = {doc_id: text for *_, doc_id, text in pairs(2 * RESULTS * queries)}
        self.lists = {
            f"query {n}": [f"d{n * RESULTS + rank}" for rank in range(RESULTS)] for n in range(queries)
        }
        self._chance, self._ids = random.Random(0), list(self.texts)

    def search(self, query: str) -> list[dict[str, str]]:
        return [{"doc_id": doc_id, "text": self.texts[doc_id]} for doc_id in self.lists[query]]

    def slow_search(self, query: str) -> list[dict[str, str]]:
        time.sleep(ANSWER_SECONDS)
        return self.search(query)

    def change(self, night: int) -> None:
        chance, lists = self._chance, list(self.lists.values())
        for found in chance.sample(lists, CHANGED_TEXTS):
            self.texts[chance.choice(found)] += f" Changed in night {night}."
        for found in chance.sample(lists, len(lists) // 50):
            if (new := chance.choice(self._ids)) not in found:
                found[chance.randrange(RESULTS)] = new


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def started(workspace: Workspace, name: str, engine: Engine) -> Project:
    project = workspace.create_project(name)
    project.import_data(queries=[{"text": query} for query in engine.lists])
    return project


def speed(workspace: Workspace, engine: Engine) -> None:
    print("| Retriever | Plain loop | Pull, with saving | Loop ÷ pull |\n|---|---:|---:|---:|")

    def compare(name: str, plain: Callable[[str], object], search: Callable[[str], object] | str) -> None:
        project = started(workspace, name, engine)
        loop = seconds(lambda: [plain(query) for query in engine.lists])
        pull = seconds(lambda: project.pull("site", search))
        assert project.status().pairs == RESULTS * len(engine.lists)
        print(f"| {name} | {loop:.1f} s | {pull:.1f} s | {loop / pull:.1f}× |", flush=True)

    compare("A Python function", engine.slow_search, engine.slow_search)
    with (
        json_server(lambda request: engine.slow_search(request.params["q"][0])) as server,
        httpx.Client(trust_env=False) as client,
    ):
        workspace.define_retriever("site", kind="http", url=server.url + "?q={{query}}")
        compare("An HTTP endpoint", lambda query: client.get(server.url, params={"q": query}).json(), "site")


def year(workspace: Workspace, engine: Engine, nights: int) -> None:
    project, chance, times = started(workspace, "year", engine), random.Random(1), []
    print("| Nights | Pull, median | Its CPU time | Queued after it | Database |\n|---|---:|---:|---:|---:|")
    for night in range(1, nights + 1):
        cpu, day = time.process_time(), date(2026, 1, 1) + timedelta(night - 1)
        times.append(
            (seconds(partial(project.pull, "site", engine.search, date=day)), time.process_time() - cpu)
        )
        if night in (7, 30, 100, nights):
            wall, cpu = map(statistics.median, zip(*times[-5:], strict=True))
            status, size = project.status(), Path(workspace.name).stat().st_size / 1e6
            queued = status.pairs - status.judged_pairs
            print(
                f"| {night - 4} to {night} | {wall:.2f} s | {cpu:.2f} s | {queued:,} | {size:.0f} MB |",
                flush=True,
            )
        if night % 7 == 1:
            while queue := project.next_pairs("simulated", 200):
                for pair in queue:
                    project.record("simulated", pair.query_id, pair.doc_id, chance.randrange(4))
        engine.change(night)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--only", choices=["speed", "year"])
    parser.add_argument("--queries", type=int, default=1_000)
    parser.add_argument("--nights", type=int, default=365)
    parser.add_argument("--keep", metavar="FILE", help="make the database here, and keep it")
    options = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as folder,
        Workspace(options.keep or Path(folder, "pulls.db")) as workspace,
    ):
        if options.only != "year":
            speed(workspace, Engine(options.queries))
        if options.only != "speed":
            year(workspace, Engine(options.queries), options.nights)


if __name__ == "__main__":
    main()
