"""The `annotation` command. Each command imports what it needs when it runs, so `--help` is quick."""

import atexit
import gc
import os
import traceback
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from annotation import console
from annotation.cli import (
    agreement,
    assigning,
    assistant,
    corpora,
    editing,
    estimation,
    exports,
    hints,
    importing,
    imports,
    metrics,
    monitoring,
    projects,
    publishing,
    pulling,
    review,
    serving,
    store,
    team,
)
from annotation.cli.advice import advised
from annotation.cli.options import GlobalOptions, ProjectName
from annotation.cli.output import say
from annotation.errors import AnnotationError


class _Commands(TyperGroup):
    def invoke(self, ctx: Any) -> object:  # Typer's releases differ in which `Context` this is.
        """Errors are worded here, where it is still known which command ran."""
        try:
            return super().invoke(ctx)
        except AnnotationError as error:
            say(f"Error: {advised(ctx, error.message, error.advice)}", err=True)
            raise typer.Exit(_error_code(ctx)) from None
        except BrokenPipeError:  # Typer ends quietly, as after `| head`.
            raise
        except OSError as error:
            say(f"Error: {error}", err=True)
            raise typer.Exit(_error_code(ctx)) from None
        except BaseException as error:  # A panic in Polars is no `Exception`.
            # Python ends with 1 too. Typer's own exceptions bring their codes, and a wrong option's is 2.
            if _error_code(ctx) == 1 or hasattr(error, "exit_code") or isinstance(error, KeyboardInterrupt):
                raise
            traceback.print_exc()
            raise typer.Exit(_error_code(ctx)) from None


def _error_code(context: typer.Context) -> int:
    """From `check`, 1 means a regression."""
    return 2 if context.invoked_subcommand == "check" else 1


app = typer.Typer(
    cls=_Commands,
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for module in (
    serving,
    projects,
    importing,
    imports,
    pulling,
    editing,
    corpora,
    team,
    assigning,
    agreement,
    review,
    metrics,
    monitoring,
    estimation,
    assistant,
    hints,
    publishing,
    exports,
    store,
):
    app.add_typer(module.commands)


@app.callback()
def shared_options(
    context: typer.Context,
    db: Annotated[
        str | None,
        typer.Option(
            metavar="PATH_OR_URL", help="The database. Default: $ANNOTATION_DB, else annotation.db."
        ),
    ] = None,
    project: ProjectName = None,
) -> None:
    """Judge query-passage pairs, measure agreement, export qrels and score runs."""
    context.obj = GlobalOptions(db, project)


def _start_and_end_sooner() -> None:
    """The only tuning of the interpreter. Without it `python -m benchmarks.scoring` misses all three of its targets.

    Collecting garbage while the libraries load and again at the end, and starting numpy's idle threads, take
    about a quarter of the time that a command on small files does.
    """
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def main() -> None:
    _start_and_end_sooner()
    console.accept_any_text()
    app(prog_name="annotation")
