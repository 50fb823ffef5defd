"""The formats of other tools, in small."""

import json
import shutil

import pytest

from annotation import InputError
from tests.formats.inputs import cells, labels, objects, ranking, read, texts, workbook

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


def test_ranklib_gives_back_the_ids_that_an_export_escaped():
    assert labels(read(labels="# qid:1: tv*1\n\n3 qid:1 # A_x0020_1 tv\n")) == [("1", "A 1", "file", 3)]


@pytest.mark.parametrize(
    ("file", "queries"),
    [
        ("3.0 qid:7 # a c# books\n0.0 qid:7 # b c# books\n", {"7": "c# books"}),
        ('3    qid:7 #    a; "c# books"\n0    qid:7 #    b; "c# books"\n', {"7": "c# books"}),
        ("3 qid:7 # a First Blood\n0 qid:7 # b Rocky\n", {}),
        ("3 qid:7 1:0.5 #docid = a inc = 1\n0 qid:7 1:0.5 #docid = b inc = 1\n", {}),
    ],
)
def test_ranklib_without_a_head_has_the_query_that_ends_all_its_lines(file, queries):
    bundle = read(labels=file)
    assert (texts(bundle.queries), [row[1] for row in labels(bundle)]) == (queries, ["a", "b"])


def test_microblog_topics_get_the_numbers_that_their_qrels_have():
    topics = "<top>\n<num> Number: MB001 </num>\n<title> staff cuts </title>\n</top>"
    assert texts(read(queries=topics).queries) == {"1": "staff cuts"}
    assert cells(read(queries=topics, columns={"query_id": "num"}).queries, "query_id") == [("MB001",)]


@pytest.mark.parametrize("scores", [("22.5", "19.1"), ("22", "19")])
def test_colberts_four_columns_are_a_run(scores):
    assert ranking(read(run="1\t0\t1\t{}\n1\t8\t2\t{}\n".format(*scores))) == {"1": ["0", "8"]}


def test_colberts_ranking_is_no_qrels_and_qrels_by_subtopic_are_no_ranking():
    with pytest.raises(InputError, match="ColBERT"):
        read(labels="1\t7\t1\t22.5\n1\t8\t2\t19.1\n")
    with pytest.raises(InputError, match="as qrels do"):
        read(run="1 1 184 2\n1 2 29 0\n")


def reply(*documents):
    hits = [{"_id": f"d{number}", "_source": each} for number, each in enumerate(documents, 1)]
    return json.dumps({"took": 3, "timed_out": False, "hits": {"total": {"value": 1}, "hits": hits}})


def test_opensearchs_reply_is_read_as_what_it_found():
    lists = [
        {
            "name": name,
            "judgmentRatings": [{"query": "tv#A set", "ratings": [{"docId": "1", "rating": grade}]}],
        }
        for name, grade in (("ann", "2.000"), ("bo", "3.000"))
    ]
    assert labels(read(labels=reply(*lists))) == [("tv", "1", "ann", 2), ("tv", "1", "bo", 3)]
    assert texts(read(passages=reply({"text": "A set"})).passages) == {"d1": "A set"}
    for kind in ("queries", "run"):
        with pytest.raises(InputError, match="does not say what the query was"):
            read(**{kind: reply({"text": "A set"})})


@pytest.mark.parametrize(
    ("stored", "query", "answer"),
    [
        ("red shoes#High heels", "red shoes", "High heels"),
        ('red shoes#{"referenceAnswer":"High heels"}', "red shoes", "High heels"),
        ("c# books#On C#", "c# books", "On C#"),
        ("vitamin c#An acid", "vitamin c", "An acid"),
        ("#2 pencil for c#.net", "#2 pencil for c#.net", None),
    ],
)
def test_opensearchs_reference_answer_is_no_part_of_the_query(stored, query, answer):
    bundle = read(queries=reply({"querySetQueries": [{"queryText": stored}]}))
    assert cells(bundle.queries, "text", "description") == [(query, answer)]


@pytest.mark.parametrize(
    "lines",
    [
        "q1,b,1,22.5\nq1,a,2,19.1\n",
        "q1;b;0;22,5\nq1;a;1;19,1\n",
        "q1,b,1\nq1,a,2\n",
        "q1,Q0,a,1,19.1,bm25\nq1,Q0,b,2,22.5,bm25\n",
    ],
)
def test_a_ranking_with_no_header_may_be_saved_with_commas(lines):
    bundle = read(run=lines)
    assert (ranking(bundle), list(bundle.runs)) == ({"q1": ["b", "a"]}, ["file"])


def test_qrels_may_be_saved_with_commas_but_are_no_run():
    assert labels(read(labels="q1,0,1,2\nq1,0,2,0\n")) == [("q1", "1", "file", 2), ("q1", "2", "file", 0)]
    with pytest.raises(InputError, match='no header was found, and the first row is "q1", "0", "1", "2"'):
        read(run="q1,0,1,2\nq1,0,2,0\n")


def test_a_ranking_with_no_header_may_be_saved_as_a_workbook():
    assert ranking(read(run=workbook(Sheet=[["q1", "b", 1, 22.5], ["q1", "a", 2, 19.1]]))) == {
        "q1": ["b", "a"]
    }
