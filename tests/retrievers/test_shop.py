"""The commands of docs/shop.md, against a real OpenSearch that holds the products of Chorus."""

import os
import random
import re
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from annotation import Workspace, paths
from tests import engines
from tests.helpers import judge_all

PAGE = paths.APP.parent / "docs" / "shop.md"
CHECK = "annotation check site\n"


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
    environment = {name: value for name, value in os.environ.items() if not name.startswith("ANNOTATION_")}
    environment["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"

    def run(code):
        code = code.replace("http://127.0.0.1:9200", str(opensearch.base_url))
        done = subprocess.run(
            ["sh", "-ec", code], cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        print(code, done.stdout, done.stderr, sep="\n")
        return done.returncode

    def grade(pair):
        return grades.get((pair.query, pair.doc_id.partition("@")[0]), 0)

    def judge():
        with Workspace(tmp_path / "annotation.db") as workspace:
            return len(judge_all(workspace.project(), "simulated", grade, batch=200))

    labels, checks = [], []
    with engines.opensearch() as opensearch:
        engines.index(opensearch, "products", products)
        for section in PAGE.read_text(encoding="utf-8").split("\n## "):
            if section.startswith("Week 2"):
                engines.index(opensearch, "products", redescribed(products))
                # Replaced documents count in the term statistics until they are merged away.
                opensearch.post("/products/_forcemerge?max_num_segments=1").raise_for_status()
                opensearch.post("/products/_refresh").raise_for_status()
            for code in re.findall(r"^```shell\n(.*?)^```", section, re.MULTILINE | re.DOTALL):
                if code == CHECK:
                    before = run(code)
                    labels.append(judge())
                    checks.append((before, run(code)))
                else:
                    assert run(code) == 0
            if section.startswith("The start"):
                labels.append(judge())
    print(labels, checks)
    assert [after for _, after in checks] == [0, 0, 0, 1]
    assert 1 not in [before for before, _ in checks[:3]]
    assert labels[2] < labels[1] / 2
    assert "worse" in (tmp_path / "week.html").read_text(encoding="utf-8").lower()
