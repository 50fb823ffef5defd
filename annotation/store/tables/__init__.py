"""The schema. The classes in this folder define it, and statements are built on the tables named here."""

from annotation.store.tables import contents, judgments, models, people, projects, snapshots  # noqa: F401
from annotation.store.tables.base import metadata as metadata

workspace = metadata.tables["workspace"]
project = metadata.tables["project"]
guideline = metadata.tables["guideline"]
judge = metadata.tables["judge"]
credential = metadata.tables["credential"]
query = metadata.tables["query"]
passage = metadata.tables["passage"]
pair = metadata.tables["pair"]
run = metadata.tables["run"]
judgment = metadata.tables["judgment"]
decision = metadata.tables["decision"]
reservation = metadata.tables["reservation"]
snapshot = metadata.tables["snapshot"]
model = metadata.tables["model"]
model_label = metadata.tables["model_label"]
model_failure = metadata.tables["model_failure"]
model_prompt = metadata.tables["model_prompt"]
model_job = metadata.tables["model_job"]
