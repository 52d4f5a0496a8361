"""Opens a data file, whatever its name says."""

import bz2
import gzip
import io
import json
import lzma
import re
from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet

from reproboost._cli.delimited import read_delimited
from reproboost._cli.terminal import note
from reproboost._extras import require_extra

_DECOMPRESSORS: dict[bytes, Callable[[bytes], bytes]] = {
    b"\x1f\x8b": gzip.decompress,
    **{b"BZh%d1AY" % level: bz2.decompress for level in range(1, 10)},
    b"\xfd7zXZ": lzma.decompress,
}
# A label, and then index:value pairs, after any comments and rows without values.
_LIBSVM = re.compile(r"(\s*(#.*|[-+.\de]+ *)\r?\n)*+\s*[-+.\deE]+[ \t]+(qid|\d+):[^\s:]+(\s|$)")


@dataclass(frozen=True)
class Dialect:
    """What to assume of a text file. Whatever is None is worked out."""

    encoding: str | None = None
    delimiter: str | None = None
    decimal: str | None = None


@dataclass(frozen=True)
class Columns:
    table: pa.Table
    delimiter: str | None = None


@dataclass(frozen=True)
class SparseRows:
    matrix: Any
    labels: Any


def read_file(path: Path, dialect: Dialect, known: Collection[str]) -> Columns | SparseRows:
    contents = path.read_bytes()
    for magic, decompress in _DECOMPRESSORS.items():
        if contents.startswith(magic):
            try:
                contents = decompress(contents)
            except Exception as error:
                raise ValueError(f"the compressed file is damaged: {error}") from error
    if contents.startswith(b"PAR1"):
        return Columns(_checked(_read_parquet(contents)))
    if contents.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise ValueError("this is a workbook or a zip archive; save the table as CSV")
    text = _decoded(contents, dialect.encoding)
    if dialect.delimiter is None and _LIBSVM.match(text):
        return _read_libsvm(text)
    table, delimiter = read_delimited(text, dialect.delimiter, known)
    return Columns(_checked(table), delimiter)


def _decoded(contents: bytes, encoding: str | None) -> str:
    try:
        text = contents.decode(encoding or json.detect_encoding(contents))
    except UnicodeDecodeError as error:
        # Windows-1252 next to UTF-8 would give one category two spellings.
        if encoding or not contents.decode(errors="ignore").isascii():
            line = contents.count(b"\n", 0, error.start) + 1
            raise ValueError(f"line {line} is not {error.encoding}; pass --encoding") from error
        note("the file is not UTF-8, and is read as Windows-1252; --encoding names another")
        return _decoded(contents, "cp1252")
    if "\0" in text:
        raise ValueError("the file is neither text nor Parquet")
    return text.removeprefix("\ufeff")


def _read_parquet(contents: bytes) -> pa.Table:
    try:
        table = pyarrow.parquet.ParquetFile(pa.BufferReader(contents)).read()
    except (pa.ArrowException, OSError) as error:
        raise ValueError(f"the Parquet file is damaged: {error}") from error
    # The row numbers that pandas stores with a frame that was shuffled or filtered.
    names = [name for name in table.column_names if not re.fullmatch(r"__index_level_\d+__", name)]
    return table if len(names) == table.num_columns else table.select(names)


def _read_libsvm(text: str) -> SparseRows:
    require_extra("cli", "a libsvm file", "sklearn")
    from sklearn.datasets import load_svmlight_file

    if re.search(r"^\s*\S+\s+qid:", text, re.MULTILINE):
        raise ValueError("the file has query ids, and ranking is not supported on the command line")
    try:
        return SparseRows(*load_svmlight_file(io.BytesIO(text.encode()), zero_based=True))
    except (ValueError, OverflowError) as error:
        raise ValueError(f"not valid libsvm: {error}") from error


def _checked(table: pa.Table) -> pa.Table:
    names = [name.strip() for name in table.column_names]
    if twice := [name for name, count in Counter(names).items() if name and count > 1]:
        raise ValueError(f"two columns are named {twice[0]!r}; rename one")
    return table.rename_columns(names)
