"""Opens a data file, whatever its name says."""

import bz2
import functools
import gzip
import hashlib
import io
import itertools
import lzma
import re
import shutil
import tempfile
import weakref
import zipfile
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import chardet

from reproboost._cli.files.arrow_files import parts_of, read_feather, read_parquet
from reproboost._cli.files.blocks import DAMAGED_ARCHIVE, Columns, SparseRows, name_key
from reproboost._cli.files.delimited import read_delimited
from reproboost._cli.files.json_lines import read_json_lines
from reproboost._cli.files.libsvm import is_libsvm, read_libsvm
from reproboost._cli.terminal import note
from reproboost._extras import require_extra

_DECOMPRESSORS: dict[bytes, Callable[[Path], Any]] = {
    b"\x1f\x8b": gzip.open,
    **{b"BZh%d1AY" % level: bz2.open for level in range(1, 10)},
    b"\xfd7zXZ": lzma.open,
}
_ENCODINGS = ["utf-8", "utf-8-sig", "cp1252"] + [
    f"utf-{n}{end}" for n in (16, 32) for end in ("", "-le", "-be")
]


@dataclass(frozen=True)
class Dialect:
    """What to assume of a file. Whatever is None is worked out."""

    encoding: str | None = None
    delimiter: str | None = None
    decimal: str | None = None
    sheet: str | None = None


class DataFile:
    """It can be read many times, also if it is a pipe."""

    def __init__(self, path: Path) -> None:
        self.path = self._stored = path
        if not (path.is_dir() or path.is_file()):
            with path.open("rb") as pipe:
                self._stored = self._copy_of(pipe)
        self._state = self._stat()

    def facts(self) -> dict[str, Any]:
        """Its name and its hash, as an in-toto statement has them."""
        if self._stored.is_dir():
            names = sorted(p.relative_to(self._stored).as_posix() for p in parts_of(self._stored))
            listing = "".join(f"{_sha256(self._stored / name)}  {name}\n" for name in names)
            digest = {
                "dirHash": hashlib.sha256(listing.encode(errors="surrogateescape")).hexdigest()
            }
        else:
            digest = {"sha256": _sha256(self._stored)}
        self.require_unchanged()
        return {
            "name": self.path.resolve().name if self.path.is_dir() else self.path.name,
            "digest": digest,
        }

    def require_unchanged(self) -> None:
        if self._stat() != self._state:
            raise ValueError("the file has changed while it was being read")

    def read(
        self, dialect: Dialect, known: Collection[str], dropped: Collection[str]
    ) -> Columns | SparseRows:
        if self._stored.is_dir():
            return read_parquet(self._stored)
        with self._bytes() as file:
            start = file.read(6)
        if start.startswith(b"PK\x03\x04"):
            require_extra("cli", "a workbook", "openpyxl")
            from reproboost._cli.files.workbook import read_workbook

            return read_workbook(self._seekable(), dialect.sheet, known)
        if dialect.sheet is not None:
            note(f"{self.path} is no workbook, so --sheet does not apply to it")
        if start.startswith(b"PAR1"):
            return read_parquet(self._seekable())
        if start == b"ARROW1":
            return read_feather(self._seekable())
        if start.startswith((b"\xd0\xcf\x11\xe0", b"FEA1")):
            raise ValueError("this is an old or encrypted workbook, or Feather 1; save it as CSV")

        lines = functools.partial(self._lines, dialect.encoding or self._encoding())
        if dialect.delimiter is None:
            start_of_text = "".join(itertools.islice(filter(str.strip, lines()), 2))
            if re.match(r'\s*\[\s*\{\s*("|$)', start_of_text):
                raise ValueError(
                    "this is one JSON array; save it as JSON Lines, an object on each line"
                )
            if re.match(r'\s*\{\s*"', start_of_text):
                keys = set(map(name_key, dropped))
                return read_json_lines(lines, lambda name: name_key(name) in keys)
            if is_libsvm(lines()):
                return read_libsvm(lines)
        return read_delimited(lines, dialect.delimiter, known)

    def _stat(self) -> list[tuple[int, int]]:
        paths = parts_of(self._stored) if self._stored.is_dir() else [self._stored]
        return [(own.st_size, own.st_mtime_ns) for own in map(Path.stat, paths)]

    def _copy_of(self, source: IO[bytes]) -> Path:
        copy = tempfile.NamedTemporaryFile()  # noqa: SIM115  It lasts as long as this does.
        weakref.finalize(self, copy.close)
        shutil.copyfileobj(source, copy)
        copy.flush()
        return Path(copy.name)

    def _seekable(self) -> Path:
        with self._bytes() as file:
            return self._stored if type(file) is io.BufferedReader else self._copy_of(file)

    @contextmanager
    def _bytes(self) -> Iterator[IO[bytes]]:
        """Decompressed."""
        with self._stored.open("rb") as file:
            start = file.peek(8)
            opener = next(
                (own for magic, own in _DECOMPRESSORS.items() if start.startswith(magic)), None
            )
            try:
                if start.startswith(b"PK\x03\x04") and (member := _only_member(self._stored)):
                    with zipfile.ZipFile(file) as archive, archive.open(member) as inner:
                        yield inner
                elif opener is not None:
                    with opener(self._stored) as inner:
                        yield inner
                else:
                    yield file
            except (*DAMAGED_ARCHIVE, OSError) as error:
                if getattr(error, "errno", None):
                    raise
                raise ValueError(f"the compressed file is damaged: {error}") from error

    def _encoding(self) -> str:
        """The library is shown the first bytes that are not plain ASCII."""
        with self._bytes() as file:
            blocks = iter(lambda: file.read(1 << 20) + file.readline(1 << 16), b"")
            block = next((own for own in blocks if b"\0" in own or not own.isascii()), b"")
        line = re.search(rb"[\x80-\xff][^\r\n]*|$", block)
        sample = block[:4096] if b"\0" in block else line[0] if line else b""
        found = chardet.detect(sample, include_encodings=_ENCODINGS)["encoding"]
        if found is None:
            raise ValueError(
                "the file is not text in a known encoding, nor Parquet; pass --encoding"
            )
        if not found.lower().startswith("utf"):
            note("the file is not UTF-8, and is read as Windows-1252; --encoding names another")
        return found

    def _lines(self, encoding: str) -> Iterator[str]:
        with self._bytes() as file, io.TextIOWrapper(file, encoding) as text:
            try:
                for number, line in enumerate(text):
                    if "\0" in line:
                        raise ValueError("the file is neither text nor Parquet")
                    yield (line if number else line.removeprefix("\ufeff")).rstrip("\x1a")
            except UnicodeDecodeError as error:
                near = error.object[max(error.start - 20, 0) : error.end + 10]
                raise ValueError(f"{near!r} is not {error.encoding}; pass --encoding") from error


def _only_member(path: Path) -> str | None:
    """Of a zip archive. None if that is a workbook."""
    with zipfile.ZipFile(path) as archive:
        members = [own for own in archive.infolist() if not own.is_dir()]
    names = [own.filename for own in members if not re.search(r"^__MACOSX/|(^|/)\.", own.filename)]
    if "xl/workbook.xml" in names:
        return None
    if len(names) != 1:
        raise ValueError(
            f"the zip archive has {len(names)} files, not one; unpack it, or save the table as CSV"
        )
    if any(own.flag_bits & 1 for own in members):
        raise ValueError("the zip archive is encrypted; unpack it")
    return names[0]


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
