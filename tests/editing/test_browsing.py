import pytest

from annotation import InputError
from annotation.editing import browsing

TEXTS = {
    "a12": "See a1 for 100% of it",
    "a1": "Die STRASSE ist lang",
    "b": "Die Straße ist kurz",
    "c": "東京の天気",
    "d": "ΟΔΟΣ ﬁve",
    "e": "a1 and 1000",
}


@pytest.mark.parametrize("few", [0, 100])
def test_a_search_finds_ids_first_and_then_words_in_any_script(project, monkeypatch, few):
    monkeypatch.setattr(browsing, "_FEW", few)
    project.import_data(
        queries=[{"query_id": key, "query": text} for key, text in TEXTS.items()],
        passages=[{"doc_id": key, "passage": text} for key, text in TEXTS.items()],
    )
    project.retire_query("b")
    project.retire_passage("b")
    for browse in (project.browse_queries, project.browse_passages):

        def found(*search, browse=browse, **options):
            return " ".join(browse(*search, **options).iloc[:, 0])

        searches = ["a1", "ist straße", "天気", "οδος FIVE", "100%", "a_", "\0"]
        assert [*map(found, searches)] == ["a1 a12 e", "a1 b", "c", "d", "a12", "", ""]
        assert (found(offset=1, limit=2), found("a1", offset=1, limit=2)) == ("a1 b", "a12 e")
        assert (found(retired=True), found("die", retired=False)) == ("b", "a1")
        with pytest.raises(InputError):
            browse(offset=-1)
