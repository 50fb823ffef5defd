"""What a long-running workspace remembers never changes its answers."""

import io
import random

import pandas as pd
import pytest

from annotation import AnnotationError, Workspace
from tests.studies import Study

JUDGES = ["aaron", "bo", "Cy", "zed"]


def exported(project, format):
    content = io.BytesIO()
    return project.export(content, format).notes, content.getvalue()


QUESTIONS = [
    lambda project: project.status(),
    lambda project: project.judgments(),
    lambda project: project.qrels(),
    lambda project: project.team(),
    lambda project: project.decisions(),
    lambda project: project.to_review(),
    lambda project: project.trace(),
    lambda project: project.alpha(),
    lambda project: project.agreement().to_dict(),
    lambda project: project.evaluate().to_dict(per_query=True),
    lambda project: project.compare().to_dict(),
    lambda project: project.estimate().to_dict(),
    lambda project: project.model_report().to_dict(),
    lambda project: project.query_texts(),
    lambda project: exported(project, "trec"),
    lambda project: exported(project, "triplets"),
]


def answer(question, project):
    try:
        found = question(project)
    except AnnotationError as error:
        return error.message
    return found.to_json(date_format="iso") if isinstance(found, pd.DataFrame) else found


def operations(project, study, chance):
    pair, judge, grade = chance.choice(list(study.truth)), chance.choice(JUDGES), chance.randrange(4)
    some = study.table(chance.sample(list(study.truth), 25)).assign(
        label=lambda rows: (rows.label + grade) % 4
    )
    run = chance.choice("ab")
    return [
        lambda: project.record(judge, *pair, grade, seconds=chance.random()),
        lambda: project.cannot_judge(judge, *pair),
        lambda: project.undo(judge, *chance.choice(project.judgments().values.tolist())[:2]),
        lambda: project.invite(f"{judge[0]}{grade}"),
        lambda: project.leave_out(judge, grade < 2),
        lambda: project.decide(*pair, grade, gold=grade > 1),
        lambda: project.exclude(*pair),
        lambda: project.import_data(labels=some, judge=judge),
        lambda: project.import_data(gold=some[:3]),
        lambda: project.import_data(model_labels=some, judge="model"),
        lambda: project.remove_model("model"),
        lambda: project.import_data(runs={run: study.runs[chance.choice("ab")]}, replace=True),
        lambda: project.set_depth(run, 3 * grade),
        lambda: project.remove_run(run),
        lambda: project.import_data(queries={f"new{grade}": f"another question {chance.random()}"}),
        lambda: project.configure(
            consensus=chance.choice(["median", "highest"]), relevant_from=1 + grade % 3
        ),
        lambda: project.configure(
            order=chance.choice(["pool", "first-hit", "estimate"]), judges_per_pair=1 + grade
        ),
        lambda: project.configure(guidelines=f"Version {grade}."),
    ]


@pytest.mark.parametrize("seed", [0, pytest.param(1, marks=pytest.mark.slow)])
def test_a_warm_workspace_answers_as_a_fresh_one_after_any_operation(db, project, seed, clock):
    chance, study = random.Random(seed), Study(project, seed, queries=3, skills=(1.0, 0.4))
    for judge in JUDGES[1:3]:
        project.import_data(labels=study.table()[::2], judge=judge)
    count = len(operations(project, study, chance))
    with Workspace(db) as elsewhere:
        for number in chance.sample(range(count), count):
            # The change is made now by the workspace that remembers, and now behind its back.
            actor = chance.choice([project, elsewhere.project()])
            answer(lambda actor, number=number: operations(actor, study, chance)[number](), actor)
            with Workspace(db) as fresh:
                for question in chance.sample(QUESTIONS, len(QUESTIONS)):
                    assert answer(question, project) == answer(question, fresh.project())
