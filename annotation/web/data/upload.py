"""Uploaded files, on Data and on New project: what each holds, and the import that they make together."""

from collections.abc import Collection, Sequence

import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from streamlit.runtime.uploaded_file_manager import UploadedFile

from annotation import MAX_DEPTH, ImportRequest, Kind, Scale
from annotation.web import widgets
from annotation.web.auth import session
from annotation.web.data import archive, one_file
from annotation.wording import quoted


def ask(label: str, name: str) -> tuple[list[UploadedFile], bool]:
    """The files to import, and whether there is also an archive, which is offered as a project of its own."""
    uploads = st.file_uploader(label, accept_multiple_files=True, key=session.key(name))
    others = []
    with st.container():
        for upload in uploads:
            if archived := archive.name_in(upload):
                archive.offer(upload, archived)
            else:
                others.append(upload)
    return others, len(others) < len(uploads)


class Files:
    """Shows each file with its questions. Its labels get their grades later, since they may decide the scale."""

    def __init__(self, uploads: Sequence[UploadedFile], scale: Scale) -> None:
        self._tables = [(upload.name, one_file.read(upload, scale)) for upload in uploads]
        read = [table for _, tables in self._tables for table in tables if table]
        self.ids = [upload.file_id for upload in uploads]
        self.kinds = {table.given.kind for table in read}
        self.label_values = {value for table in read for value in table.label_values}

    def request(self, scale: Scale, place: DeltaGenerator, only_named: bool = False) -> ImportRequest | None:
        """None while a file has an open question, which is then said in `place`."""
        inputs = [
            (name, one_file.graded(table, scale) if table else None)
            for name, tables in self._tables
            for table in tables
        ]
        if unsettled := dict.fromkeys(name for name, given in inputs if not given):
            with place:
                widgets.notice(f"Nothing can be imported yet. Check {quoted(unsettled)} below.", "warning")
            return None
        return ImportRequest([given for _, given in inputs if given], only_named=only_named)


def pooling(kinds: Collection[Kind], usual_depth: int) -> tuple[int | None, bool]:
    """The runs' depth, and whether to leave out the passages that nothing names."""
    depth = None
    if Kind.RUN in kinds:
        depth = st.number_input(
            "Pool depth",
            0,
            MAX_DEPTH,
            usual_depth,
            width=160,
            key=session.key("data.pool_depth"),
            help="How many of a run's passages are judged for each query. With 0, the run is only scored.",
        )
    only_named = Kind.PASSAGES in kinds and st.checkbox(
        "Keep only the passages that are in a run, pair or label", key=session.key("data.only_named")
    )
    return depth, only_named
