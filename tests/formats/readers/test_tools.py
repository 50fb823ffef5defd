"""The formats of other tools, in small."""

import json
import shutil

import pytest

from annotation import InputError
from tests.formats.inputs import cells, labels, objects, ranking, read, texts

SGML = """<top>
<num> Number: 051
<title> Topic: R&D at AT&T
<desc> Description:
Who pays for
the research?
<narr> Narrative: Sums < $5 count.
</top>
<top><num>52</num><title>Tides</title></top>"""
XML = """<?xml version="1.0"?><!DOCTYPE t [<!ENTITY secret SYSTEM "secret.txt">]>
<t><!-- <topic number="0"> --><topic number="201" type="faceted"><query>fish &amp; chips &secret;</query>
<description><![CDATA[Is <b> bold?]]></description><subtopic number="1">Other</subtopic></topic></t>"""


def test_sgml_topics_lose_their_lead_ins_and_leading_zeros():
    assert cells(read(queries=SGML).queries, "query_id", "text", "description", "line") == [
        ("51", "R&D at AT&T", "Who pays for the research?\n\nSums < $5 count.", 1),
        ("52", "Tides", None, 9),
    ]


def test_xml_topics_expand_no_entity_that_the_file_declares():
    assert cells(read(queries=XML).queries, "query_id", "text", "description", "tags") == [
        ("201", "fish & chips &secret;", "Is <b> bold?", '{"type": "faceted"}')
    ]


def test_trec_files_give_back_the_spaces_that_an_export_escaped():
    bundle = read(labels="Audit_x0020_Rights 0 d1 2\n", run="Audit_x0020_Rights Q0 d1 1 0.5 x\n")
    assert labels(bundle) == [("Audit Rights", "d1", "file", 2)]
    assert ranking(bundle) == {"Audit Rights": ["d1"]}


def test_ms_marco_has_ranks_in_place_of_scores_and_text_in_its_candidates():
    bundle = read(run="1\t8\t2\n1\t7\t1\n", pairs="1\t7\twhy so\tfirst one\n1\t8\twhy so\tsecond one\n")
    assert ranking(bundle) == {"why so": ["first one", "second one"]}


def test_nested_json_is_a_run_or_labels_even_if_its_queries_are_named_like_columns():
    nested = json.dumps({"search": {"d1": 1, "d2": 3}, "title": {"d3": 2}})
    assert ranking(read(run=nested)) == {"search": ["d2", "d1"], "title": ["d3"]}
    assert [row[3] for row in labels(read(labels=nested))] == [1, 3, 2]


@pytest.mark.parametrize("zipped", [False, True])
def test_a_beir_data_set_brings_queries_passages_and_labels(tmp_path, zipped):
    (folder := tmp_path / "set" / "qrels").mkdir(parents=True)
    (folder / "test.tsv").write_text('query-id\tcorpus-id\tscore\n"""as is"" clause"\td1\t2\n')
    (folder.parent / "queries.jsonl").write_text(json.dumps({"_id": '"as is" clause', "text": "as is"}))
    (folder.parent / "corpus.jsonl").write_text(
        json.dumps({"_id": "d1", "title": "", "text": "No warranty."})
    )
    archive = tmp_path / shutil.make_archive(str(tmp_path / "set"), "zip", tmp_path, "set")
    bundle = read(pairs=archive if zipped else folder.parent)
    assert labels(bundle) == [('"as is" clause', "d1", "test", 2)]
    assert texts(bundle.queries) | texts(bundle.passages) == {'"as is" clause': "as is", "d1": "No warranty."}


def test_a_quepid_book_keeps_unrateable_apart_from_0_and_from_later():
    said = [
        {"rating": 0.0, "user_email": "a@example.com"},
        {"rating": None, "unrateable": True, "user_email": "b@example.com"},
        {"rating": None, "judge_later": True, "user_email": "c@example.com"},
        {"rating": 1.0},
        {"rating": 2.0},
    ]
    pair = {"query_text": "tv", "doc_id": "1", "position": 4, "judgements": said}
    pair["document_fields"] = json.dumps({"title": "A television", "brand": "Acme"})
    bundle = read(pairs=json.dumps({"query_doc_pairs": [pair]}))
    assert dict(cells(bundle.labels, "judge", "label")) == {
        "a@example.com": 0,
        "b@example.com": None,
        "anonymous": 1,
        "anonymous 2": 2,
    }
    assert texts(bundle.passages) == {"1": "A television"}
    assert objects(bundle.pairs, "fields") == [{"brand": "Acme"}]


def test_a_quepid_case_may_have_a_query_with_no_ratings():
    bundle = read(labels="query,docid,rating\nlamp\ntv,7,3\n")
    assert (labels(bundle), list(texts(bundle.queries))) == ([("tv", "7", "file", 3)], ["lamp", "tv"])
    with pytest.raises(InputError, match='line 2: "docid" is empty'):
        read(labels="query,docid,rating\nlamp,,2\ntv,7,3\n")


def test_a_text_that_broke_in_two_is_not_taken_for_such_a_query():
    with pytest.raises(InputError, match='line 3: "passage" is empty'):
        read(pairs="query,passage\nwhy,first half\nsecond half\n")


def test_opensearch_ratings_are_never_cut_to_whole_numbers():
    file = json.dumps({"judgmentRatings": [{"query": "tv", "ratings": [{"docId": "1", "rating": "0.900"}]}]})
    with pytest.raises(InputError, match=r'label "0\.900" is not on'):
        read(labels=file)
    assert labels(read(labels=file, label_map={0.9: 3})) == [("tv", "1", "file", 3)]


def test_a_tools_document_with_a_key_missing_is_refused():
    with pytest.raises(InputError, match="'docId' is missing"):
        read(labels={"judgmentRatings": [{"query": "tv", "ratings": [{"rating": "1"}]}]})


def test_llamaindex_positives_get_the_top_grade():
    data = {"queries": {"q": "why"}, "corpus": {"a": "yes", "b": "no"}, "relevant_docs": {"q": ["a"]}}
    bundle = read(pairs=json.dumps(data))
    assert (labels(bundle), len(bundle.passages)) == ([("q", "a", "file", 3)], 2)


def test_ranklib_has_the_query_in_its_head_and_the_doc_id_in_a_comment():
    bundle = read(labels="# qid:1: war games*1\n\n3\tqid:1\t1:0.5 # 860\twar games\n")
    assert (labels(bundle), texts(bundle.queries)) == ([("1", "860", "file", 3)], {"1": "war games"})
