"""The sample data's simulated judges are its model's labels plus noise, so they cannot test that model."""

from collections.abc import Iterable

from annotation.frames import IDS
from annotation.paths import SAMPLE_DATA
from annotation.qrels import models
from annotation.qrels.labels import ProjectLabels

_SIMULATED = "simulated"


def judges_made_from(labels: ProjectLabels, model: models.Model, judges: Iterable[str]) -> list[str]:
    """The simulated ones among these, if the model's labels are the sample's."""
    if not (simulated := [name for name in judges if name.startswith(_SIMULATED)]):
        return []
    lines = (SAMPLE_DATA / "model-labels.txt").read_text(encoding="utf-8").splitlines()
    sample = {(query_id, doc_id, int(grade)) for query_id, _, doc_id, grade in map(str.split, lines)}
    own = labels.contents.with_ids(models.labels_of(labels, model)).select(*IDS, "label")
    return simulated if sample.issuperset(own.iter_rows()) else []
