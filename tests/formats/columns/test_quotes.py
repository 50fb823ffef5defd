import pytest

from annotation import Input, InputError, Kind, Role, Scale, evaluate, preview
from tests.formats.inputs import cells, labels, ranking, read, texts, upload

SPANS = [{"content": "At 7.", "start_index": 4, "end_index": 9}, {"content": "Daily.", "start_index": 20}]


def quotes(bundle):
    queries = texts(bundle.queries)
    return [(queries[query], quote) for query, quote in cells(bundle.evidence, "query_id", "quote")]


@pytest.mark.parametrize("kind", ["labels", "gold", "queries"])
@pytest.mark.parametrize(
    "golden",
    [
        [{"question": "when", "references": SPANS, "corpus_id": "faq"}],
        [{"id": "q1", "question": "when", "answer": "Seven.", "Quotes": ["At 7.", "", "Daily.", "At 7."]}],
        "Question;Excerpt\nwhen;At 7.\n;Daily.\nwhy;\n",
    ],
)
def test_a_golden_set_of_quotes_is_read_alone_and_brings_no_passage(kind, golden):
    bundle = read(**{kind: golden})
    assert quotes(bundle) == [("when", "At 7."), ("when", "Daily.")]
    assert bundle.passages.is_empty() and bundle.pairs.is_empty() and bundle.labels.is_empty()


def test_a_log_keeps_its_run_beside_its_quotes():
    log = [{"question": "when", "contexts": ["We open. At 7."], "evidence": "At 7.", "reference": "We open."}]
    assert ranking(read(run=log)) == {"when": ["We open. At 7."]}
    assert quotes(read(run=log, labels=log)) == [("when", "At 7.")]
    assert quotes(read(run=log, columns={"evidence": "reference"})) == [("when", "We open.")]
    with pytest.raises(InputError, match="quotes and no passages"):
        evaluate(log, log, ["RR@10"])


def test_a_quote_beside_a_label_is_not_taken_for_an_answer():
    bundle = read(labels="qid,pid,label,excerpt\n1,a,0,Parking is free.\n")
    assert labels(bundle) == [("1", "a", "file", 0)] and bundle.evidence.is_empty()


def test_the_preview_shows_the_quotes_and_asks_for_no_grade():
    seen = preview(Input(Kind.LABELS, upload("question,quote\nwhen,At 7.\n")), Scale.parse("graded"), 2)
    assert [column.role for column in seen.tables[0].columns] == [Role.QUERY, Role.EVIDENCE]
    assert not seen.labels and not seen.tables[0].question
