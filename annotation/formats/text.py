"""Files on disk or uploaded, packed with gzip or not, as bytes and as text."""

import codecs
import gzip
import io
import os
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, islice
from pathlib import Path, PurePath
from typing import IO, TYPE_CHECKING, NamedTuple

from annotation.errors import InputError
from annotation.formats import limits
from annotation.formats.allowance import Allowance

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

_BLOCK = 1 << 21
_EVIDENCE_BLOCKS = 4
# These spell other scripts in ASCII, so plain text that happens to hold "~{" or "+A-" would be rewritten.
_SEVEN_BIT = ("utf-7", "hz", "iso-2022-jp", "iso-2022-kr")


class Block(NamedTuple):
    first_line: int
    text: bytes
    """Whole lines in UTF-8. Only the file's last may lack its line feed."""


def lines_in(blocks: Iterable[Block]) -> Iterator[str]:
    return chain.from_iterable(map(bytes.decode, io.BytesIO(block.text)) for block in blocks)


@dataclass(frozen=True)
class File:
    """A file by the name that messages use. `File("run.txt", data)` is an upload."""

    name: str
    content: Path | bytes = field(repr=False)
    on_read: Callable[[float], object] | None = field(default=None, compare=False)
    """Told which share of the file has been read."""
    zip_size: int | None = field(default=None, compare=False)
    """The size of the zip file that it came out of."""
    sheet: str | None = None
    """The sheet to read, in a workbook."""
    header_row: int | None = None
    """The number of the header's row in a sheet or CSV file, from 1; 0 if it has none. None: find it."""

    def __post_init__(self) -> None:
        if self.header_row is not None and not (isinstance(self.header_row, int) and self.header_row >= 0):
            raise InputError("the header row must be a row's number, or 0 if there is no header.", self.name)
        if isinstance(self.content, bytes) and len(self.content) > limits.UPLOAD_BYTES:
            raise InputError(
                f"an upload may hold at most {limits.UPLOAD_BYTES // limits.MEGABYTE} MB. Import it by its path.",
                self.name,
            )

    @classmethod
    def of(cls, source: "str | os.PathLike[str] | File") -> "File":
        if isinstance(source, File):
            return source
        path = Path(source).expanduser()
        if not os.path.exists(path):  # noqa: PTH110 - `Path.exists` raises on a name that is too long
            raise InputError("there is no such file.", str(source))
        if path.is_dir():
            raise InputError("this is a folder, but a file is needed.", str(source))
        return cls(str(source), path if path.is_file() else path.read_bytes())  # A pipe can be read once.

    @property
    def _plain_name(self) -> PurePath:
        name = PurePath(self.name)
        return name.with_suffix("") if name.suffix.lower() == ".gz" else name

    @property
    def stem(self) -> str:
        """`bm25` for `runs/bm25.txt.gz`: the name of a run or judge that has no other."""
        return self._plain_name.stem

    @property
    def suffix(self) -> str:
        return self._plain_name.suffix.lower()

    @property
    def size(self) -> int:
        return len(self.content) if isinstance(self.content, bytes) else self.content.stat().st_size

    def allowance(self) -> Allowance:
        return Allowance(self.name, self.zip_size or self.size)

    @property
    def is_packed(self) -> bool:
        with self._open_raw() as raw:
            return raw.read(2) == b"\x1f\x8b"

    def _open_raw(self) -> io.BufferedIOBase:
        return io.BytesIO(self.content) if isinstance(self.content, bytes) else self.content.open("rb")

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """The bytes, unpacked."""
        with self._open_raw() as raw:
            unpacked = gzip.GzipFile(fileobj=raw) if self.is_packed else raw
            yield io.BufferedReader(_Meter(self, raw, unpacked), 1 << 16)

    def head(self, size: int = 1 << 16) -> bytes:
        with self.open() as stream:
            return stream.read(size)

    def read_bytes(self) -> bytes:
        """Everything, for the formats that cannot be read row by row."""
        with self.open() as stream:
            return self._whole(iter(lambda: stream.read(_BLOCK), b""))

    def read_text(self) -> str:
        return self._whole(self._utf8()).decode()

    def read_start(self, size: int) -> str:
        """About the first `size` characters."""
        return next(self._utf8(size), b"").decode()

    def blocks(self) -> Iterator[Block]:
        """The text, a few megabytes at a time."""
        import numpy as np

        line, unfinished = 1, b""
        for piece in self._utf8():
            end = piece.rfind(b"\n") + 1
            if len(unfinished) > limits.LINE_CHARACTERS - len(piece):
                self._check_length(unfinished + piece.partition(b"\n")[0], line)
            if end:
                yield Block(line, unfinished + memoryview(piece)[:end])
                line += int(np.count_nonzero(np.frombuffer(piece, np.uint8) == ord("\n")))
            unfinished = piece[end:] if end else unfinished + piece
        if unfinished:
            yield Block(line, unfinished)

    def lines(self) -> Iterator[str]:
        """The lines, each with its line feed."""
        return lines_in(self.blocks())

    def _utf8(self, size: int = _BLOCK) -> Iterator[bytes]:
        """The text in pieces, with every kind of line ending as a line feed. Only this decodes a file.

        A start in plain ASCII is the same in every encoding, and passes as it is. Decoding it too would
        add half to the time that scoring 7,000,000 lines takes.
        """
        with self.open() as stream:
            pieces = iter(lambda: stream.read(size), b"")
            newlines = io.IncrementalNewlineDecoder(None, translate=True)
            try:
                for piece in pieces:
                    if not piece.isascii() or b"\0" in piece:
                        for text in codecs.iterdecode(chain([piece], pieces), self.encoding):
                            yield newlines.decode(text).encode()
                    elif b"\r" in piece or newlines.getstate()[1]:
                        yield newlines.decode(piece.decode()).encode()
                    else:
                        yield piece
            except UnicodeError as error:
                problem = f"the file starts as {self.encoding} but has another encoding further down. Save it as UTF-8."
                raise InputError(problem, self.name) from error
            yield newlines.decode("", final=True).encode()

    @cached_property
    def encoding(self) -> str:
        import chardet

        # A corpus does not fit in memory, so chardet gets its start and the first blocks that are not ASCII.
        with self.open() as stream:
            blocks = iter(lambda: stream.read(_BLOCK) + stream.readline(_BLOCK), b"")
            first = next(blocks, b"")
            evidence = first + b"".join(islice((b for b in blocks if not b.isascii()), _EVIDENCE_BLOCKS))
        encoding = chardet.detect(
            evidence,
            max_bytes=len(evidence) + 1,
            prefer_superset=True,
            encoding_era=chardet.EncodingEra.MODERN_WEB,
            exclude_encodings=_SEVEN_BIT,
        )["encoding"]
        if encoding is None:
            raise InputError("this is not a text file, an xlsx workbook or a Parquet file.", self.name)
        return encoding

    @property
    def unusual_encoding(self) -> str | None:
        """The encoding in which the file was read, unless that is Unicode or Windows-1252: it is a guess."""
        used = vars(self).get("encoding", "utf-8")
        return None if used.lower().startswith(("utf", "windows-1252")) else str(used)

    def _whole(self, pieces: Iterator[bytes]) -> bytes:
        whole = io.BytesIO()
        for piece in pieces:
            whole.write(piece)
            if whole.tell() > limits.WHOLE_FILE_BYTES:
                raise InputError(
                    f"a file of this kind may hold at most {limits.WHOLE_FILE_BYTES // limits.MEGABYTE} MB. "
                    "JSON Lines, CSV, TSV and Parquet have no such limit.",
                    self.name,
                )
        return whole.getvalue()

    def _check_length(self, line: bytes, number: int) -> None:
        if len(line.decode()) > limits.LINE_CHARACTERS:
            raise InputError(
                f"a line may hold at most {limits.LINE_CHARACTERS:,} characters.", self.name, number
            )


class _Meter(io.RawIOBase):
    """Reports progress, and stops a packed file that is damaged or unpacks without end."""

    def __init__(self, file: File, raw: io.BufferedIOBase, unpacked: io.BufferedIOBase) -> None:
        self._file, self._raw, self._unpacked = file, raw, unpacked
        self._size = max(file.size, 1)
        self._allowance = file.allowance() if unpacked is not raw or file.zip_size else None

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer") -> int:
        try:
            count = self._unpacked.readinto(buffer)
        except (EOFError, gzip.BadGzipFile, zlib.error) as error:
            raise InputError("this gzip file is damaged or incomplete.", self._file.name) from error
        if self._allowance:
            self._allowance.file_size = self._file.zip_size or self._raw.tell()
            # Millions of empty rows, cells or lists cost far more than their bytes.
            piece = bytes(memoryview(buffer)[:count])
            rows = max(piece.count(b"\n"), piece.count(b"\r"))
            self._allowance.spend(count, rows=rows, cells=count - len(piece.translate(None, b",;|\t[{<")))
        if self._file.on_read:
            self._file.on_read(self._raw.tell() / self._size)
        return count
