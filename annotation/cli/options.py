"""The options that several commands share, and the database and project that they name."""

from itertools import islice
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import typer
from typer.core import TyperCommand, TyperOption

if TYPE_CHECKING:
    from annotation import Project, Workspace

ProjectName = Annotated[
    str | None,
    typer.Option(
        "--project", "-p", metavar="NAME", help="The project. It is needed only if there are several."
    ),
]
CorpusName = Annotated[
    str | None,
    typer.Option(
        "--corpus", metavar="NAME", help="A corpus that `annotation corpora` lists. Default: the newest."
    ),
]
RunDate = Annotated[
    str | None,
    typer.Option("--date", metavar="DATE", help="The run's date in its series, such as 2026-03-31."),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object and nothing else.")]
ColumnRoles = Annotated[
    list[str] | None,
    typer.Option(
        "--column",
        metavar="[FILE:]ROLE=HEADER",
        help="What a column holds, such as passage=name or run.csv:ignore=query. Repeatable.",
    ),
]
LabelMap = Annotated[
    list[str] | None,
    typer.Option(
        "--map",
        metavar="[FILE:]VALUE=GRADE",
        help='The grade for each label in the file, such as "Exact=3,Partial=1".',
    ),
]
AllRelevant = Annotated[
    bool,
    typer.Option("--all-relevant", help="Count every pair as relevant in a table that has no label column."),
]
UnnamedJudges = Annotated[
    bool,
    typer.Option(
        "--unnamed-judges",
        help="If a file names no judges, treat each label of a pair as coming from a different judge.",
    ),
]
SheetNames = Annotated[
    list[str] | None,
    typer.Option("--sheet", metavar="[FILE:]NAME", help="The sheet to read in a workbook. Repeatable."),
]
HeaderRowNumbers = Annotated[
    list[str] | None,
    typer.Option(
        "--header-row",
        metavar="[FILE:]ROW",
        help="The number of the header row, counted from 1. Use 0 if there is no header. Repeatable.",
    ),
]

_FILE_OPTIONS = ("--queries", "--passages", "--run", "--pairs", "--labels", "--gold", "--model-labels")
_TAKE_MANY = (*_FILE_OPTIONS, "--query", "--tag")


class GlobCommand(TyperCommand):
    """Lets an option take all the files that a shell makes of `runs/*.txt`, or several ids."""

    # Typer's releases differ in their `Context`.
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        options = [each for each in self.params if isinstance(each, TyperOption)]
        with_value = {name for each in options if not each.is_flag for name in each.opts}
        # `agreement --run a.txt labels.csv` has its argument last.
        awaits_argument = len(options) < len(self.params)
        spelled: list[str] = []
        last, words = "", iter(args)
        for word in words:
            if word.startswith("-"):
                last = word.partition("=")[0]
                spelled += [word, *islice(words, int(word in with_value))]
            elif last in _TAKE_MANY and not awaits_argument:
                spelled += [last, word]
            else:
                spelled.append(word)
                last, awaits_argument = "", False
        return super().parse_args(ctx, spelled)


class GlobalOptions(NamedTuple):
    """The options given before the command."""

    db: str | None
    project: str | None


def open_workspace(context: typer.Context, *, create: bool = False) -> "Workspace":
    """The database that was asked for. Only commands that start something make a missing one."""
    from annotation import Workspace

    return context.with_resource(Workspace(context.obj.db, create=create))


def open_project(context: typer.Context, name: str | None) -> "Project":
    return open_workspace(context).project(name or context.obj.project)
