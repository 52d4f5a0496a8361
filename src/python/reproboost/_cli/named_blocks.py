"""A file's blocks under the names that are asked for."""

from collections import Counter
from collections.abc import Collection, Iterator
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reproboost._cli.files.blocks import SAMPLE_ROWS, Columns, name_key
from reproboost._cli.terminal import note


class NamedBlocks:
    """The first pass is kept in memory, and serves the later ones, if it has so few bytes."""

    def __init__(
        self, columns: Columns, known: Collection[str], most_kept: int, *, keeps_blanks: bool
    ) -> None:
        self._columns, self._most_kept = columns, most_kept
        self._keeps_blanks = keeps_blanks
        self._kept: list[pa.Table] | None = None
        self.names = _spelt_as([name.strip() for name in columns.names], known)

    def __iter__(self) -> Iterator[pa.Table]:
        if self._kept is not None:
            yield from self._kept
            return
        kept, size = [], 0
        for block in self._columns.blocks():
            is_filled = np.any([_is_filled(cells) for cells in block.columns], axis=0)
            block = (
                block if self._keeps_blanks or is_filled.all() else block.filter(is_filled)
            ).rename_columns(self.names)
            if (size := size + block.nbytes) <= self._most_kept:
                kept.append(block)
            else:
                kept.clear()
            yield block
        if size <= self._most_kept:
            self._kept = kept

    def require(self, names: Collection[str], purpose: str = "") -> None:
        if lacking := set(names).difference(self.names):
            name = next(own for own in names if own in lacking)
            listed = ", ".join(repr(own[:40]) for own in self.names[:20]) + ", ..." * (
                len(self.names) > 20
            )
            raise ValueError(f"there is no column {name!r}{purpose}; there are {listed}")


def require_no_unnamed(block: pa.Table, *, is_first: bool) -> None:
    """But for row names, and the empty columns that trailing delimiters make."""
    for place, cells in enumerate(block.columns):
        if block.field(place).name or not _is_filled(cells).any():
            continue
        sample = cells[: SAMPLE_ROWS if is_first else 0]
        if place > 0 or pc.count_distinct(sample).as_py() < len(sample):
            raise ValueError(f"column {place} has no name; name it, or pass --drop ''")
        if is_first:
            note("the first column has no name, and is left out as the rows' names")


def _is_filled(cells: Any) -> Any:
    if pa.types.is_string(cells.type) or pa.types.is_large_string(cells.type):
        return pc.not_equal(pc.utf8_trim_whitespace(cells), "").fill_null(False).to_numpy()
    return cells.is_valid().to_numpy()


def _spelt_as(names: list[str], known: Collection[str]) -> list[str]:
    """A known name that is lacking goes to the one column that differs from it only in case."""
    if twice := [name for name, count in Counter(names).items() if name and count > 1]:
        raise ValueError(f"two columns are named {twice[0]!r}; rename one")
    lacking, spare = set(known).difference(names), set(names).difference(known)
    sizes = Counter(map(name_key, lacking)), Counter(map(name_key, spare))
    wanted = {
        key: name
        for name in lacking
        if (key := name_key(name)) and sizes[0][key] == sizes[1][key] == 1
    }
    changes = {
        name: wanted[key] for name in names if name in spare and (key := name_key(name)) in wanted
    }
    if changes:
        old, new = next(iter(changes.items()))
        note(
            f"{len(changes)} column name(s) are spelt otherwise, such as {old!r}, "
            f"which is taken for {new!r}"
        )
    return [changes.get(name, name) for name in names]
