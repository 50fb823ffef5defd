import io
import json
import shutil
import zipfile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from annotation import Workspace
from annotation.errors import InputError
from annotation.store.tables import JudgeRow
from tests.helpers import fill, ids
from tests.memory import under_a_memory_cap


@pytest.fixture
def study(workspace):
    """Beside another project, so that its keys do not start at 1."""
    other = workspace.create_project("other")
    other.record("secret", *fill(other)[0], 1)
    study = workspace.create_project(
        "study", "0=No,1=Half: in part,2=Yes", judges_per_pair=2, guidelines="One"
    )
    pairs = fill(study, queries=3, passages=4)
    study.import_data(runs={"run": {"q0": {"q0-d1": 2.5, "q0-d0": 1}}})
    for number, pair in enumerate(pairs[:9]):
        study.record("ann", *pair, number % 3, note="why", seconds=number)
        study.record("bob", *pair, number % 2)
    study.record("ann", *pairs[0], 2)
    study.undo("bob", *pairs[1])
    study.record("cy", *pairs[2], 0)
    study.leave_out("cy")
    study.decide(*pairs[3], 2, gold=True, note="as it says")
    study.take_snapshot("v1")
    study.configure(guidelines="Two")
    study.invite("ann")
    return study


@pytest.fixture
def archive(study, tmp_path):
    study.export(tmp_path / "study.zip", "archive")
    return tmp_path / "study.zip"


def contents(project):
    """Every table of the project's archive, without the keys."""
    packed = io.BytesIO()
    project.export(packed, "archive")
    with zipfile.ZipFile(packed) as files:
        tables = {name: pq.read_table(io.BytesIO(files.read(name))) for name in files.namelist()[1:]}
    return {
        name: table.select([column for column in table.column_names if not column.endswith("pk")]).to_pylist()
        for name, table in tables.items()
    }


def rewrite(path, name, change):
    with zipfile.ZipFile(path) as files:
        members = {member: files.read(member) for member in files.namelist()}
    with zipfile.ZipFile(path, "w") as files:
        for member, data in members.items():
            files.writestr(member, change(data) if member == name else data)


def test_an_archive_imports_elsewhere_with_the_same_history_alpha_and_qrels(study, archive, tmp_path):
    with Workspace(tmp_path / "elsewhere.db") as elsewhere:
        copy = elsewhere.import_archive(archive)
        assert copy.settings == study.settings
        assert contents(copy) == contents(study)
        assert copy.judgments().equals(study.judgments())
        assert copy.qrels().equals(study.qrels())
        assert copy.agreement().alpha == study.agreement().alpha is not None
        assert copy.status() == study.status()


def test_judging_goes_on_in_the_copy_and_leaves_the_original_alone(study, workspace, archive):
    copy = workspace.import_archive(archive, "copy")
    before = study.judgments()
    left = ids(copy.next_pairs("ann", 20))
    assert sorted(left) == [("q2", f"q2-d{number}") for number in (1, 2, 3)]
    copy.record("ann", *left[0], 1)
    assert study.judgments().equals(before)


def test_an_archive_holds_no_sign_in_and_nothing_of_other_projects(study, archive):
    with zipfile.ZipFile(archive) as files:
        assert "credential.parquet" not in files.namelist()
        judges = pq.read_table(io.BytesIO(files.read("judge.parquet")))
    assert judges["name"].to_pylist() == ["ann", "bob", "cy", "lead"]
    assert JudgeRow.uid.name not in judges.column_names


def test_a_name_that_is_taken_is_refused(workspace, archive):
    with pytest.raises(InputError, match='already a project called "study"'):
        workspace.import_archive(archive)


@pytest.mark.parametrize(
    ("table", "column", "value", "problem"),
    [
        ("judgment", "label", 7, "a judgment is off the scale"),
        ("judgment", "pair_pk", 9999, "names a pair that is missing"),
        ("judgment", "kind", "guess", "contradict each other"),
        ("judge", "name", "twin", "contradict each other"),
        ("run", "ranking", b"not a run", "damaged"),
    ],
)
def test_an_archive_with_wrong_rows_adds_nothing(workspace, archive, table, column, value, problem):
    def change(data):
        rows, sink = pq.read_table(io.BytesIO(data)), io.BytesIO()
        pq.write_table(rows.drop_columns(column).append_column(column, pa.array([value] * len(rows))), sink)
        return sink.getvalue()

    rewrite(archive, f"{table}.parquet", change)
    with pytest.raises(InputError, match=problem):
        workspace.import_archive(archive, "copy")
    assert workspace.projects() == ["other", "study"]


def test_an_archive_that_is_cut_short_is_refused_by_name(workspace, archive):
    archive.write_bytes(archive.read_bytes()[:-100])
    with pytest.raises(InputError, match=r"study\.zip: this is not a project's archive, or it is damaged"):
        workspace.import_archive(archive, "copy")


def test_an_archive_from_a_newer_version_is_refused(workspace, archive):
    rewrite(archive, "project.json", lambda data: json.dumps(json.loads(data) | {"archive_version": 99}))
    with pytest.raises(InputError, match="newer version"):
        workspace.import_archive(archive, "copy")


IMPORT_EACH = """
from annotation import InputError, Workspace
with Workspace(sys.argv[1]) as workspace:
    for path in sys.argv[2:]:
        try:
            print(workspace.import_archive(path))
        except InputError as error:
            print(error.problem)
"""


@pytest.mark.sqlite
@pytest.mark.slow
def test_a_small_archive_cannot_fill_the_memory(archive, tmp_path):
    def repeated(text, times):
        return pa.DictionaryArray.from_arrays(pa.repeat(pa.scalar(0, pa.int32()), times), [text])

    def packed(column, batches=1):
        batch, sink = pa.record_batch({"doc_id": column}), io.BytesIO()
        with pa.ipc.new_file(sink, batch.schema, options=pa.ipc.IpcWriteOptions(compression="zstd")) as file:
            for _ in range(batches):
                file.write(batch)
        return pa.array([sink.getvalue()])

    long = "x" * 900_000
    cases = [
        ("passage", "text", repeated(long, 6000)),
        ("judgment", "note", repeated("", 2_000_000)),
        ("run", "ranking", packed(pa.repeat(long, 20), batches=100)),
        ("run", "ranking", packed(repeated(long, 6000))),
        ("snapshot", "qrels", packed(pa.nulls(10**9))),
    ]
    paths = []
    for number, (table, column, values) in enumerate(cases):

        def change(data, column=column, values=values):
            rows, sink = pq.read_table(io.BytesIO(data)).drop_columns(column), io.BytesIO()
            rows = rows.take([0] * len(values)).append_column(column, values)
            pq.write_table(rows, sink, compression="zstd", store_schema=False)
            return sink.getvalue()

        paths.append(shutil.copy(archive, tmp_path / f"{number}.zip"))
        rewrite(paths[-1], f"{table}.parquet", change)
    said = under_a_memory_cap(IMPORT_EACH, tmp_path / "elsewhere.db", *paths).splitlines()
    assert ["unpacks to more than" in line for line in said] == [True] * len(cases), said


@pytest.mark.sqlite
@pytest.mark.slow
def test_a_project_whose_texts_repeat_can_import_its_own_archive(workspace, project, tmp_path):
    project.import_data(passages=[{"id": number, "text": "x" * 100_000} for number in range(700)])
    project.export(tmp_path / "study.zip", "archive")
    assert len(workspace.import_archive(tmp_path / "study.zip", "copy").passages()) == 700
