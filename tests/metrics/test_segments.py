import numpy as np
import pandas as pd
import pytest

from annotation import AnnotationError, compare, score_runs
from annotation.metrics.significance import holm


def collection(segments):
    """From each query's tag, and the ranks of its answer in the runs `old` and `new`."""
    ids = [f"q{n}" for n in range(len(segments))]
    qrels = {id_: {"hit": 3, "a": 0, "b": 0} for id_ in ids}
    runs = {
        name: {id_: {"hit": 3.5 - row[side], "a": 2, "b": 1} for id_, row in zip(ids, segments, strict=True)}
        for side, name in enumerate(("old", "new"), 1)
    }
    return qrels, runs, pd.DataFrame({"query_id": ids, "query": ids, "Kind": [row[0] for row in segments]})


SHOP = (
    [("brand", 1, 3)] * 10
    + [("lucky", 2, 1)] * 6
    + [("size", 1, 1)] * 7
    + [("tiny", 3, 1)] * 2
    + [("", 2, 2)]
)


def test_a_segment_has_the_figures_of_its_queries_alone_and_a_corrected_verdict():
    qrels, runs, queries = collection(SHOP)
    queries["weight"] = 10 + np.arange(len(SHOP))
    comparison = compare(qrels, runs, "RR@10", queries=queries, by="kind")
    found = comparison.segments.set_index("value")
    assert found["queries"].to_dict() == {"brand": 10, "size": 7, "lucky": 6, "tiny": 2, "(none)": 1}
    assert found["verdict"].tolist() == ["worse", *["not significant"] * 4]
    assert found.loc["lucky", "p_value"] < 0.05
    assert found["p_holm"].tolist() == [*holm(found["p_value"][:3]), 1, 1]
    assert 'Compared with old on MRR@10, new is worse in "brand"' in comparison.segment_summary("new")

    queries["Kind"], first = ["x"] * 13 + ["y"] * 13, {f"q{n}": qrels[f"q{n}"] for n in range(13)}
    for report, table in ((score_runs, "scores"), (compare, "differences")):
        alone = getattr(report(first, runs, "RR@10", queries=queries), table)
        among = report(qrels, runs, "RR@10", queries=queries, by="Kind").segments.query("value == 'x'")
        figures = ["score", "low", "high", "effective_queries"]
        assert among[figures].to_numpy() == pytest.approx(alone[figures].to_numpy())


def test_rare_values_share_a_segment_and_an_unknown_tag_is_refused():
    qrels, runs, queries = collection([(f"kind {n % 150}", 1, 2) for n in range(160)])
    report = score_runs(qrels, runs, "RR@10", queries=queries)
    sizes = report.by("Kind").segments.query("run == 'old'").set_index("value")["queries"]
    assert (len(sizes), sizes.sum(), sizes["kind 0"], sizes["(other values)"]) == (100, 160, 2, 51)
    assert len(report.by_group("RR@10", report.study.tags["Kind"])) == 2 * 150
    with pytest.raises(AnnotationError, match=r'No query has the tag "colour". The tags are "Kind"'):
        report.by("colour")


@pytest.mark.sqlite
def test_in_a_project_a_segment_waits_only_for_its_own_labels(project):
    qrels, runs, queries = collection(SHOP)
    passages = pd.DataFrame({"doc_id": ["hit", "a", "b"], "text": ["oak", "elm", "ash"]})
    labels = {id_: grades for id_, grades in qrels.items() if id_ not in [f"q{n}" for n in range(10, 16)]}
    queries["query"] = "about " + queries["query"]
    project.import_data(queries=queries, passages=passages, runs=runs, labels=labels)
    found = {row["value"]: row for row in project.compare("RR@10", by="Kind").to_dict()["segments"]}
    assert (found["brand"]["verdict"], found["brand"]["difference"]) == ("worse", pytest.approx(-2 / 3))
    assert (found["lucky"]["difference"], found["lucky"]["queries_to_come"]) == (None, 6)
    scores = project.evaluate("RR@10", runs=["old"], by="Kind").segments.set_index("value")
    assert scores.loc["brand", "score"] == 1
    assert scores.loc["lucky", ["queries", "worst_case", "best_case"]].tolist() == [0, 0, 1]
