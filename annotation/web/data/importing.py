"""The Data page's import: upload, check each file, see what would be added, import."""

from dataclasses import replace
from functools import partial

import streamlit as st

from annotation import Imported, ImportRequest, Kind, Project, Status
from annotation.web import widgets
from annotation.web.auth import session
from annotation.web.data import examples, preview, upload
from annotation.web.memory import once

_ROUND = "data.round"  # A new key is the only way to empty an uploader.
_DONE = "data.done"


def has_uploads() -> bool:
    return bool(st.session_state.get(session.key(_of_round("files"))))


def show(project: Project, status: Status) -> None:
    uploads, has_archive = upload.ask("Drop your files here", _of_round("files"))
    if not uploads:
        if done := st.session_state.pop(_DONE, None):
            _report(done, status)
        if not has_archive:
            examples.show()
        return
    outcome, scale = st.container(), project.settings.scale  # Above the files, of which there may be dozens.
    files = upload.Files(uploads, scale)
    if request := files.request(scale, outcome):
        with outcome:
            _offer(project, request, files, status)


def _of_round(name: str) -> str:
    return f"data.{name}.{st.session_state.get(_ROUND, 0)}"


def _offer(project: Project, request: ImportRequest, files: upload.Files, status: Status) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        depth, only_named = upload.pooling(files.kinds, project.settings.depth)
        may_replace = Kind.RUN in files.kinds and status.runs > 0
        replaces = may_replace and st.checkbox(
            "Replace runs of the same name", key=session.key("data.replace")
        )
        request = _with_corpus(project, replace(request, only_named=only_named))
    asked = files.ids, repr(request), depth, replaces
    with st.container():
        look = partial(project.preview_import, request, depth=depth, replace=replaces)
        if not (seen := preview.check(look, (asked, status, project.version(labels=False)))):
            return
    pressed = st.button("Import", type="primary", key=session.key("data.import"))
    with st.container(), widgets.errors():
        if pressed:
            save = partial(project.import_request, request, depth=depth, replace=replaces)
            with widgets.progress_bar() as bar:
                done = once("data.imported", asked, partial(save, progress=bar, by=session.visitor().name))
            st.session_state[_DONE] = done
            st.session_state[_ROUND] = st.session_state.get(_ROUND, 0) + 1
            st.rerun()
    preview.show(seen, project.settings.scale)


def _with_corpus(project: Project, request: ImportRequest) -> ImportRequest:
    if not (names := project.corpora().query("passages > 0")["name"].tolist()):
        return request
    name = st.selectbox(
        "Corpus",
        names[::-1],
        index=None,
        placeholder="Decide from the texts",
        accept_new_options=True,
        width=240,
        key=session.key(_of_round("corpus")),
        help="A corpus is the set of passages from one chunking or one week. Type a name to start a new one.",
    )
    keeps = st.checkbox(
        "Keep the labels of passages whose text has changed", key=session.key(_of_round("keep_labels"))
    )
    return replace(request, corpus=name, on_change="keep" if keeps else "rejudge")


def _report(done: Imported, status: Status) -> None:
    undo = [f"You can undo import {done.number} under Past imports."] if done.number else []
    widgets.notice(done.sentence(), "success")
    widgets.caption("\n".join([*done.notes, *undo]))
    if status.labels_needed:
        widgets.link("judge", "Start judging")
    else:
        widgets.link("overview", "See what to do next")
