"""The archive, as one of the exports."""

import shlex

from annotation.exports.qrels import standards
from annotation.exports.request import Draft, ExportRequest
from annotation.projects import progress
from annotation.projects.stored import archive
from annotation.qrels.labels import ProjectLabels
from annotation.wording import counted


def whole_project(labels: ProjectLabels, request: ExportRequest, path: str) -> Draft:
    status = progress.status(labels)
    notes = [
        f"The archive has {counted(status.pairs, 'pair')}, with {counted(status.judgments, 'label')}.",
        *standards(labels.settings.scale, labels.qrels),
        "It also holds the settings, texts, runs, every earlier label, decisions, snapshots and models' labels.",
        "It holds no sign-ins, links or reservations, so judges need new invitations.",
    ]
    return Draft(archive.files(labels.tx), notes, f"annotation import-archive {shlex.quote(path)}")
