"""What the demo project is about."""

from annotation import Project
from annotation.demo import NAME
from annotation.web import widgets

_STORY = (
    "This demo searches the help centre of a made-up bakery app. Its team asks whether a reranker beats keyword "
    "search, and whether longer chunks help. The judges are simulated, and one of them is careless."
)


def show(project: Project) -> None:
    if project.name == NAME and project.member("simulated-careless"):
        widgets.text(_STORY)
