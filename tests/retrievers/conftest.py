import pytest

from annotation.retrievers import asking


@pytest.fixture(autouse=True)
def quick_retries(monkeypatch):
    monkeypatch.setattr(asking, "WAITS", (0.001, 0.001))
    monkeypatch.delenv("ANNOTATION_RETRIEVERS", raising=False)
