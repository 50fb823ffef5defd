"""Real files from other tools import with the counts that their notes state."""

import pytest

from annotation import InputError

ESCI = {0: 0, 1: 1, 10: 2, 100: 3}
SAMPLES = [
    (
        {"queries": "dl19/topics.tsv", "passages": "dl19/passages.tsv", "runs": "dl19/runs"},
        {"queries": 43, "passages": 9139, "runs": 37, "pairs": 2495, "waiting_for_text": 1},
    ),
    (
        {"labels": "dl19/qrels.txt", "model_labels": "dl19/model-labels/umbrela-gpt4o.txt"},
        {"judgments": 9260, "model_labels": 9260, "judges": 1},
    ),
    ({"labels": "dl19-rejudged/main.csv"}, {"judgments": 9004, "judges": 8}),
    ({"queries": "robust03/topics.tsv", "runs": "robust03/runs"}, {"queries": 100, "runs": 17}),
    (
        {"labels": "chorus/ratings.csv"},
        {"pairs": 3188, "judgments": 3 * 3188, "judges": 3, "waiting_for_text": 0},
    ),
    ({"pairs": "acord"}, {"judgments": 61988, "waiting_for_text": 0}),
    ({"queries": "formats/trec-topics/topics.adhoc.51-100.txt"}, {"queries": 50}),
    (
        {
            "queries": "formats/trec-web/topics.web.201-250.txt",
            "labels": "formats/trec-web/qrels.web.201-210.txt",
            "label_map": {-2: 0},
        },
        {"queries": 50, "judgments": 3036},
    ),
    (
        {"queries": "formats/msmarco/queries.dev.small.tsv", "runs": "formats/msmarco/run.dev.small.tsv"},
        {"queries": 50, "pairs": 500},
    ),
    (
        {"pairs": "formats/quepid/book.json"},
        {
            "queries": 25,
            "pairs": 448,
            "judgments": 454,
            "cannot_judge": 4,
            "judges": 13,
            "waiting_for_text": 0,
        },
    ),
    ({"labels": "formats/quepid/book_wide.csv"}, {"pairs": 1358, "judgments": 1920, "judges": 13}),
    ({"labels": "formats/quepid/case_basic.csv"}, {"queries": 2, "judgments": 207}),
    ({"pairs": "formats/opensearch-srw/ImportJudgments.json"}, {"pairs": 40}),
    (
        {
            "queries": "formats/opensearch-srw/esci_us_queryset.json",
            "labels": "formats/opensearch-srw/esci_us_judgments.json",
            "label_map": ESCI,
        },
        {"queries": 150, "judgments": 1669},
    ),
    ({"labels": "formats/elasticsearch-rank-eval/rank_eval.json"}, {"queries": 5}),
    ({"labels": "formats/ranklib/title_judgments.txt"}, {"queries": 40, "judgments": 1390}),
    ({"labels": "formats/ranx/qrels.json", "runs": "formats/ranx/run.json"}, {"queries": 2, "pairs": 5}),
    (
        {
            "queries": "formats/wands/query.csv",
            "passages": "formats/wands/product.csv",
            "labels": "formats/wands/label.csv",
            "label_map": {"Exact": 4, "Partial": 2, "Irrelevant": 0},
        },
        {"queries": 480, "judgments": 38, "passages": 4},
    ),
    ({"runs": "formats/ragas/rag_eval_2.csv"}, {"queries": 10, "pairs": 40, "passages": 17, "runs": 1}),
    ({"labels": "formats/ragas/rag_eval_2.csv"}, {"queries": 10, "judgments": 16}),
    ({"pairs": "formats/llamaindex/val_dataset.json"}, {"queries": 40, "passages": 20, "judgments": 40}),
]


@pytest.mark.parametrize(("sources", "counts"), SAMPLES, ids=[next(iter(s.values())) for s, _ in SAMPLES])
def test_a_sample_imports_with_its_stated_counts(shared_data, workspace, sources, counts):
    project = workspace.create_project("sample", scale="likert")
    project.import_data(
        **{key: shared_data / it if isinstance(it, str) else it for key, it in sources.items()}
    )
    status = project.status()
    assert {name: getattr(status, name) for name in counts} == counts


def test_model_labels_that_contradict_themselves_are_refused(shared_data, project):
    with pytest.raises(InputError, match=r"line 9262: .* two grades"):
        project.import_data(model_labels=shared_data / "dl19/model-labels/umbrela-llama3.2-conflicting.txt")
