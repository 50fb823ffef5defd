"""Decide disputed pairs, see who gave which label, and keep the result under a name."""

from annotation.web import address, desk
from annotation.web.auth import session
from annotation.web.review import aside, decisions, snapshots, trace

project = session.lead_project()

views = {
    "Review": lambda: desk.show(project, "review"),
    "Decisions": lambda: decisions.show(project),
    "Trace": lambda: trace.show(project),
    "Kept aside": lambda: aside.show(project),
    "Snapshots": lambda: snapshots.show(project),
}
views[address.views(list(views), clears=["query", "passage", "search", "start", "snapshot"])]()
