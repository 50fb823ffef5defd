"""The advice of errors and notes as options and commands, ready to paste into a shell."""

import re
import shlex
from collections.abc import Iterable, Iterator, Mapping

import typer
from typer.core import TyperGroup

from annotation.advice import Advice, Note, with_ways_out

# Any other argument's option is its name with dashes.
_OPTIONS = {"columns": "--column", "label_map": "--map", "measures": "-m", "project": "-p", "runs": "--run"}


def advised(context: typer.Context, sentence: str, advice: Iterable[Advice]) -> str:
    """`Which column holds the labels? (--column label=HEADER)`, without options that this command lacks."""
    offered = _offered_options(context)
    usable = [each for each in advice if each.command or offered >= set(map(_option, each.arguments))]
    return with_ways_out(sentence, map(as_typed, usable))


def advised_notes(context: typer.Context, notes: Iterable[str]) -> list[str]:
    return [advised(context, note, note.advice) if isinstance(note, Note) else note for note in notes]


def advised_json(context: typer.Context, value: object) -> object:
    """The same value, with each note in it followed by its advice."""
    if isinstance(value, Note):
        return advised(context, value, value.advice)
    if isinstance(value, Mapping):
        return {key: advised_json(context, item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [advised_json(context, item) for item in value]
    return value


def as_typed(advice: Advice) -> str:
    command = [f"annotation {advice.command}"] if advice.command else []
    options = [words for name, value in advice.arguments.items() for words in _with_value(name, value)]
    return " ".join([*command, *options])


def _with_value(name: str, value: object, file: str = "") -> Iterator[str]:
    option = _option(name)
    if isinstance(value, bool):
        yield option if value else option.replace("--", "--no-")
    elif isinstance(value, Mapping) and any(isinstance(own, Mapping) for own in value.values()):
        yield from (words for path, own in value.items() for words in _with_value(name, own, f"{path}:"))
    elif isinstance(value, Mapping) and name in ("sheet", "header_row"):
        yield from (f"{option} {_word(f'{path}:{own}')}" for path, own in value.items())
    elif isinstance(value, Mapping) and name == "label_map":
        yield f"{option} {_in_quotes(file + ','.join(f'{label}={grade}' for label, grade in value.items()))}"
    elif isinstance(value, Mapping):
        yield from (
            f"{option} {_word(f'{file}{key}={one}')}" for key, some in value.items() for one in _each(some)
        )
    else:
        yield from (f"{option} {_word(str(one))}" for one in _each(value))


def _option(name: str) -> str:
    return _OPTIONS.get(name, f"--{name.replace('_', '-')}")


def _each(value: object) -> Iterable[object]:
    return value if isinstance(value, list | tuple) else [value]


def _word(text: str) -> str:
    return text if re.fullmatch(r"[\w@%+=:,./-]+", text) else _in_quotes(text)


def _in_quotes(text: str) -> str:
    """Double quotes work on Windows too, but a POSIX shell reads some signs inside them."""
    return shlex.quote(text) if re.search(r'["$`\\!]', text) else f'"{text}"'


def _offered_options(context: typer.Context) -> set[str]:
    """Those of the running command, and those that come before any command."""
    root = context.find_root()
    parameters = list(root.command.params)
    if isinstance(root.command, TyperGroup) and root.invoked_subcommand:
        parameters += root.command.commands[root.invoked_subcommand].params
    return {option for parameter in parameters for option in parameter.opts}
