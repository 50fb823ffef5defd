"""Judge: one pair at a time."""

from annotation.web import desk, session

desk.show(session.project(), "judge")
