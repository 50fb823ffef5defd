import pytest
from sqlalchemy import select

from annotation import File, ImportRequest, Input, Kind
from annotation.errors import ConflictError, InputError, NotFoundError, StorageError
from annotation.store.tables import GuidelineRow
from tests.helpers import fill, store_of


def test_projects_in_one_database_share_nothing(workspace, project):
    other = workspace.create_project("other", scale="binary")
    for each in (project, other):
        fill(each)
    project.record("ann", "q0", "q0-d0", 3)
    assert (other.status().judgments, other.status().labels_needed) == (0, 10)
    assert workspace.project("study").judgments().label.tolist() == [3]


def test_the_name_may_be_left_out_only_while_there_is_one_project(workspace, project):
    assert workspace.project().name == "study"
    other = workspace.create_project("other")
    with pytest.raises(NotFoundError, match=r"Say which project.*study, other"):
        workspace.project()
    other.configure(archived=True)
    assert workspace.project().name == "study"


@pytest.mark.parametrize(
    ("choices", "cause"),
    [
        ({"name": "study"}, "already a project"),
        ({"name": " "}, "name needs"),
        ({"judges_per_pair": 0}, "judges_per_pair must be a whole number"),
        ({"judges_per_pair": 1.5}, "judges_per_pair must be a whole number"),
        ({"judges_per_pair": 2, "overlap": 20}, "overlap must be a number from 0 to 1"),
        ({"overlap": 0.2}, "at least two judges"),
        ({"order": "fastest"}, "Unknown order"),
        ({"colour": "red"}, "Unknown setting"),
    ],
)
def test_a_bad_setting_makes_no_project(workspace, project, choices, cause):
    with pytest.raises(InputError, match=cause):
        workspace.create_project(**{"name": "new"} | choices)
    assert workspace.projects() == ["study"]


def test_a_scale_in_use_keeps_its_grades_but_may_be_explained_better(project):
    fill(project)
    project.configure(scale="0=No,1=Maybe,2=Yes")
    project.record("ann", "q0", "q0-d0", 2)
    for scale in ("0=No,1=Maybe", "0=Yes,1=Maybe,2=No", "likert"):
        with pytest.raises(InputError, match="cannot be added, removed or renamed"):
            project.configure(scale=scale)
    changed = project.configure(scale="0=No,1=Maybe: unsure,2=Yes", relevant_from=1).scale
    assert (changed.grades[1].description, changed.relevant_from) == ("unsure", 1)
    assert project.settings.scale == changed
    assert project.configure(scale="0=No,1=Maybe: in part,2=Yes").scale.relevant_from == 1


def test_each_version_of_the_guidelines_is_kept(project):
    for text in ("one", "one", "two"):
        project.configure(guidelines=text)
    with store_of(project).read() as tx:
        assert tx.execute(select(GuidelineRow.text).order_by(GuidelineRow.pk)).scalars().all() == [
            "one",
            "two",
        ]
    assert project.settings.guidelines == "two"


def test_the_next_step_follows_the_work(project):
    def pages():
        return [step.page for step in project.next_steps()]

    assert pages() == ["data"]
    fill(project, 1, 1)
    project.configure(judges_per_pair=2)
    assert pages() == ["team", "judge"]
    project.record("ann", "q0", "q0-d0", 0)
    project.record("bo", "q0", "q0-d0", 3)
    assert pages() == ["review", "agreement", "export"]


def test_a_save_from_an_old_reading_keeps_what_others_have_changed(project):
    seen, template = project.settings, project.prompt_template()
    project.configure(guidelines="Theirs.")
    project.set_prompt_template("Theirs {scale}")
    saved = project.configure(seen=seen, **vars(seen) | {"practice": 2})
    assert (saved.guidelines, saved.practice) == ("Theirs.", 2)
    with pytest.raises(ConflictError, match="guidelines"):
        project.configure(seen=seen, guidelines="Mine.", highlight=False)
    with pytest.raises(ConflictError, match="prompt"):
        project.set_prompt_template("Mine {scale}", seen=template)
    assert (project.settings, project.prompt_template()) == (saved, "Theirs {scale}")


def labels(grade):
    return ImportRequest([Input(Kind.LABELS, File("a.csv", b"query,passage,label\nwhy,so,%d\n" % grade))])


def test_a_project_is_made_with_its_first_import_as_the_preview_said(workspace):
    seen = workspace.preview_import(labels(4), scale="likert")
    assert workspace.projects() == []
    made = workspace.import_request(labels(4), "new", scale="likert", by="mia")
    assert made.qrels()["relevance"].tolist() == [4]
    assert made.imports()[["by", "summary"]].values.tolist() == [["mia", seen.imported.sentence()]]


def test_a_first_import_that_fails_leaves_no_project(workspace, project, monkeypatch):
    with pytest.raises(InputError, match="not on this project's scale"):
        workspace.import_request(labels(4), "new")
    with pytest.raises(InputError, match="already a project"):
        workspace.import_request(labels(1), "study")

    def fail(*_):
        raise StorageError("The disk is full.")

    monkeypatch.setattr("annotation.importing.plan.ImportPlan.write", fail)
    with pytest.raises(StorageError, match="disk is full"):
        workspace.import_request(labels(1), "new", guidelines="Be fair.")
    assert workspace.projects() == ["study"]
