"""Hands a project's work to other tools. A new format is a file here that makes a `Draft`, and a row below."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import IO

from annotation.corpus.contents import Contents
from annotation.errors import InputError
from annotation.exports import (
    archive,
    beir,
    opensearch,
    output,
    quepid,
    rank_eval,
    ranklib,
    ranx,
    serialising,
    trec,
)
from annotation.exports.judgments import raw_judgments
from annotation.exports.request import Caveat, Draft, ExportSummary, file_stem
from annotation.exports.request import ExportRequest as ExportRequest
from annotation.exports.triplets import triplets
from annotation.qrels import snapshots
from annotation.qrels.labels import ProjectLabels
from annotation.store.transactions import ProjectStore


@dataclass(frozen=True)
class ExportFormat:
    title: str
    file_name: str
    """How its file's name ends. A folder is sent as a zip file."""
    draft: Callable[[ProjectLabels, ExportRequest, str], Draft]
    """Takes the path as well, for the commands that it suggests."""
    options: tuple[str, ...] = ()
    """The fields of `ExportRequest` that it takes."""
    by_suffix: dict[str, str] = field(default_factory=dict)
    """The formats that take its place in a file whose name ends so."""
    restores_project: bool = False
    """It can be imported as a new project, and so is never unpacked into a folder."""

    @property
    def is_text(self) -> bool:
        return not self.file_name.endswith((".zip", ".parquet"))


_NO_WEIGHTS = Caveat(
    "The queries' weights are not in this file. Other tools count every query alike, "
    "so their means match this app's unweighted means."
)
_QRELS = ("corpus", "snapshot", "fill_from")
EXPORT_FORMATS = {
    "trec": ExportFormat("TREC qrels", "qrels.txt", trec.graded_qrels, _QRELS),
    "trec-binary": ExportFormat("TREC qrels, binary", "qrels-binary.txt", trec.binary_qrels, _QRELS),
    "ranx": ExportFormat("ranx qrels (JSON)", "qrels.json", ranx.nested_qrels, _QRELS),
    "beir": ExportFormat("BEIR data set", "beir.zip", beir.data_set, _QRELS),
    "quepid": ExportFormat("Quepid ratings (CSV)", "quepid.csv", quepid.ratings, _QRELS),
    "quepid-rre": ExportFormat(
        "Quepid ratings (JSON, quepid-rre)", "quepid.json", quepid.rre_ratings, _QRELS
    ),
    "opensearch": ExportFormat("OpenSearch judgments", "opensearch.json", opensearch.judgment_list, _QRELS),
    "opensearch-parts": ExportFormat(
        "OpenSearch judgments (opensearch-parts)", "opensearch.zip", opensearch.judgment_lists, _QRELS
    ),
    "rank-eval": ExportFormat(
        "Elasticsearch _rank_eval body", "rank-eval.json", rank_eval.body, (*_QRELS, "index")
    ),
    "ranklib": ExportFormat("RankLib judgments", "ranklib.txt", ranklib.judgment_list, _QRELS),
    "ranklib-any-id": ExportFormat(
        "RankLib judgments (ranklib-any-id)", "ranklib.txt", ranklib.judgment_list_with_any_id, _QRELS
    ),
    "triplets": ExportFormat(
        "Training triplets", "triplets.jsonl", triplets, ("corpus", "snapshot", "negatives_up_to")
    ),
    "judgments": ExportFormat(
        "Raw judgments (CSV)",
        "judgments.csv",
        partial(raw_judgments, serialising.spreadsheet),
        ("snapshot",),
        by_suffix={".jsonl": "judgments-jsonl", ".parquet": "judgments-parquet"},
    ),
    "judgments-jsonl": ExportFormat(
        "Raw judgments (JSON Lines)",
        "judgments.jsonl",
        partial(raw_judgments, serialising.json_lines),
        ("snapshot",),
    ),
    "judgments-parquet": ExportFormat(
        "Raw judgments (Parquet)",
        "judgments.parquet",
        partial(raw_judgments, serialising.parquet),
        ("snapshot",),
    ),
    "runs": ExportFormat(
        "Runs (TREC)", "runs.zip", trec.run_files, ("corpus",), by_suffix={".json": "runs-json"}
    ),
    "runs-json": ExportFormat("Runs (JSON, for ranx and BEIR)", "runs-json.zip", ranx.run_files, ("corpus",)),
    "archive": ExportFormat(
        "The whole project (archive)", "archive.zip", archive.whole_project, restores_project=True
    ),
}


def describe(store: ProjectStore, request: ExportRequest) -> ExportSummary:
    """What `export` would say, without writing anything."""
    return _run(store, _format(request), request, None, lambda content: None)


def export(
    store: ProjectStore, request: ExportRequest, to: str | os.PathLike[str] | IO[bytes]
) -> ExportSummary:
    chosen = _format(request)
    if not isinstance(to, str | os.PathLike):
        return _run(store, chosen, request, None, lambda content: output.send(content, to))
    path = Path(to).expanduser()
    _spare_database(store, path)
    chosen = EXPORT_FORMATS[chosen.by_suffix.get(Path(path.name.removesuffix(".gz")).suffix, request.format)]

    def save(content: output.Content | output.Folder) -> None:
        if isinstance(content, dict) and path.suffix.lower() != ".zip" and not chosen.restores_project:
            output.save_folder(content, path)
        else:
            output.save(content, path, private=chosen.restores_project)

    return _run(store, chosen, request, str(path), save)


def _run(
    store: ProjectStore,
    chosen: ExportFormat,
    request: ExportRequest,
    path: str | None,
    put: Callable[[output.Content | output.Folder], None],
) -> ExportSummary:
    # One transaction, so that the files and the notes show the same moment while people go on judging.
    with store.read() as tx:
        settings = tx.settings if request.snapshot is None else snapshots.named(tx, request.snapshot).settings
        names = [settings.name, request.corpus, request.snapshot, request.fill_from and "model-filled"]
        file_name = "-".join([*(file_stem(name)[:60] for name in names if name), chosen.file_name])
        draft = chosen.draft(ProjectLabels.of(tx), request, path or file_name)
        put(draft.content)
        drops_weights = "snapshot" in chosen.options and bool(Contents.of(tx).query_weights)
    return ExportSummary((*draft.notes, *[_NO_WEIGHTS] * drops_weights), draft.usage, file_name)


def _format(request: ExportRequest) -> ExportFormat:
    if request.format not in EXPORT_FORMATS:
        raise InputError(f'Unknown format "{request.format}". Use {", ".join(EXPORT_FORMATS)}.')
    chosen = EXPORT_FORMATS[request.format]
    for option, value in vars(request).items():
        if value is not None and option not in ("format", *chosen.options):
            takers = ", ".join(name for name, other in EXPORT_FORMATS.items() if option in other.options)
            raise InputError(
                f'The option "{option.replace("_", "-")}" does not apply to {request.format}, only to {takers}.'
            )
    if request.snapshot is not None and request.fill_from is not None:
        raise InputError("A snapshot is exported as it was taken, so it cannot be filled from a model.")
    return chosen


def _spare_database(store: ProjectStore, path: Path) -> None:
    database = store.database.path
    if database and str(path.resolve()) in (f"{database.resolve()}{end}" for end in ("", "-wal", "-shm")):
        raise InputError("this is the database itself. Export to another file.", str(path))
