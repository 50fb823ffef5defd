"""The assistant: how often its verdict is right, what a job costs the judges, and how long the report takes.

    python -m benchmarks.assistant [--only verdicts|job|report] [--trials 400] [--pairs 100000]

Judges, models and the endpoint are simulated.
"""

import argparse
import multiprocessing
import tempfile
import time
from collections import Counter
from pathlib import Path

import numpy as np
import pyarrow as pa

from annotation import Workspace
from annotation.assistant.comparison import compare
from annotation.assistant.findings import verdict
from annotation.assistant.limits import Limits
from benchmarks.agreement import ids, write_project
from benchmarks.agreement_simulation import World
from tests.endpoint import Endpoint, graded
from tests.helpers import fill

MODELS = {"as good as a person": 0.0, "a fifth of its labels random": 0.2, "all its labels random": 1.0}
LOADS = {
    "4 at once, replies in 0.5 s": (4, 0.5),
    "32 at once, 0.5 s": (32, 0.5),
    "64 at once, no delay": (64, 0),
}


def study(random, queries, spoilt):
    """Two people, and a third simulated judge as the model."""
    everyone = World(judges=3, per_pair=3, habit=0).labels(random, queries)
    model = everyone.grade[everyone.judge == 2].astype(float)
    model = np.where(random.random(len(model)) < spoilt, random.permutation(model), model)
    return compare(
        everyone.where(everyone.judge < 2), everyone.grade[everyone.judge == 0].astype(float), model
    )


def verdicts(options, folder):
    print(
        "| Model | Queries | True difference | Interval holds it | Yes | Unsure | No |\n" + "|---" * 7 + "|"
    )
    random = np.random.default_rng(0)
    for title, spoilt in MODELS.items():
        truth = study(random, 100_000, spoilt).same_pairs.difference.value
        for queries in (10, 50):
            found = [study(random, queries, spoilt) for _ in range(options.trials)]
            intervals = [each.same_pairs.difference.interval for each in found]
            answers = Counter(verdict(each).answer for each in found)
            counts = [sum(low <= truth <= high for low, high in intervals)]
            counts += [answers[answer] for answer in ("yes", "unsure", "no")]
            shares = " | ".join(f"{count / options.trials:.1%}" for count in counts)
            print(f"| {title} | {queries} | {truth:+z.2f} | {shares} |", flush=True)


def serve(delay, address):
    with Endpoint() as endpoint:
        endpoint.answer = lambda request: time.sleep(delay) or graded(2)
        address.put(endpoint.url)
        endpoint.gate.wait()


def judge(project, name):
    """The milliseconds to save a label and get the next pair, at the median and the 95th percentile."""
    spent, (pair,) = [], project.next_pairs(name, 1)
    for _ in range(200):
        began = time.perf_counter()
        project.record(name, pair.query_id, pair.doc_id, 1)
        (pair,) = project.next_pairs(name, 1)
        spent.append(1000 * (time.perf_counter() - began))
        time.sleep(0.03)
    return " / ".join(f"{each:.0f}" for each in np.percentile(spent, [50, 95]))


def job(options, folder):
    """The judge and the job share one process, as they do in the server."""
    print("| Job | Pairs a second | A judge's label, ms (p50 / p95) |\n|---|---|---|")
    project, spawn = Workspace(folder / "job.db").create_project("job"), multiprocessing.get_context("spawn")
    fill(project, options.pairs // 50, 50)
    print(f"| none | | {judge(project, 'alone')} |", flush=True)
    for title, (concurrency, delay) in LOADS.items():
        address = spawn.Queue()
        server = spawn.Process(target=serve, args=(delay, address), daemon=True)
        server.start()
        project.start_assist(project.plan_assist(title, address.get()), Limits(concurrency))
        waits = judge(project, title)
        project.stop_assist()
        while (ended := project.assist_job()).active:
            time.sleep(0.1)
        server.kill()
        assert (ended.state, ended.failed) == ("stopped", 0), ended
        print(f"| {title} | {ended.labelled / ended.seconds:,.0f} | {waits} |", flush=True)


def report(options, folder):
    print(f"| {options.pairs:,} pairs, three judges each, 20 runs | Time | CPU |\n|---|---|---|")
    write_project(World(judges=20, per_pair=3, pairs_per_query=50), options.pairs // 50, folder / "report.db")
    project, pair = Workspace(folder / "report.db").project(), np.arange(options.pairs)
    project.import_data(model_labels=pa.table(ids(pair // 50, pair) | {"label": pair % 4}), judge="model")
    steps = {
        "The report on people's agreement": project.agreement,
        "Then the report on the model": project.model_report,
        "The report again, after one more label": lambda: (
            project.record("ann", "0", "0", 1) or project.model_report()
        ),
    }
    for title, step in steps.items():
        began, cpu = time.perf_counter(), time.process_time()
        step()
        print(
            f"| {title} | {time.perf_counter() - began:.2f} s | {time.process_time() - cpu:.2f} s |",
            flush=True,
        )


def main():
    parts = {part.__name__: part for part in (verdicts, job, report)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--trials", type=int, default=400)
    parser.add_argument("--pairs", type=int, default=100_000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for name in [options.only] if options.only else parts:
            parts[name](options, Path(folder))
            print()


if __name__ == "__main__":
    main()
