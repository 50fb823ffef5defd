"""Runs of a series, for tests of its trend and its check."""


def add_night(project, day, lists, texts=None, series="site", **options):
    """`lists` has each query's results, a letter a passage. `texts` replaces the usual ones."""
    rows = [
        {"query_id": query, "doc_id": doc, "score": -float(place)}
        for query, docs in lists.items()
        for place, doc in enumerate(docs)
    ]
    known = project.query_texts()
    queries = [{"query_id": query, "text": f"query {query}"} for query in lists if query not in known]
    passages = {doc: f"product {doc}" for doc in "abcdefghxyz"} | (texts or {})
    project.import_data(
        queries=queries or None,
        passages=[{"doc_id": doc, "text": text} for doc, text in passages.items()],
        runs={f"{series}-{day}": rows},
        series=series,
        date=f"2026-03-{day:02}",
        **options,
    )
    return f"{series}-{day}"


def alike(docs, queries=12, **others):
    """The same list for q0, q1, …, but for those that are named."""
    return {f"q{number}": docs for number in range(queries)} | others


def grade(pair):
    """`a` and `x` answer every query, and `b` is related."""
    return {"a": 3, "x": 3, "b": 1}.get(pair.doc_id[0], 0)
