"""A conversation's earlier turns, as the plain text that judges are shown."""

from contextlib import suppress

import polars as pl

from annotation.folding import comparable
from annotation.formats.columns.list_cells import is_too_long, parse
from annotation.formats.columns.mapped_sheet import MappedSheet
from annotation.formats.roles import Role
from annotation.formats.sheet import as_text

_SPEAKER_KEYS = ("role", "speaker", "from", "author", "type")
_WORDS_KEYS = ("content", "text", "value", "message", "utterance")
_SPEAKERS = {"user": "User", "human": "User", "system": "System"} | dict.fromkeys(
    ("assistant", "ai", "bot", "gpt", "model"), "Assistant"
)


def histories_in(table: MappedSheet) -> pl.Series:
    """Each row's turns, one a line as `User: …`. Blank where it has none."""
    rows = pl.DataFrame({"cell": table.text(Role.HISTORY), "query": table.text(Role.QUERY)})
    distinct = rows.unique()
    texts = pl.Series([_as_lines(*row) for row in distinct.iter_rows()], dtype=pl.String)
    return rows.join(distinct.with_columns(text=texts), rows.columns, how="left", maintain_order="left")[
        "text"
    ]


def _as_lines(cell: str, query: str) -> str:
    """A cell that is no list of turns stays as it was typed."""
    if cell.startswith("[") and not is_too_long(cell):
        with suppress(ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
            if isinstance(items := parse(cell), list):
                turns = [turn for item in items for turn in _turns(item) if turn[1]]
                # A chat log's messages often end with the question itself.
                if turns and comparable(turns[-1][1]) == comparable(query):
                    turns.pop()
                return "\n".join(f"{speaker}: {words}" if speaker else words for speaker, words in turns)
    return cell


def _turns(item: object) -> list[tuple[str, str]]:
    """Speakers and their words."""
    match item:
        case dict() if words := next((key for key in _WORDS_KEYS if key in item), None):
            return [_turn(next((item[key] for key in _SPEAKER_KEYS if key in item), ""), item[words])]
        case dict():  # Such as {"question": …, "answer": …}.
            return [_turn(speaker, words) for speaker, words in item.items()]
        case [str(speaker), words] if speaker.lower() in _SPEAKERS:
            return [_turn(speaker, words)]
        case [question, answer]:
            return [_turn("user", question), _turn("assistant", answer)]
    return [_turn("", item)]


def _turn(speaker: object, words: object) -> tuple[str, str]:
    if isinstance(words, list):  # A message in parts, of which some may be images.
        words = " ".join(as_text(part.get("text") if isinstance(part, dict) else part) for part in words)
    name = as_text(speaker)
    return _SPEAKERS.get(name.lower(), name[:1].upper() + name[1:]), as_text(words).strip()
