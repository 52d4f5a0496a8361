"""One sheet of an .xlsx file, as the texts that a CSV file would have."""

import itertools
import warnings
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import openpyxl

from reproboost._cli.files.blocks import (
    DAMAGED_ARCHIVE,
    SAMPLE_ROWS,
    Columns,
    blocks_of,
    find_header,
)
from reproboost._data.category_text import text_of


def read_workbook(path: Path, sheet: str | None, known: Collection[str]) -> Columns:
    chosen = _choose_sheet(path, sheet)
    sample = list(itertools.islice(_rows(path, chosen), SAMPLE_ROWS))
    width = max(map(len, sample), default=0)

    def padded(cells: list[str]) -> list[str]:
        if len(cells) > width:
            raise ValueError(f"the cell {cells[-1][:40]!r} lies to the right of the header")
        return cells + [""] * (width - len(cells))

    place = find_header(list(map(padded, sample)), known)
    names = padded(sample[place])

    def rows() -> Iterator[list[str]]:
        # Empty rows at the end have only been formatted.
        blanks = 0
        for cells in itertools.islice(_rows(path, chosen), place + 1, None):
            if cells:
                yield from map(padded, [*[[]] * blanks, cells])
            blanks = 0 if cells else blanks + 1

    return Columns(names, lambda: blocks_of(rows(), names), decimal=".")


@contextmanager
def _opened(path: Path, *, shows_formulas: bool = False) -> Iterator[Any]:
    with path.open("rb") as file:  # Else the library would go by the name.
        try:
            with warnings.catch_warnings(action="ignore"):  # They are about styles.
                book = openpyxl.load_workbook(file, read_only=True, data_only=not shows_formulas)
            with closing(book):
                yield book
        except (*DAMAGED_ARCHIVE, KeyError, SyntaxError) as error:
            raise ValueError(f"the workbook is damaged: {error}") from error


def _cells_in(sheet: Any) -> Iterator[Any]:
    sheet.reset_dimensions()  # Some programs state wrong ones.
    yield from sheet.iter_rows()


def _choose_sheet(path: Path, wanted: str | None) -> str:
    with _opened(path) as book:
        filled: list[str] = [
            sheet.title
            for sheet in book.worksheets
            if any(cell.value is not None for row in _cells_in(sheet) for cell in row)
        ]
    if not filled:
        raise ValueError("the file is empty")
    if wanted in filled or (wanted is None and len(filled) == 1):
        return wanted or filled[0]
    raise ValueError(
        f"the workbook has data in {', '.join(map(repr, filled))}; pass --sheet with one"
    )


def _rows(path: Path, sheet: str) -> Iterator[list[str]]:
    """Without the empty cells at their ends."""
    with _opened(path) as values, _opened(path, shows_formulas=True) as formulas:
        for row, written in zip(_cells_in(values[sheet]), _cells_in(formulas[sheet]), strict=True):
            texts = list(map(_text_in, row, written))
            while texts and not texts[-1]:
                texts.pop()
            yield texts


def _text_in(cell: Any, written: Any) -> str:
    if cell.value is not None:
        return text_of(cell.value)
    if written.data_type == "f" and cell.data_type == "n":
        raise ValueError(
            f"the formula in {written.coordinate} has no stored result; open the workbook in a "
            "spreadsheet, and save it"
        )
    return ""
