"""The shape of every report: frozen figures, notes on how to read them, and one way to JSON."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import fields, is_dataclass
from datetime import datetime
from typing import Any

from annotation.reports.notebook import Block, as_html
from annotation.reports.text_table import TextTable


class Report:
    """Whatever is undefined is None, never 0, 1 or NaN."""

    def to_dict(self) -> dict[str, Any]:
        """Everything as plain values, as `--json` prints it."""
        return dict(plain(self._json()))

    def _json(self) -> object:
        """What `to_dict` is made from, where that is not just the report's fields."""
        return self

    def _repr_html_(self) -> str:
        return as_html(self._blocks())

    def _blocks(self) -> Iterable[Block]:
        """The sentences and tables that a notebook shows. By default, the single values of `to_dict`."""
        single = {name: value for name, value in self.to_dict().items() if not isinstance(value, list | dict)}
        return [TextTable(list(single), [["" if value is None else str(value) for value in single.values()]])]


def plain(value: Any) -> Any:
    """Dataclasses and named tuples as dicts, times as text and NaN as None, all the way down."""
    if isinstance(value, float):
        return None if math.isnan(value) else value
    if isinstance(value, datetime):
        return value.isoformat(timespec="seconds")
    if is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in fields(value)}
    elif hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, Iterable) and not isinstance(value, str):
        return [plain(item) for item in value]
    return value
