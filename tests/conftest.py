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


@pytest.fixture
def endpoint(monkeypatch):
    """A stand-in for a model's server, and no real one's address or key in the environment."""
    from tests.endpoint import serving

    with serving(monkeypatch) as server:
        yield server


@pytest.fixture
def render(workspace, monkeypatch):
    """Runs a page without a browser, signed in as the lead or by `link`, and returns the `AppTest`."""
    from streamlit.testing.v1 import AppTest

    from annotation.web import session, site, widgets
    from annotation.workflow import access

    monkeypatch.setattr(site, "_site", site.Site(workspace, "127.0.0.1", 8501))
    # A page that runs by itself has no others to link to.
    monkeypatch.setattr(widgets, "link", lambda page, label: widgets.text(label))

    def run(page, project=None, link=None):
        token = access.sign_in(workspace.database, (link or workspace.lead_link()).rpartition("/")[2])
        monkeypatch.setattr(session, "token", lambda: token)
        test = AppTest.from_file(str(ROOT / "pages" / f"{page}.py"), default_timeout=60)
        if project:
            test.query_params["project"] = project.name
        assert not test.run().exception
        return test

    return run
