"""The Data page's import: upload, check each file, see what would be added, import."""

from dataclasses import replace

import streamlit as st

from annotation import MAX_DEPTH, HostNotice, Imported, ImportPreview, ImportRequest, Kind, Project, Status
from annotation.errors import AnnotationError
from annotation.web import widgets
from annotation.web.auth import session
from annotation.web.data import archive, examples, one_file, preview
from annotation.web.memory import remembered
from annotation.wording import quoted

_ROUND = "data.round"  # A new key is the only way to empty an uploader.
_DONE = "data.done"


def show(project: Project, status: Status) -> None:
    uploads = st.file_uploader(
        "CSV, TSV, xlsx, JSON, JSON Lines or Parquet; TREC runs, qrels and topics; a zipped BEIR folder; gzip too",
        accept_multiple_files=True,
        key=session.key(f"data.files.{st.session_state.get(_ROUND, 0)}"),
    )
    if not uploads:
        if done := st.session_state.pop(_DONE, None):
            _report(done, dry_run=False)
            if done.number:
                widgets.caption(f"This is import {done.number}. It can be undone under Past imports.")
            if status.labels_needed:
                widgets.link("judge", "Start judging")
            else:
                widgets.link("overview", "See what to do next")
        examples.show(is_empty=not (status.queries or status.passages))
        return
    for upload in list(uploads):
        if name := archive.name_in(upload):
            archive.offer(upload, name)
            uploads = [other for other in uploads if other is not upload]
    if not uploads:
        return
    outcome = st.container()  # Above the files, of which there may be dozens.
    inputs = [one_file.choose(upload, project.settings.scale) for upload in uploads]
    with outcome:
        if unsettled := [upload.name for upload, given in zip(uploads, inputs, strict=True) if not given]:
            widgets.notice(f"Before anything is imported, see to {quoted(unsettled)} below.", "warning")
        else:
            _offer(
                project,
                ImportRequest([given for of_file in inputs for given in of_file or ()]),
                ([upload.file_id for upload in uploads], status, project.version(labels=False)),
            )


def _offer(project: Project, request: ImportRequest, version: object) -> None:
    request, depth, replaces = _options(project, request)

    def look() -> ImportPreview | str:
        try:
            with widgets.progress_bar() as bar:
                return project.preview_import(request, depth=depth, replace=replaces, progress=bar)
        except AnnotationError as error:
            return error.message

    def save() -> Imported:
        with widgets.progress_bar() as bar:
            return project.import_request(
                request, depth=depth, replace=replaces, progress=bar, by=session.visitor().name
            )

    with st.container():
        seen = remembered("data.preview", (version, repr(request), depth, replaces), look)
        if isinstance(seen, str):
            widgets.notice(seen, "error")
            return
        _report(seen.imported, dry_run=True)
        preview.show(seen, project.settings.scale)
        # Beside the button, which is how the lead agrees to it.
        if notices := [note for note in seen.imported.notes if isinstance(note, HostNotice)]:
            widgets.notice(" ".join(notices), "warning")
    if st.button("Import", type="primary", key=session.key("data.import")):
        with widgets.errors():
            st.session_state[_DONE] = save()
            st.session_state[_ROUND] = st.session_state.get(_ROUND, 0) + 1
            st.rerun()


def _options(project: Project, request: ImportRequest) -> tuple[ImportRequest, int | None, bool]:
    """With the depth, and whether runs may be replaced."""
    kinds = {given.kind for given in request.inputs}
    depth, replaces = None, False
    row = st.container(horizontal=True, vertical_alignment="bottom", gap="medium")
    if Kind.RUN in kinds:
        depth = row.number_input(
            "Pool each run's top",
            0,
            MAX_DEPTH,
            project.settings.depth,
            width=160,
            key=session.key("data.pool_depth"),
            help="How many of a run's passages are judged for each query. With 0, the run is only scored.",
        )
        replaces = len(project.runs()) > 0 and row.checkbox(
            "Replace runs of the same name", key=session.key("data.replace")
        )
    if Kind.PASSAGES in kinds and row.checkbox(
        "Keep only passages that runs, pairs or labels name", key=session.key("data.only_named")
    ):
        request = replace(request, only_named=True)
    if corpora_made := project.corpora().query("passages > 0")["name"].tolist():
        name = row.selectbox(
            "Corpus",
            corpora_made[::-1],
            index=None,
            placeholder="Decide from the texts",
            accept_new_options=True,
            width=240,
            key=session.key(f"data.corpus.{st.session_state.get(_ROUND, 0)}"),
            help="A corpus is the passages under one chunking, or in one week. Type a name to start a new one.",
        )
        keeps = row.checkbox(
            "Keep the labels of passages whose text has changed",
            key=session.key(f"data.keep_labels.{st.session_state.get(_ROUND, 0)}"),
        )
        request = replace(request, corpus=name, on_change="keep" if keeps else "rejudge")
    return request, depth, replaces


def _report(imported: Imported, dry_run: bool) -> None:
    widgets.notice(imported.sentence(dry_run), "info" if dry_run else "success")
    if notes := [note for note in imported.notes if not (dry_run and isinstance(note, HostNotice))]:
        widgets.caption("\n".join(notes))
