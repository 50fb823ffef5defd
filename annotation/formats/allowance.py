"""How much a file may grow to as it is read, whether by compression or by naming one value many times."""

import math
from dataclasses import dataclass

from annotation.errors import InputError
from annotation.formats import limits


@dataclass
class Allowance:
    """Is spent before the memory is. Each stage of reading takes its own, so that nothing counts twice."""

    source: str
    file_size: float = math.inf
    """Of the file as it arrived. What is in memory already has no limit."""
    spent: float = 0

    @property
    def total(self) -> float:
        return max(limits.UNPACKED_FREE, limits.UNPACKED_RATIO * self.file_size)

    def spend(self, size: float = 0, *, rows: int = 0, cells: int = 0) -> None:
        self.spent += size + limits.ROW_BYTES * rows + limits.CELL_BYTES * cells
        if self.spent > self.total:
            raise InputError(
                f"the file unpacks to more than {limits.UNPACKED_RATIO} times its size, "
                "when every repeated value is counted. Save it as plain CSV or JSON Lines.",
                self.source,
            )
