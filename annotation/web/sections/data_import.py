"""The Data page's import: upload, check each file, see what would be added, import."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import streamlit as st

from annotation.errors import AnnotationError
from annotation.formats.readers.part import CANNOT_JUDGE
from annotation.formats.request import Progress, Request
from annotation.formats.roles import Kind
from annotation.formats.tables.grading import SKIP, OffScaleError
from annotation.web import widgets
from annotation.web.sections import data_file
from annotation.workflow.importing import Imported
from annotation.workflow.progress import Status
from annotation.workflow.settings import MAX_DEPTH
from annotation.workspace import Project

_ROUND = "data.round"  # A new key is the only way to empty an uploader.
_DONE = "data.done"
_MOST_VALUES = 40


def show(project: Project, status: Status) -> None:
    uploads = st.file_uploader(
        "CSV, TSV, xlsx, JSON, JSON Lines or Parquet; TREC runs, qrels and topics; a zipped BEIR folder; gzip too",
        accept_multiple_files=True,
        key=f"data.files.{st.session_state.get(_ROUND, 0)}",
    )
    if not uploads:
        if done := st.session_state.pop(_DONE, None):
            _report(done, dry_run=False)
            if status.labels_needed:
                widgets.link("judge", "Start judging")
        return
    inputs = [data_file.choose(upload, project.settings.scale) for upload in uploads]
    if not all(inputs):
        return
    request, depth, replaces = _options(project, Request([given for given in inputs if given]))

    def preview(request: Request) -> Imported | AnnotationError:
        asked = [upload.file_id for upload in uploads], repr(request), depth, replaces, status
        name = f"data.preview.{bool(request.label_map)}"
        if st.session_state.get(name, [None])[0] != asked:
            try:
                with _progress_bar() as progress:
                    found: Imported | AnnotationError = project.import_request(
                        request, depth=depth, replace=replaces, dry_run=True, progress=progress
                    )
            except AnnotationError as error:
                found = error.with_traceback(None)
            st.session_state[name] = asked, found
        outcome: Imported | AnnotationError = st.session_state[name][1]
        return outcome

    outcome = preview(request)
    if isinstance(outcome, OffScaleError) and len(outcome.proposal) <= _MOST_VALUES:
        if not (label_map := _label_map(project, outcome)):
            return
        request = replace(request, label_map=label_map)
        outcome = preview(request)
    if isinstance(outcome, AnnotationError):
        widgets.notice(data_file.without_flags(str(outcome)), "error")
        return
    _report(outcome, dry_run=True)
    if st.button("Import", type="primary"):
        with widgets.errors(), _progress_bar() as progress:
            st.session_state[_DONE] = project.import_request(
                request, depth=depth, replace=replaces, progress=progress
            )
            st.session_state[_ROUND] = st.session_state.get(_ROUND, 0) + 1
            st.rerun()


def _options(project: Project, request: Request) -> tuple[Request, int | None, bool]:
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
            help="0 only scores the run.",
        )
        replaces = row.checkbox("Replace runs of the same name")
    if Kind.PASSAGES in kinds and row.checkbox("Keep only passages that runs, pairs or labels name"):
        request = replace(request, only_named=True)
    return request, depth, replaces


def _label_map(project: Project, error: OffScaleError) -> dict[object, object]:
    """Empty until every value has been given a meaning."""
    widgets.notice(data_file.without_flags(str(error)), "warning")
    grades = enumerate(project.settings.scale.grades)
    choices: dict[object, str] = {number: f"{number}: {grade.name}" for number, grade in grades}
    choices |= {CANNOT_JUDGE: "Can't judge", SKIP: "Leave out"}
    label_map: dict[object, object] = {}
    row = st.container(horizontal=True)
    for place, (value, grade) in enumerate(error.proposal.items()):
        with row.container(width=200, gap=None):
            widgets.caption(value)
            label_map[value] = st.selectbox(
                f"Grade for value {place + 1}",
                choices,
                grade,
                format_func=choices.__getitem__,
                key=f"data.map.{error.source}.{value}",
                placeholder="Choose a grade",
                label_visibility="collapsed",
            )
    return {} if None in label_map.values() else label_map


def _report(imported: Imported, dry_run: bool) -> None:
    widgets.notice(imported.sentence(dry_run), "info" if dry_run else "success")
    if imported.notes:
        widgets.caption("\n".join(map(data_file.without_flags, imported.notes)))


@contextmanager
def _progress_bar() -> Iterator[Progress]:
    place, shown_at = st.empty(), 0.0

    def draw(step: str, share: float) -> None:
        nonlocal shown_at
        if share >= 1 or time.monotonic() > shown_at + 0.2:
            shown_at = time.monotonic()
            with place.container(gap=None):
                widgets.caption(step)
                st.progress(min(share, 1.0))

    try:
        yield draw
    finally:
        place.empty()
