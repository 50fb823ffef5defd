from pathlib import Path

import pytest
from hypothesis import settings

ROOT = Path(__file__).parent.parent

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared_data():
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the public data sets are not in ../shared/data")
    return folder


@pytest.fixture
def db(tmp_path):
    """Where a new database may be made."""
    return str(tmp_path / "test.db")


@pytest.fixture
def workspace(db):
    from annotation import Workspace

    with Workspace(db) as opened:
        yield opened


@pytest.fixture
def project(workspace):
    """An empty project on the graded scale."""
    return workspace.create_project("study")
