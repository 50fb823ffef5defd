"""Secrets come from the environment when a request is made, and are taken out of all that comes back."""

import json
import os
import re
from collections.abc import Iterable
from urllib.parse import quote, quote_plus

from annotation.errors import InputError

HIDDEN = "[secret]"
_SECRET_NAME = re.compile(
    r"(?:^|[\W_]|api|access|auth)(?:key|token|secret|pass(?:word|wd)?|authorization|cookie)(?:[\W_]?id)?$",
    re.I,
)
_SHORTEST = 4
"""A shorter value is part of too many words."""


def is_secret(name: str) -> bool:
    """Whether a header, parameter or variable of this name usually holds a secret."""
    return bool(_SECRET_NAME.search(name))


def from_environment(variable: str) -> str:
    value = os.environ.get(variable, "").strip()
    if not value:
        raise InputError(f"The retriever needs the environment variable {variable}, which is not set.")
    if not value.isprintable():
        raise InputError(f"The environment variable {variable} holds a line break or a control character.")
    return value


def in_environment() -> list[str]:
    """The secrets that a user's own function may quote in an error."""
    return [value.strip() for name, value in os.environ.items() if is_secret(name)]


def redacted(text: str, secrets: Iterable[str]) -> str:
    """Also where a secret is spelled as in a URL or in JSON."""
    spellings = {
        spelled
        for secret in secrets
        if len(secret) >= _SHORTEST
        for spelled in (secret, quote(secret, safe=""), quote_plus(secret), json.dumps(secret)[1:-1])
    }
    for spelled in sorted(spellings, key=len, reverse=True):
        text = text.replace(spelled, HIDDEN)
    return text
