"""The archive, as one of the exports."""

import shlex

from annotation.wording import counted
from annotation.workflow import archive, labels, progress
from annotation.workflow.exporting.qrels import standards
from annotation.workflow.exporting.request import Draft, Request
from annotation.workflow.scope import Tx


def whole_project(tx: Tx, request: Request, path: str) -> Draft:
    status = progress.status(tx)
    notes = [
        f"{counted(status.pairs, 'pair')}, with {counted(status.judgments, 'label')}.",
        *standards(tx.settings.scale, labels.consensus(tx)),
        "It also holds the settings, texts, runs, every earlier label, decisions, snapshots and models' labels.",
        "Left out: sign-ins, links and reserved pairs, so judges need new invitations.",
    ]
    return Draft(archive.files(tx), notes, f"annotation import-archive {shlex.quote(path)}")
