"""Parse JSON and JSON Lines, within the limit on nesting."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from annotation.errors import InputError
from annotation.formats import limits
from annotation.formats.sheet import refuse_half_characters


class _RepeatedKeyError(ValueError):
    pass


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    merged = dict(pairs)
    if len(merged) < len(pairs):
        for key, value in pairs:
            if value is not merged[key] and value != merged[key]:
                raise _RepeatedKeyError(key)
    return merged


# A fraction stays as it was typed, since it may be an id.
_DOCUMENT = json.JSONDecoder(object_pairs_hook=_object, parse_float=str, strict=False)
_LINE = json.JSONDecoder(parse_float=str, strict=False)


def parse_json(text: str, source: str, line: int | None = None) -> Any:
    """A whole file, or the one `line` of it."""
    parts = text.count("[") + text.count("{")
    if parts > max(limits.JSON_PARTS_FREE, len(text) / limits.JSON_PART_CHARACTERS):
        raise InputError(
            f"there are {parts:,} lists and objects, which is too many for a file of this size.", source, line
        )
    try:
        value = (_LINE if line else _DOCUMENT).decode(text)
    except json.JSONDecodeError as error:
        problem = f"this is not valid JSON: {error.msg.removesuffix(' at')} at character {error.colno}."
        raise InputError(problem, source, line or error.lineno) from error
    except _RepeatedKeyError as error:
        key = json.dumps(error.args[0], ensure_ascii=False)
        line = line or _line_of_repeat(text, key)
        raise InputError(
            f"the key {key} appears twice in one object, with two values.", source, line
        ) from error
    except RecursionError as error:
        raise _too_deep(source, line) from error
    except ValueError as error:
        raise InputError("a number has too many digits.", source, line) from error
    if parts > limits.NESTING:
        check_nesting(value, source, line)
    if "\\ud" in text or "\\uD" in text:
        refuse_half_characters(json.dumps(value, ensure_ascii=False), source, line)
    return value


def parse_lines(lines: Iterable[str], source: str) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(lines, 1):
        if not line.isspace():
            yield number, parse_json(line.strip("\ufeff\n"), source, number)


def check_nesting(value: object, source: str, line: int | None) -> None:
    level = [value]
    for _ in range(limits.NESTING + 1):
        nested = [item for item in level if isinstance(item, dict | list)]
        if not nested:
            return
        level = [inner for item in nested for inner in (item.values() if isinstance(item, dict) else item)]
    raise _too_deep(source, line)


def _too_deep(source: str, line: int | None) -> InputError:
    return InputError(f"lists and objects may be nested at most {limits.NESTING} levels deep.", source, line)


def _line_of_repeat(text: str, key: str) -> int | None:
    objects: list[bool] = []  # For each object that is open, whether it has had the key.
    for token in re.finditer(r'("(?:[^"\\]|\\.)*+")(\s*:)?|[{}]', text):
        if token[0] == "{":
            objects.append(False)
        elif token[0] == "}":
            objects.pop()
        elif token[2] and token[1] == key:
            if objects[-1]:
                return text.count("\n", 0, token.start()) + 1
            objects[-1] = True
    return None
