"""The last part of docs/shop.md, against a real OpenSearch that holds the products of Chorus."""

import json
import random
import re

import pandas as pd
import pytest

from annotation import Workspace
from tests import engines, manual
from tests.helpers import judge_all

PAGE = manual.ROOT / "docs" / "shop.md"
ANY_WORD = {"multi_match": {"query": "{{query}}", "fields": ["name", "description"], "fuzziness": "AUTO:5,9"}}
PHRASE_FIRST = {"query": {"bool": {"must": ANY_WORD, "should": {"match_phrase": {"name": "{{query}}"}}}}}
NEWEST_FIRST = {"query": ANY_WORD, "sort": [{"added": "desc"}]}


def catalogue(ratings):
    chance = random.Random(0)
    rows = ratings.drop_duplicates("docid")[["docid", "name", "description"]].values.tolist()
    chance.shuffle(rows)  # Ties go by the order of indexing, which must not follow the ratings.
    return {
        doc_id: {"name": name, "description": description, "added": f"2025-{chance.randint(1, 12):02}-01"}
        for doc_id, name, description in rows
    }


def redescribed(products):
    return {
        doc_id: product
        | {"description": f"{product['description']} Ships in two days, with a guarantee.".strip()}
        for doc_id, product in list(products.items())[::10]
    }


@pytest.mark.slow
def test_check_fails_in_the_week_of_the_regression_only(shared_data, tmp_path):
    ratings = pd.read_csv(shared_data / "chorus" / "ratings.csv", dtype={"docid": str}, keep_default_na=False)
    grades = ratings.set_index(["query", "docid"])["final_rating"].to_dict()
    queries, products = ratings[["query"]].drop_duplicates(), catalogue(ratings)
    queries[:100].to_csv(tmp_path / "queries.csv", index=False)
    queries[100:].to_csv(tmp_path / "new-queries.csv", index=False)
    page, weeks = manual.read(PAGE), []

    def run(code):
        return manual.run(["sh", "-ec", code], tmp_path)

    def grade(pair):
        return grades.get((pair.query, pair.doc_id.partition("@")[0]), 0)

    def week(request=None, first=""):
        """Pulls, judges and checks, and notes the cells of the page's table."""
        if request:
            (tmp_path / "query.json").write_text(json.dumps(request))
        pulled = run(f"{first}\nannotation pull site")
        assert pulled.returncode == 0, pulled.stdout
        before = run("annotation check site").returncode
        with Workspace(tmp_path / "annotation.db") as workspace:
            labels = len(judge_all(workspace.project(), "simulated", grade, batch=200))
        after = run("annotation check site --json")
        assert before in (3, after.returncode)
        changes = json.loads(after.stdout)["comparisons"]
        scores = "".join(f"{each['baseline_score']:.2f} → {each['score']:.2f}" for each in changes)
        weeks.append((pytest.approx(labels, rel=0.15), scores, after.returncode))

    with engines.opensearch() as opensearch:
        engines.index(opensearch, "products", products)
        (set_up,) = re.findall(r"^```shell\n(.*?)^```", page, re.MULTILINE | re.DOTALL)
        week(first=set_up.replace("http://127.0.0.1:9200", str(opensearch.base_url)))
        week(PHRASE_FIRST)
        engines.index(opensearch, "products", redescribed(products))
        # Replaced documents count in the term statistics until they are merged away.
        opensearch.post("/products/_forcemerge?max_num_segments=1").raise_for_status()
        opensearch.post("/products/_refresh").raise_for_status()
        week()
        week(first="annotation import --queries new-queries.csv")
        week(NEWEST_FIRST)
    rows = re.findall(r"\| (\d+) \| ?(.*) \| (\d) \|$", page, re.MULTILINE)
    assert weeks == [(int(labels), scores, int(code)) for labels, scores, code in rows]
    assert [code for *_, code in weeks] == [0, 0, 0, 0, 1]
    assert "worse" in run("annotation report -o -").stdout.lower()
