"""The desk: the one part of the app that runs in the browser, so that no key waits for the server."""

import json
from importlib.resources import files

import streamlit as st

from annotation import DESKS, Project, Visitor, clock
from annotation.web.auth import session

# The scripts are joined into one module, in this order, so there is nothing to build.
_SCRIPTS = (
    "outbox",
    "drafts",
    "connection",
    "elsewhere",
    "queue",
    "stopwatch",
    "marks",
    "stretches",
    "direction",
    "layout",
    "passage",
    "images",
    "card",
    "view",
    "evidence",
    "pointer",
    "panels",
    "keys",
    "taps",
    "sync",
    "desk",
    "review",
    "own_answers",
    "query_list",
    "sightings",
    "list_view",
    "judging",
)


def _read(*names: str) -> str:
    return "\n".join(
        files("annotation.web.desk").joinpath(name).read_text(encoding="utf-8") for name in names
    )


_HTML, _CSS, _JS = (
    _read("desk.html"),
    _read("desk.css", "card.css", "list.css"),
    _read(*(f"{name}.js" for name in _SCRIPTS)),
)


def show(project: Project, mode: str) -> None:
    """`mode` is `judge` or `review`."""
    who = session.visitor()
    # As text: given a nested dict, Streamlit imports pandas to see whether it is a table.
    data = {"setup": json.dumps(project.desk(mode, who.name).setup()), "desks": json.dumps(_desks_of(who))}
    data |= {"mode": mode, "url": _url(project.key, mode), "html": _HTML}
    component = st.components.v2.component("desk", css=_CSS, js=_JS, isolate_styles=False)
    component(key=f"desk-{mode}", data={**data, "now": clock.now()})


def _url(project_key: int, mode: str) -> str:
    return f"/api/projects/{project_key}/{mode}"


def _desks_of(who: Visitor) -> list[dict[str, str]]:
    """Each desk at which this person may have left answers unsent."""
    entries = session.reachable(who)
    return [
        {"uid": uid, "mode": mode, "url": _url(key, mode), "project": entries[key].name}
        for key, uid in session.workspace().desk_uids(who.name, list(entries)).items()
        for mode, desk in DESKS.items()
        if who.role(key) in (desk.role, "lead")
    ]
