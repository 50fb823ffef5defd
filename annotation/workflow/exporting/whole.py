"""The archive, as one of the exports."""

import shlex

from annotation.workflow import archive, progress
from annotation.workflow.exporting.qrels import describe
from annotation.workflow.exporting.request import Draft, Request
from annotation.workflow.scope import Tx


def whole_project(tx: Tx, request: Request, path: str) -> Draft:
    status = progress.status(tx)
    notes = [
        f"Pairs: {status.pairs:,}. Labels: {status.judgments:,}. Judges: {status.judges:,}. Runs: {status.runs:,}.",
        describe(tx.settings.scale),
        f"Disputed pairs: {status.disputed:,}.",
        "It also holds the settings, texts, every earlier label, decisions, snapshots and models' labels.",
        "Left out are sign-ins, links and reserved pairs, so judges need new invitations.",
    ]
    return Draft(archive.files(tx), notes, f"annotation import-archive {shlex.quote(path)}")
