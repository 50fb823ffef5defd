"""Editing and retiring where there are several corpora, and labels are carried."""

from tests.helpers import judge_all

ANSWER = "A refund is paid to the card within five working days of the return."
OTHER = "Our shops open at nine in the morning on every day but Sunday."


def week(project, name, text):
    passages = [{"doc_id": "c1", "passage": text}, {"doc_id": "c2", "passage": "never changes"}]
    project.import_data(passages=passages, runs={name: {"q": {"c1": 2, "c2": 1}}}, corpus=name)


def chunks(project, name, *texts, question="when is a refund paid"):
    return project.import_data(runs={name: [{"question": question, "contexts": list(texts)}]}, corpus=name)


def test_an_id_is_retired_in_each_of_its_texts_and_listed_by_corpus(project):
    project.add_query("a question", query_id="q")
    week(project, "w1", "the first text")
    judge_all(project, "ann")
    week(project, "w2", "the second text")
    assert project.retire_passage("c1").texts == 2
    week(project, "w3", "the third text")
    assert not project.next_pairs("ann")
    listed = {name: project.browse_passages("text", corpus=name) for name in ("w1", "w2", None)}
    assert [rows[["doc_id", "text", "retired"]].values.tolist() for rows in listed.values()] == [
        [["c1", f"the {which} text", True]] for which in ("first", "second", "third")
    ]
    assert project.browse_passages("@").empty
    assert project.retire_passage("c1", undo=True).texts == 3
    assert {pair.passage for pair in project.next_pairs("ann")} == {"the second text", "the third text"}


def test_nothing_is_carried_from_or_to_what_is_retired_or_reworded(project):
    def carried():
        return len(project.trace().query("kind == 'carried'"))

    chunks(project, "small", ANSWER, OTHER)
    judge_all(project, "ann", lambda pair: 3 if pair.passage == ANSWER else 0)
    chunks(project, "large", f"{ANSWER} {OTHER}")
    (query_id,) = project.queries().query_id
    source, target = (project.browse_passages("refund", corpus=name).doc_id[0] for name in ("small", "large"))
    assert carried() == 1
    for doc_id, corpus in [(source, "small"), (target, "large")]:
        project.retire_passage(doc_id, corpus=corpus)
        assert (carried(), len(project.next_pairs("ann"))) == (0, doc_id == source)
        assert len(project.compare().to_dict())
        project.retire_passage(doc_id, corpus=corpus, undo=True)
        assert carried() == 1
    project.edit_query(query_id, text="When is a refund paid?", labels_hold=True)
    assert carried() == 1
    project.edit_query(query_id, text="when do you open", labels_hold=False)
    assert (carried(), len(project.next_pairs("ann"))) == (0, 3)


def test_imported_quotes_stay_with_their_wording(project):
    golden = [{"question": "when is a refund paid", "evidence": ANSWER}]
    chunks(project, "large", f"{ANSWER} {OTHER}")
    number = project.import_data(labels=golden).number
    (query_id,) = project.queries().query_id
    assert len(project.qrels()) == 1
    project.retire_query(query_id)
    assert project.qrels().empty and project.import_data(labels=golden).number is None
    project.retire_query(query_id, undo=True)
    project.edit_query(query_id, text="when do you open", labels_hold=False)
    assert project.import_data(labels=golden).number is None and project.qrels().empty
    project.undo_import(number)
    project.edit_query(query_id, text="when is a refund paid", labels_hold=False)
    assert project.qrels().empty
