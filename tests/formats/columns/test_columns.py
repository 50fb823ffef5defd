import pytest

from annotation import InputError
from annotation.formats.preview import guess_kind
from tests.formats.inputs import cells, labels, objects, ranking, read, texts, upload

WIDE = "query,docid,name,rater1,rater2,final_rating\ntv,7,A television,3,2,3\ntv,8,A cable,0,,0\n"


def judges(bundle):
    return sorted(set(bundle.labels["judge"].to_list()))


def test_other_columns_become_fields_or_tags_unless_they_would_give_the_answer_away():
    bundle = read(
        pairs="query,passage,area,brand,bm25Score,position,label,gpt4,Ann,x\n"
        "a,one,shop,Acme,12.5,1,good,2,3,0.91\na,two,shop,Bolt,11.5,2,bad,1,0,0.5\n"
        "b,six,help,Acme,10.5,1,good,2,1,0.25\n"
    )
    assert objects(bundle.queries, "tags") == [{"area": "shop"}, {"area": "help"}]
    assert objects(bundle.pairs, "fields") == [{"brand": "Acme"}, {"brand": "Bolt"}, {"brand": "Acme"}]
    assert list(objects(bundle.pairs, "hidden")[0]) == ["bm25Score", "position", "label", "gpt4", "Ann", "x"]
    assert not len(bundle.labels)


def test_a_summary_column_is_no_judge_until_the_user_says_so():
    bundle = read(labels=WIDE)
    assert labels(bundle) == [("tv", "7", "rater1", 3), ("tv", "7", "rater2", 2), ("tv", "8", "rater1", 0)]
    assert texts(bundle.passages) == {"7": "A television", "8": "A cable"}
    assert any('is "final_rating" a judge?' in note for note in bundle.notes)
    assert judges(read(labels=WIDE, columns={"rater": "Final_Rating"})) == [
        "final_rating",
        "rater1",
        "rater2",
    ]
    assert cells(read(gold=WIDE).gold, "label") == [(3,), (0,)]


def test_it_asks_whether_people_are_judges_and_does_not_offer_a_model():
    file = "qid,pid,Ann,Bo Li,gpt4,rank\n1,7,2,Related,3,1\n1,8,0,0,0,2\n"
    with pytest.raises(InputError, match='is each of "Ann", "Bo Li" a judge') as doubt:
        read(labels=file)
    assert judges(read(labels=file, **doubt.value.advice[0].arguments)) == ["Ann", "Bo Li"]


def test_a_slip_in_a_judges_column_is_reported_and_does_not_hide_the_judge():
    rows = "".join(f"1,{doc},1,{'22' if doc == 3 else 2}\n" for doc in range(5))
    with pytest.raises(InputError, match='line 5: label "22"'):
        read(labels="qid,pid,rater1,rater2\n" + rows)


@pytest.mark.parametrize(
    ("kind", "file", "question", "answer"),
    [
        ("labels", "qid,pid,x\n1,7,1\n1,8,2\n1,9,3\n", 'does "x" hold the labels', {"label": "x"}),
        ("labels", "qid,pid,grade,rating\n1,7,1,2\n", 'which of "grade", "rating"', {"label": "grade"}),
        ("labels", "qid,pid,rank\n1,7,1\n", "holds the label", {"label": "rank"}),
        ("run", "qid,pid,distance\n1,7,0.3\n", 'is "distance" a score', {"rank": "distance"}),
        (
            "pairs",
            "Frage;Antwort\nwer da?;Ich hier.\nund da?;Keiner.\n",
            "holds the query",
            {"query": "Frage", "passage": "Antwort"},
        ),
        ("pairs", "who is there\tit is me\n", "holds the query", {"query": 1, "passage": 2}),
    ],
)
def test_a_doubt_is_a_question_and_columns_answer_it(kind, file, question, answer):
    with pytest.raises(InputError, match=question) as doubt:
        read(**{kind: file})
    assert "--" not in doubt.value.message
    assert next(iter(answer)) in [
        role for advice in doubt.value.advice for role in advice.arguments.get("columns", ())
    ]
    bundle = read(**{kind: file}, columns=answer)
    rows = bundle.runs["file"] if kind == "run" else getattr(bundle, kind)
    assert len(rows) == file.count("\n") - ("\t" not in file)


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"passage": "nmae"}, 'named "nmae"'),
        ({"pasage": "name"}, "not a role"),
        ({"title": ["name", 2]}, "only one"),
    ],
)
def test_a_mistaken_mapping_is_refused(columns, message):
    with pytest.raises(InputError, match=message):
        read(labels=WIDE, columns=columns)


def test_an_id_column_is_found_under_another_name_but_row_numbers_are_no_ids():
    assert texts(read(passages="faq_id,answer\nf1,Yes.\n").passages) == {"f1": "Yes."}
    assert "1" not in texts(read(pairs="id,query,passage\n1,a,b\n2,a,c\n").passages)


def test_a_title_beside_labels_does_not_displace_the_full_text():
    bundle = read(passages="id,title,text\n7,TV,A large one.\n", labels="qid,doc_id,title,label\n1,7,TV,2\n")
    assert texts(bundle.passages) == {"7": "A large one."}


def test_a_table_may_hold_several_runs():
    bundle = read(run='system;qid;pid;score\nold;1;7;"0,5"\nnew;1;7;2\n')
    assert {name: cells(run, "score") for name, run in bundle.runs.items()} == {
        "old": [(0.5,)],
        "new": [(2,)],
    }


def test_a_run_follows_its_scores_before_its_ranks_before_its_rows():
    assert ranking(read(run="qid,pid,rank,score\n1,a,2,0.1\n1,b,1,0.9\n")) == {"1": ["b", "a"]}
    assert ranking(read(run="qid,pid,rank\n1,a,10\n1,b,9\n")) == {"1": ["b", "a"]}
    assert ranking(read(run="qid,pid\n1,a\n1,b\n")) == {"1": ["a", "b"]}


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("1,a,2\n1,b,1\n1,a,0", 'line 4: passage "a" is listed twice for query "1": here and on line 2'),
        ("1,a,2\n1,b,high", 'line 3: "high" in the column "score" is not a number'),
        ("1,a,NaN", "line 2: .* is not a number"),
        ('1,a,"1,234"\n1,b,999', "line 2: a comma .* thousands or decimals"),
    ],
)
def test_a_faulty_run_is_refused(rows, message):
    with pytest.raises(InputError, match=message):
        read(run=f"qid,pid,score\n{rows}\n")


@pytest.mark.parametrize(
    ("name", "file", "kind"),
    [
        ("a.txt", "1 Q0 7 1 2.5 x\n", "run"),
        ("a.txt", "1 0 7 2\n", "labels"),
        ("gpt.txt", "1 0 7 2\n", "model_labels"),
        ("a.csv", WIDE, "labels"),
        ("queries.csv", "query,passage,score\nwhy so,because,0.4\n", "pairs"),
        ("a.csv", "id,query,description\nq1,why,The reason\n", "queries"),
        ("a.csv", "id,query\nq1,why\n", "queries"),
        ("a.tsv", "1\twhy so\n", "queries"),
        ("a.tsv", f"1\t{'because ' * 40}\n", "passages"),
        ("a.jsonl", '{"question": "why", "contexts": ["because"]}', "run"),
    ],
)
def test_the_kind_of_an_upload_is_guessed(name, file, kind):
    assert guess_kind(upload(file, name)) == kind
