"""Makes simulated-labels.csv by adding seeded noise to the grades in model-labels.txt."""

import csv
import random
from pathlib import Path

HERE = Path(__file__).parent
GRADES = range(4)
JUDGES = ("simulated-a", "simulated-b", "simulated-c", "simulated-careless")
# A row for each model-labelled grade: how often an attentive judge gives 0, 1, 2 and 3.
ATTENTIVE = ((92, 8, 0, 0), (25, 62, 13, 0), (0, 22, 58, 20), (0, 2, 16, 82))
CARELESS_SHARE = 0.5  # Of the careless judge's labels, this many are a key pressed at random.


def label(judge, grade, chance):
    if judge == "simulated-careless" and chance.random() < CARELESS_SHARE:
        return chance.choices(GRADES)[0]
    return chance.choices(GRADES, ATTENTIVE[grade])[0]


def judges_of(query_number):
    """Nobody has begun two queries, and every tenth has had one judge. The others have had two."""
    a, b, c, careless = JUDGES
    if query_number in (58, 59):
        return []
    if query_number % 10 == 1:
        return [(a, b, c)[query_number % 3]]
    return [(a, b), (a, c), (b, c), (a, careless), (a, b), (b, careless), (a, c), (b, c), (c, careless)][
        query_number % 9
    ]


def simulate():
    chance = random.Random(1)
    for line in (HERE / "model-labels.txt").read_text(encoding="utf-8").splitlines():
        query_id, _, doc_id, grade = line.split()
        for judge in judges_of(int(query_id.removeprefix("q"))):
            yield query_id, doc_id, judge, label(judge, int(grade), chance)


if __name__ == "__main__":
    with (HERE / "simulated-labels.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(
            [("query_id", "doc_id", "judge", "label"), *simulate()]
        )
