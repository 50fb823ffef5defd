import gc
import os
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import settings

from tests import compiled_sql
from tests.helpers import missing
from tests.postgres import Postgres, find_programs

ROOT = Path(__file__).parent.parent

# The tests whose runs on PostgreSQL are left to `make test-slow`.
SLOW_ON_POSTGRESQL = (
    # These only read what the others store, with little SQL of their own.
    "agreement/",
    "corpus/",
    "estimation/",
    "exports/",
    "metrics/",
    "publishing/",
    "qrels/",
    "reports/",
    # These make many imports, which are slow. Storing, judging and plain imports stay in CI.
    "assistant/",
    "editing/",
    "importing/test_corpora.py",
    "importing/test_display.py",
    "importing/test_files.py",
    "importing/test_labels.py",
    "importing/test_series.py",
    "importing/test_undo.py",
    "judging/orders/",
    "judging/test_archived.py",
    "judging/test_assigning.py",
    "judging/test_desk.py",
    "judging/test_queue_machine.py",
    "judging/test_stopping.py",
    "judging/test_whole_queries.py",
    "projects/test_archive.py",
    "retrievers/",
)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")
compiled_sql.share_between_engines()


def pytest_addoption(parser):
    parser.addoption(
        "--browsers",
        default="chromium",
        help="Where the tests marked `desk` run: any of chromium,firefox,webkit. The others run in Chromium.",
    )


def pytest_collection_finish():
    # Otherwise the garbage collector walks all the libraries and tests again and again.
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture(scope="session")
def shared_data():
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the public data sets are not in ../shared/data")
    return folder


def pytest_generate_tests(metafunc):
    path = metafunc.definition.path.relative_to(ROOT / "tests")
    folder = path.parts[0]
    on_both = folder not in ("browser", "cli", "formats", "pages", "web") and not folder.endswith(".py")
    if on_both and "db" in metafunc.fixturenames and not metafunc.definition.get_closest_marker("sqlite"):
        is_slow = path.as_posix().startswith(SLOW_ON_POSTGRESQL)
        postgresql = pytest.param("postgresql", marks=[pytest.mark.slow] * is_slow)
        metafunc.parametrize("db", ["sqlite", postgresql], indirect=True)


@pytest.fixture(scope="session")
def postgres():
    if not find_programs():
        missing("PostgreSQL's server programs are not installed")
    with Postgres() as server:
        yield server


@pytest.fixture
def postgres_db(postgres):
    with postgres.database() as url:
        yield url


@pytest.fixture(scope="session")
def migrated_file(tmp_path_factory):
    from annotation import Workspace

    Workspace(path := tmp_path_factory.mktemp("migrated") / "test.db").close()
    return path


@pytest.fixture(scope="session")
def migrated_on_postgres(postgres):
    from annotation import Workspace

    with postgres.database() as url:
        Workspace(url).close()
        yield url.rpartition("/")[2]


@pytest.fixture
def db(request, tmp_path):
    """Where a new database may be made. Tests of the features run on both kinds.

    For a test with a `workspace` it is there already, as a copy: that is much quicker than the migrations.
    """
    is_copy, fixture = "workspace" in request.fixturenames, request.getfixturevalue
    if getattr(request, "param", None) == "postgresql":
        with fixture("postgres").database(
            like=fixture("migrated_on_postgres") if is_copy else "template0"
        ) as url:
            yield url
    else:
        if is_copy:
            shutil.copy(fixture("migrated_file"), tmp_path / "test.db")
        yield str(tmp_path / "test.db")


@pytest.fixture
def clock(monkeypatch):
    """Stops the app's clock, but for a millisecond at each reading. Add to `clock.time` to move it."""
    from annotation import clock as real

    fake = SimpleNamespace(time=real.now())

    def now():
        fake.time += 1
        return fake.time

    monkeypatch.setattr(real, "now", now)
    return fake


@pytest.fixture
def workspace(db):
    from annotation import Workspace

    with Workspace(db) as opened:
        yield opened


@pytest.fixture
def project(workspace):
    """An empty project on the graded scale."""
    return workspace.create_project("study")


@pytest.fixture
def endpoint(monkeypatch):
    """A stand-in for a model's server, and no real one's address or key in the environment."""
    from tests.endpoint import serving

    with serving(monkeypatch) as server:
        yield server


@pytest.fixture
def cross_encoder(tmp_path, monkeypatch):
    """The folder of a stand-in for a cross-encoder, which is the default. Its library is a stand-in too."""
    stand_ins, folder = ROOT / "tests" / "stand_ins", tmp_path.resolve() / "reader"
    folder.mkdir()
    (folder / "config.json").write_text('{"architectures": ["BertForSequenceClassification"]}')
    monkeypatch.syspath_prepend(stand_ins)
    monkeypatch.setenv("PYTHONPATH", str(stand_ins), prepend=os.pathsep)
    monkeypatch.setenv("ANNOTATION_CROSS_ENCODER", str(folder))
    return folder
