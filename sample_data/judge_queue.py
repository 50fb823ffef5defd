"""Simulated judges label all that waits in the queue of the project in annotation.db.

    python sample_data/judge_queue.py [NAME...]

They know only the sample's articles, however those are cut into chunks. In each article, one sentence counts as the
answer: the one that shares most words with the query. A passage that has this sentence gets the article's grade
from model-labels.txt, and the sentence is marked as evidence.
"""

import csv
import re
import sys
from collections import defaultdict
from pathlib import Path

from annotation import Workspace

HERE = Path(__file__).parent


def table(name, key):
    with (HERE / name).open(encoding="utf-8") as file:
        return {row[key]: row for row in csv.DictReader(file)}


def words(text):
    return set(re.findall(r"\w{4,}", text.lower()))


def best_sentence(query, article):
    asked = words(f"{query['query']} {query['description']}")
    return max(re.split(r"(?<=\.) ", article["text"]), key=lambda sentence: len(asked & words(sentence)))


def answers():
    """For each query's text, a list of grades with their sentences."""
    queries, articles = table("queries.csv", "query_id"), table("passages.csv", "doc_id")
    known = defaultdict(list)
    for line in (HERE / "model-labels.txt").read_text(encoding="utf-8").splitlines():
        query_id, _, doc_id, grade = line.split()
        query = queries[query_id]
        known[query["query"]].append((int(grade), best_sentence(query, articles[doc_id])))
    return known


def judge(project, name, known):
    count, threshold = 0, project.settings.scale.relevant_from
    while pairs := project.next_pairs(name, 100):
        for pair in pairs:
            if pair.query not in known:
                project.release(name)
                sys.exit(f'A simulated judge knows only the sample\'s queries, and not "{pair.query}".')
            found = [(grade, sentence) for grade, sentence in known[pair.query] if sentence in pair.passage]
            label = max((grade for grade, _ in found), default=0)
            evidence = [sentence for grade, sentence in found if grade >= threshold]
            project.record(name, pair.query_id, pair.doc_id, label, evidence=evidence)
        count += len(pairs)
    return count


if __name__ == "__main__":
    with Workspace() as workspace:
        for name in sys.argv[1:] or ["simulated"]:
            print(f"{name} gave {judge(workspace.project(), name, answers())} labels.")
