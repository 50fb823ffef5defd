"""Which cross-encoder is meant, and which ones a lead in a browser may choose."""

import os
import re
from pathlib import Path

from annotation.errors import InputError

DEFAULT_CROSS_ENCODER = "cross-encoder/ms-marco-MiniLM-L6-v2"
CROSS_ENCODER_VARIABLE = "ANNOTATION_CROSS_ENCODER"
"""Further ones add a suffix, as in ANNOTATION_CROSS_ENCODER_GERMAN."""

_ON_THE_HUB = re.compile(r"\w[\w.-]{0,95}/\w[\w.-]{0,95}", re.ASCII)


def offered_cross_encoders() -> list[str]:
    """Those that whoever runs the server has listed, or else the default.

    Leads in a browser can use no others, so they can make the server read no folder and download no model but these.
    """
    listed = (
        model.strip()
        for name, model in sorted(os.environ.items())
        if f"{name}_".startswith(f"{CROSS_ENCODER_VARIABLE}_") and model.strip()
    )
    return list(dict.fromkeys(listed)) or [DEFAULT_CROSS_ENCODER]


def named(model: str | os.PathLike[str] | None) -> str:
    """A folder's whole path, or a name on Hugging Face. With no model, the first that is offered."""
    name = offered_cross_encoders()[0] if model is None else os.fspath(model).strip()
    folder = os.path.expanduser(name)  # noqa: PTH111 - `Path` raises an error for an unknown user.
    if os.path.isdir(folder):  # noqa: PTH112 - and for a name that is too long.
        return str(Path(folder).resolve())
    if not _ON_THE_HUB.fullmatch(name):
        raise InputError(
            f'"{name}" is neither a folder nor the name of a model on Hugging Face, such as {DEFAULT_CROSS_ENCODER}.'
        )
    return name
