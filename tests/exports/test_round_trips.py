"""What is exported imports again with the same ids, texts and labels."""

import itertools

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from annotation.errors import InputError
from annotation.formats import bundle
from annotation.importing import plan
from tests.helpers import rows, store_of

PIECES = [*" ,;\"'=+-@#é日\\", "007", "NA", "1e5", "_x0020_", "%20", "a"]
words = st.lists(st.sampled_from(PIECES), min_size=1, max_size=4).map("".join)
names = words.filter(lambda text: text == text.strip())
labelled = st.dictionaries(st.tuples(names, names), st.integers(0, 3), min_size=4, max_size=20)
numbers = itertools.count()
# Each example makes several projects, so shrinking a failure would take minutes.
few = settings(
    max_examples=8, phases=[Phase.generate], suppress_health_check=[HealthCheck.function_scoped_fixture]
)

# The export, its file's name, and whether a query comes back under its id or under its text.
FORMATS = [
    ("trec", "qrels.txt", "id"),
    ("ranx", "qrels.json", "id"),
    ("judgments", "labels.csv", "id"),
    ("judgments", "labels.jsonl", "id"),
    ("judgments", "labels.parquet", "id"),
    ("beir", "beir", "id"),
    ("beir", "beir.zip", "id"),
    ("quepid", "quepid.csv", "text"),
    ("opensearch", "opensearch.json", "text"),
]


def project_with(workspace, labels):
    """Each query's text is its id, and its run ranks the passages by their labels."""
    project = workspace.create_project(f"source {next(numbers)}")
    pairs = [
        {"query_id": q, "doc_id": d, "judge": "=ann", "label": n, "score": n} for (q, d), n in labels.items()
    ]
    contents = bundle.Bundle(
        queries=rows(bundle.QUERIES, ({"query_id": q, "text": q} for q in {q for q, _ in labels})),
        passages=rows(bundle.PASSAGES, ({"doc_id": d, "text": f"{d}\n{d}"} for d in {d for _, d in labels})),
        labels=rows(bundle.LABELS, pairs),
        runs={"run": rows(bundle.RUN, pairs)},
    )
    plan.save(store_of(project), plan.Change(contents))
    return project


@few
@given(labelled)
@pytest.mark.slow
def test_labels_come_back_from_every_format_that_is_also_read(workspace, tmp_path_factory, labels):
    source, folder = project_with(workspace, labels), tmp_path_factory.mktemp("out")
    for format, name, key in FORMATS:
        try:
            source.export(folder / name, format)
        except InputError as error:
            assert "Quepid would refuse" in error.message and any("," in q + d for q, d in labels)
            continue
        copy = workspace.create_project(f"copy {next(numbers)}")
        copy.import_data(labels=folder / name)
        qrels = copy.qrels()
        if key == "text":
            qrels["query_id"] = qrels["query_id"].map(copy.query_texts())
        assert {(q, d): label for q, d, label in qrels.to_numpy()} == labels, name
        if format == "judgments":
            assert copy.judgments().equals(source.judgments()), name


@pytest.mark.parametrize("format", ["runs", "runs-json"])
@few
@given(labelled)
def test_runs_come_back_in_the_same_order(workspace, tmp_path_factory, format, labels):
    source, folder = project_with(workspace, labels), tmp_path_factory.mktemp("runs")
    source.export(folder, format)
    copy = workspace.create_project(f"copy {next(numbers)}")
    copy.import_data(runs=folder)
    for query_id, _ in labels:
        assert list(copy.results("run", query_id)["doc_id"]) == list(
            source.results("run", query_id)["doc_id"]
        )
