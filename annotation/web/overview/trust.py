"""The Overview's line on whether the labels can be trusted."""

from typing import TYPE_CHECKING

from annotation import Project, Status, span
from annotation.web import widgets
from annotation.web.auth import session
from annotation.web.overview.heading import question
from annotation.web.overview.recent import recent
from annotation.wording import counted

if TYPE_CHECKING:
    from annotation import AgreementReport

_KINDS: dict[str, widgets.NoticeKind] = {
    "good": "success",
    "tentative": "info",
    "poor": "warning",
    "unknown": "info",
}


def show(project: Project, status: Status) -> "AgreementReport | None":
    if not status.judged_pairs:
        return None
    question("Can the labels be trusted?", "agreement" if session.may_change() else None, "See the agreement")
    found = recent(project, status, "agreement", lambda: project.agreement(score_runs=False))
    sentences, kind = [found.trust_sentence], _KINDS[found.trust_level]
    if found.alpha is not None and found.interval:
        sentences.append(f"Alpha is {found.alpha:{found.style}} (95% interval: {span(found.interval)}).")
    if flagged := sum(judge.flag is not None for judge in found.judges):
        sentences.append(f"The labels of {counted(flagged, 'judge')} differ clearly from the others'.")
        kind = "warning"
    widgets.notice(" ".join(sentences), kind)
    return found
