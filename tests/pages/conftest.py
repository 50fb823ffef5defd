import sys

import pytest
from streamlit.testing.v1 import AppTest

from annotation import paths
from annotation.web import site, widgets
from annotation.web.auth import session


@pytest.fixture
def render(workspace, monkeypatch):
    """Runs a page without a browser, signed in as the lead or by `link`, and returns the `AppTest`."""
    site.use(site.Site(workspace, "127.0.0.1", 8501))
    # A page that runs takes the place of `__main__`, which a process that starts later would run again.
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    # A page that runs by itself has no others to link to.
    monkeypatch.setattr(widgets, "link", lambda page, label, **query: widgets.text(label))

    def run(page, project=None, link=None):
        token = workspace.access.sign_in((link or workspace.lead_link()).rpartition("/")[2])
        monkeypatch.setattr(session, "token", lambda: token)
        test = AppTest.from_file(str(paths.APP.parent / "pages" / f"{page}.py"), default_timeout=60)
        if project:
            test.query_params["project"] = project.name
        assert not test.run().exception
        return test

    yield run
    site.use(None)
