"""Judge: one pair at a time."""

from annotation.web import desk, widgets
from annotation.web.auth import session

project = session.project()
if session.visitor().role(project.key) == "lead" and not project.has_pairs():
    widgets.empty("There is nothing to judge yet. Import pairs, or queries and passages with a run.", "data")
desk.show(project, "judge")
