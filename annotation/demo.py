"""The demo project, made from the sample data."""

import polars as pl

from annotation.paths import SAMPLE_DATA
from annotation.project import Project
from annotation.workspace import Workspace

NAME = "demo"
_LONG_CHUNKS, _LONG_RUN = "long-chunks", "bm25-long-chunks"


def ensure_demo(workspace: Workspace) -> Project:
    """The demo project, built if it is not there yet. Labels that a visitor has given stay as they are."""
    if NAME not in workspace.projects(archived=True):
        guidelines = (SAMPLE_DATA / "guidelines.md").read_text(encoding="utf-8")
        workspace.create_project(NAME, "graded", judges_per_pair=2, guidelines=guidelines)
    project = workspace.project(NAME)
    # Each import is all or nothing, so the next start takes up an interrupted one.
    done = len(project.imports())
    if done or not project.has_pairs():
        for step in (_import_long_chunks, _import_articles, _search_long_chunks, _label_long_chunks)[done:]:
            step(project)
    return project


def _import_long_chunks(project: Project) -> None:
    """A second chunking, of two articles a chunk. It comes first, so that exports are of the articles."""
    articles = pl.read_csv(SAMPLE_DATA / "passages.csv").with_row_index()
    chunks = articles.group_by(pl.col("index") // 2, maintain_order=True).agg(
        doc_id=pl.col("doc_id").str.join("-"),
        text=pl.concat_str("title", "text", separator=". ").str.join("\n\n"),
    )
    project.import_data(passages=chunks.drop("index"), corpus=_LONG_CHUNKS)


def _import_articles(project: Project) -> None:
    project.import_data(
        queries=SAMPLE_DATA / "queries.csv",
        passages=SAMPLE_DATA / "passages.csv",
        runs=[SAMPLE_DATA / "runs"],
        labels=SAMPLE_DATA / "simulated-labels.csv",
        model_labels=SAMPLE_DATA / "model-labels.txt",
        corpus="articles",
    )


def _search_long_chunks(project: Project) -> None:
    project.add_bm25_run(_LONG_RUN, corpus=_LONG_CHUNKS)


def _label_long_chunks(project: Project) -> None:
    """Where no label was carried, a simulated judge gives a chunk the model's higher grade for its two articles."""
    grades = project.model_labels().set_index(["query_id", "doc_id"])["label"].to_dict()
    labels = {
        query_id: {
            doc_id: max(grades.get((query_id, article), 0) for article in doc_id.split("-"))
            for doc_id in project.results(_LONG_RUN, query_id).query("relevance.isna()")["doc_id"]
        }
        for query_id in project.query_texts()
    }
    project.import_data(labels=labels, judge="simulated-long-chunks", corpus=_LONG_CHUNKS)
