"""A Python function, named as `module:function`."""

import pkgutil
import sys
from contextlib import AbstractContextManager, nullcontext
from os import PathLike
from typing import Any

from annotation.errors import InputError
from annotation.retrievers import secrets
from annotation.retrievers.calling import Search
from annotation.retrievers.kinds.base import Context, Retriever


class PythonFunction(Retriever):
    function: str
    folder: str = "."
    """Where to look for the module, besides among the installed ones."""

    @classmethod
    def paths_in(cls, settings: dict[str, Any]) -> dict[str, str]:
        folder = settings.get("folder") or "."
        is_given = settings.keys() & {"function", "folder"} and isinstance(folder, str | PathLike)
        return {"folder": str(folder)} if is_given else {}

    def opened(self, context: Context) -> AbstractContextManager[Search]:
        folder = str((context.folder / self.folder).resolve())
        if folder not in sys.path:
            sys.path.append(folder)
        module, colon, name = self.function.partition(":")
        try:
            search = pkgutil.resolve_name(module.removesuffix(".py") + colon + name)
        except (Exception, SystemExit) as error:
            said = secrets.redacted(str(error), secrets.in_environment())
            raise InputError(f'"{self.function}" cannot be loaded. {type(error).__name__}: {said}') from error
        if not callable(search):
            raise InputError(f'"{self.function}" is not a function. Name one as module:function.')
        return nullcontext(search)
