"""How far a project's labels can be trusted, for a reader who has no way into the app."""

from collections.abc import Iterator
from dataclasses import dataclass

from annotation.agreement import findings
from annotation.agreement import of_project as agreement
from annotation.assistant import of_project as assistant
from annotation.publishing.provenance import Provenance
from annotation.qrels.labels import ProjectLabels
from annotation.reports.text_table import TextTable
from annotation.wording import counted

_NEWEST_CHECKS, _MODELS, _JUDGES = 3, 2, 50
_AS_GOOD = {
    "yes": "are about as good as one more judge's",
    "no": "cannot replace a judge's",
    "unsure": "are not known to be as good as a judge's",
}


@dataclass(frozen=True)
class Trust:
    figures: dict[str, str]
    sentences: list[str]
    judges: TextTable | None
    """The only part that names them, and only on request."""

    @classmethod
    def of(cls, labels: ProjectLabels, name_judges: bool) -> "Trust":
        found = Provenance.of(labels)
        figures = {
            "Pairs with a label": f"{found.labelled:,}",
            "Unjudged": f"{found.unlabelled:,}",
            "Disputed": f"{found.disputed:,}",
            "Carried": f"{found.carried:,}",
            "Alpha": "–" if found.alpha.alpha is None else f"{found.alpha.alpha:z.2f}",
        }
        judges = agreement.report(labels, score_runs=False).layout.judges() if name_judges else None
        sentences = list(_sentences(labels, found)) if found.labelled else ["No pair has a label yet."]
        sentences += _about_models(labels, found)
        return cls(figures, sentences, judges and judges.shortened(first=_JUDGES))


def _sentences(labels: ProjectLabels, found: Provenance) -> Iterator[str]:
    scale = labels.settings.scale
    yield " ".join(
        [
            *found.about_sources(),
            f"A passage is relevant from grade {scale.relevant_from} ({scale.names[scale.relevant_from]}).",
        ]
    )
    if (corpora := len(labels.contents.corpora)) > 1:
        yield f"These counts cover all {corpora:,} corpora of the project. A run is scored within its own."
    yield " ".join([found.about_agreement(), *findings.reading(found.alpha)])
    yield from found.about_disputes()
    if found.unlabelled:
        yield (
            f"There is no label for {found.unlabelled:,} of the pool's {counted(found.pairs, 'pair')}. "
            "Where those could change a result, the report gives a range or calls it undecided."
        )
    yield from found.about_carrying()
    checks = found.carrying_checks
    stopped = [check for check in checks[:-_NEWEST_CHECKS] if check.stopped]
    yield from (check.sentence() for check in [*stopped[-_NEWEST_CHECKS:], *checks[-_NEWEST_CHECKS:]])


def _about_models(labels: ProjectLabels, found: Provenance) -> Iterator[str]:
    yield from found.about_models()
    for model in found.models[:_MODELS]:
        # Not the verdict's own sentence, which may name judges.
        yield f"The labels of {model.title} {_AS_GOOD[assistant.report(labels, model).verdict.answer]}."
