"""Which project a request to a route may touch. The gate has already checked that it is signed in."""

from starlette.exceptions import HTTPException
from starlette.requests import Request

from annotation import Project, Visitor
from annotation.web import site


def project_for(request: Request, role: str) -> Project:
    """The project in the path, if the visitor has this role in it or leads it. May read the database."""
    visitor: Visitor = request.state.visitor
    key: int = request.path_params["project"]
    workspace = site.current().workspace
    if visitor.role(key) not in (role, "lead"):
        raise HTTPException(403, "You do not have access to this.")
    if key not in visitor.roles and all(entry.key != key for entry in workspace.entries()):
        raise HTTPException(404, "There is no such project.")
    return workspace.project_by_key(key)
