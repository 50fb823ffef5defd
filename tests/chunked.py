"""A handbook cut into chunks of so many sentences, for tests of projects with several chunkings."""

import random

from tests.helpers import judge_all

SENTENCES = [
    f"Rule {n:03} says that form {n * 7 % 1000:03} goes to desk {n * 13 % 1000:03}." for n in range(240)
]
ANSWERS = {f"question {q}": SENTENCES[17 * q + 5] for q in range(12)}


def log(size, step=None, place=0, depth=10, seed=0):
    """Each list has the first chunk that holds its answer at this place, or at a random one with none."""
    chunks = [" ".join(SENTENCES[start : start + size]) for start in range(0, len(SENTENCES), step or size)]
    chance, rows = random.Random(seed), []
    for question, answer in ANSWERS.items():
        found = chance.sample([chunk for chunk in chunks if answer not in chunk], depth)
        hit = next(chunk for chunk in chunks if answer in chunk)
        found.insert(chance.randrange(depth + 2) if place is None else place, hit)
        rows.append({"question": question, "contexts": found[:depth]})
    return rows


def add(project, name, *cut, **more):
    project.import_data(runs={name: log(*cut, **more)}, corpus=name)


def grade(pair):
    return 3 * (ANSWERS[pair.query] in pair.passage)


def judge(project, marks=False, most=None):
    if not marks and most is None:
        return judge_all(project, "ann", grade)
    done = []
    while len(done) != most and (pairs := project.next_pairs("ann", 1)):
        (pair,) = pairs
        evidence = ANSWERS[pair.query] if marks and grade(pair) else None
        project.record("ann", pair.query_id, pair.doc_id, grade(pair), evidence=evidence)
        done.append(pair)
    return done
