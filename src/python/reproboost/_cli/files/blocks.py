"""What every format gives, and what those share that hold rows of texts under a header."""

import itertools
import lzma
import re
import unicodedata
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from reproboost._cli.terminal import note

# What the libraries raise. Damage to a zip file can look like an unknown method or a password.
DAMAGED_ARCHIVE = (EOFError, RuntimeError, lzma.LZMAError, zipfile.BadZipFile, zlib.error)
SAMPLE_ROWS = 200
BLOCK_CELLS = 1 << 22
_NUMBER = re.compile(r"[-+]?[\d.,]+(e[-+]?\d+)?|", re.IGNORECASE)


@dataclass(frozen=True)
class Columns:
    names: list[str]
    blocks: Callable[[], Iterator[pa.Table]]  # Starts a pass.
    delimiter: str | None = None
    decimal: str | None = None  # If the format settles it.


@dataclass(frozen=True)
class SparseRows:
    blocks: Callable[[], Iterator[dict[str, Any]]]  # Each has arguments of Dataset.


def name_key(name: str) -> str:
    """Equal for two spellings of one column's name."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def block_rows(columns: int) -> int:
    """Each block costs some work for each column, so a wide table's are larger."""
    return max(BLOCK_CELLS // max(columns, 1), min(BLOCK_CELLS, 2048))


def find_header(rows: Sequence[Sequence[str]], known: Collection[str]) -> int:
    """Among a file's first rows. The ``known`` names of columns tell it from titles above it."""
    filled = {i: cells for i, row in enumerate(rows) if any(cells := [c.strip() for c in row])}
    if not filled:
        raise ValueError("the file is empty")
    widths, keys = Counter(map(len, filled.values())), set(map(name_key, known))
    width = max(widths, key=lambda own: (widths[own], own))
    repeats = Counter(cell for cells in filled.values() for cell in enumerate(cells))

    def likeness(place: int) -> tuple[bool, bool, tuple[bool, bool], bool, bool]:
        cells = filled[place]
        # A title may be padded to the full width with empty cells.
        is_full = sum(map(bool, cells)) > min(1, len(cells) - 1)
        # A label's value may be spelt like its name, but it comes again further down.
        names = [
            (repeats[i, cell] == 1, cell in known)
            for i, cell in enumerate(cells)
            if name_key(cell) in keys
        ]
        is_named = is_full and bool(names)
        # R writes no name above the names of the rows.
        fits = len(cells) == width or (is_named and len(cells) == width - 1)
        return (
            is_named,
            fits,
            max(names) if is_named else (False, False),
            len(cells) == width,
            is_full,
        )

    place = max(filled, key=likeness)
    if not likeness(place)[0] and all(map(_NUMBER.fullmatch, filled[place])):
        raise ValueError(f"line {place + 1} has numbers where the column names should be")
    if titles := [" ".join(filter(None, cells)) for i, cells in filled.items() if i < place]:
        note(f"skipped {len(titles)} line(s) above the header, from {titles[0][:60]!r}")
    return place


def blocks_of(rows: Iterable[Sequence[str | None]], names: list[str]) -> Iterator[pa.Table]:
    """Each row has a cell for each name."""
    cells, width = itertools.chain.from_iterable(rows), len(names)
    while True:
        block = itertools.islice(cells, block_rows(width) * width)
        # In parts, as a cell takes far more memory in Python than in Arrow.
        parts = []
        while part := list(itertools.islice(block, 1 << 16)):
            parts.append(pa.array(part, pa.large_string()))
        if not parts:
            return
        flat = pa.concat_arrays(parts)
        yield pa.table([flat.take(np.arange(i, len(flat), width)) for i in range(width)], names)
