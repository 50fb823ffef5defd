"""Reads a model's reply. Whatever is not plainly one grade of the scale is a failure, never a guess."""

import json
import re
from typing import Any, NamedTuple

from annotation.errors import InputError
from annotation.scale import Scale

MAX_REASON = 2000

_THOUGHTS = re.compile(r"\A.*?</think>", re.DOTALL)
# JSON that begins a line. In the middle of a sentence it may be a quote from the passage.
_ANSWER = re.compile(r"^[ \t]*(?:```(?:json)?\s*)?(?=\{)", re.MULTILINE)
_LATER_GRADE = re.compile(
    r'(?:"grade"\s*:\s*"?|\b(?:second thought|correction|(?:final|revised) (?:grade|answer))[^.\d]{0,40})(\d+)',
    re.IGNORECASE,
)


class Label(NamedTuple):
    label: int
    reason: str | None


class Failure(NamedTuple):
    kind: str
    detail: str


class Outcome(NamedTuple):
    result: Label | Failure
    tokens_in: int = 0
    tokens_out: int = 0


def read(completion: Any, scale: Scale) -> Label | Failure:
    """From a chat completion as plain JSON, which may have any shape at all."""
    match completion:
        case {"choices": [{"message": {"refusal": str(refusal)}}, *_]} if refusal:
            return Failure("refused", refusal)
        case {"choices": [{"finish_reason": "content_filter"}, *_]}:
            return Failure("refused", "The endpoint's content filter blocked the reply.")
        case {"choices": [{"finish_reason": "length" | "model_length", **choice}, *_]}:
            # Where only the prose after the answer was cut, the answer stands. One amid thoughts is a draft.
            text = _text(choice.get("message"))
            if text and _ANSWER.match(text):
                result = _read_text(text, scale)
                if isinstance(result, Label) and result.reason:
                    return result
            return Failure("cut off", "The reply reached the limit on tokens.")
        case {"choices": [{"message": message}, *_]} if (text := _text(message)) is not None:
            return _read_text(text, scale)
    return Failure("unreadable", "The endpoint's answer holds no reply from a model.")


def tokens(completion: Any) -> tuple[int, int]:
    """In and out, or 0 where the endpoint does not say."""
    match completion:
        case {"usage": {"prompt_tokens": int(sent), "completion_tokens": int(received)}}:
            return sent, received
    return 0, 0


def _text(message: Any) -> str | None:
    """What the model said, without its thoughts. Mistral sends both as a list of chunks."""
    match message:
        case {"content": str(content)}:
            text = content.strip()
        case {"content": list(chunks)}:
            text = "".join(map(_chunk_text, chunks)).strip()
        case _:
            return None
    return text if text.startswith("{") else _THOUGHTS.sub("", text).strip()


def _chunk_text(chunk: Any) -> str:
    match chunk:
        case {"type": "text", "text": str(text)} | str(text):
            return text
    return ""


def _read_text(text: str, scale: Scale) -> Label | Failure:
    try:
        if found := _ANSWER.search(text):
            answer, end = json.JSONDecoder(strict=False).raw_decode(text, found.end())
        else:
            answer, end = {"grade": json.loads(text)}, len(text)
    except (ValueError, RecursionError):
        answer, end = {}, 0
    grade, reason = answer.get("grade"), answer.get("reason")
    if type(grade) not in (int, float, str):
        return Failure("unreadable", text or "The reply is empty.")
    try:
        label = scale.grade(grade)
    except InputError:
        return Failure("off the scale", text)
    if set(_LATER_GRADE.findall(text, end)) - {str(label)}:
        return Failure("unreadable", text)
    return Label(label, reason.strip() if isinstance(reason, str) else None)
