"""The one measure by which a series is followed."""

from collections.abc import Sequence

from annotation.metrics import of_project
from annotation.metrics.measures import Measure
from annotation.metrics.study import Coverage, Measures, Study
from annotation.metrics.unjudged import TOP
from annotation.qrels.labels import ProjectLabels


def prepared(
    labels: ProjectLabels, coverage: Coverage, names: Sequence[str], measures: Measures
) -> tuple[Study, list[Measure]]:
    """The default is nDCG@10, unless these runs' chunkings or the judging order rule that out."""
    if not of_project.cut_alike(labels.contents, names):
        default = "Answers"
    elif coverage is Coverage.FIRST_HITS:
        default = f"RR@{labels.settings.cutoff}"
    else:
        default = f"nDCG@{TOP}"
    return of_project.prepared(labels, coverage, names, measures, [default])
