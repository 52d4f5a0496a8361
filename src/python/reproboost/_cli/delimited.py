"""CSV and its kin, as a table of texts."""

import csv
import io
import itertools
import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from reproboost._cli.terminal import note

_DELIMITERS = ",\t;|"
_SAMPLE_ROWS = 200
_SAMPLE_CHARACTERS = 1 << 24
_NUMBER = re.compile(r"[-+]?[\d.,]+(e[-+]?\d+)?|", re.IGNORECASE)


@dataclass(frozen=True)
class _Layout:
    delimiter: str
    header: list[str]
    lines_above: int
    lines_through_header: int
    fit: tuple[bool, bool, float, int, int]  # The higher, the likelier.


def read_delimited(
    text: str, delimiter: str | None, known: Collection[str]
) -> tuple[pa.Table, str]:
    """And its delimiter. The `known` names of columns help to find the header."""
    text = text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")
    if declared := re.match(r'"?sep=(.)"?\n', text):  # Excel's.
        delimiter, text = delimiter or declared[1], "\n" + text[declared.end() :]
    layouts = [_layout(text, own, known) for own in delimiter or _DELIMITERS]
    layout = max(layouts, key=lambda own: own.fit)
    if not layout.header:
        raise ValueError("the file is empty")
    if not layout.fit[0] and all(map(_NUMBER.fullmatch, layout.header)):
        raise ValueError(
            f"line {layout.lines_above + 1} has numbers where the column names should be"
        )
    *above, body = f"{text}\n".split("\n", layout.lines_through_header)
    if titles := [line for line in above[: layout.lines_above] if line.strip(_DELIMITERS + " ")]:
        note(f"skipped {len(titles)} line(s) above the header, from {titles[0][:60]!r}")
    body = _unpadded(body, layout.delimiter)
    table = _rows(body, layout)
    if any(pc.any(pc.match_substring(cells, "\n")).as_py() for cells in table.columns):
        _require_closed_quotes(body, layout)
    return table, layout.delimiter


def _layout(text: str, delimiter: str, known: Collection[str]) -> _Layout:
    reader = csv.reader(
        io.StringIO(text[:_SAMPLE_CHARACTERS]), delimiter=delimiter, skipinitialspace=True
    )
    rows, line = [], 0
    try:
        for cells in itertools.islice(reader, _SAMPLE_ROWS):
            if any(stripped := [cell.strip() for cell in cells]):
                rows.append((stripped, line, reader.line_num))
            line = reader.line_num
    except csv.Error:  # A quote is left open under this delimiter; the rows before it must do.
        pass
    if not rows:
        return _Layout(delimiter, [], 0, 0, (False, False, 0, 0, 0))
    widths = Counter(len(cells) for cells, _, _ in rows)
    width = max(widths, key=lambda own: (widths[own], own))

    def likeness(index: int) -> tuple[bool, bool, bool]:
        cells = rows[index][0]
        # A title may be padded to the full width with empty cells.
        is_full = sum(map(bool, cells)) > min(1, len(cells) - 1)
        return is_full and any(cell in known for cell in cells), len(cells) == width, is_full

    first = max(range(len(rows)), key=likeness)
    header, above, through = rows[first]
    agreement = sum(len(row[0]) == len(header) for row in rows[first:]) / len(rows[first:])
    fit = (likeness(first)[0] and len(header) > 1, len(header) > 1, agreement, -first, len(header))
    return _Layout(delimiter, header, above, through, fit)


def _unpadded(body: str, delimiter: str) -> str:
    """Arrow would keep the quotes of a cell that has spaces before them."""
    if ' "' not in body:
        return body
    start = re.escape(delimiter)
    return re.sub(rf'(?:^|(?<=[{start}\n])) *("[^"]*+(?:""[^"]*+)*+")', r"\1", body)


def _rows(body: str, layout: _Layout) -> pa.Table:
    ragged = []

    def on_ragged(row: pyarrow.csv.InvalidRow) -> str:
        if not row.text.strip(layout.delimiter + " \t\xa0"):
            return "skip"
        ragged.append(row)
        return "error"

    places = [str(place) for place in range(len(layout.header))]
    contents = body.encode()
    try:
        table = pyarrow.csv.read_csv(
            io.BytesIO(contents or b"\n"),
            pyarrow.csv.ReadOptions(column_names=places, use_threads=False, block_size=1 << 26),
            pyarrow.csv.ParseOptions(
                delimiter=layout.delimiter, newlines_in_values=True, invalid_row_handler=on_ragged
            ),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(places, pa.large_string())),
        )
    except pa.ArrowInvalid as error:
        if not ragged:
            raise
        row = ragged[0]
        line = layout.lines_through_header + f"\n{body}".split(f"\n{row.text}\n")[0].count("\n") + 1
        raise ValueError(
            f"line {line} has {row.actual_columns} cell(s), but the header has "
            f"{row.expected_columns}: {row.text[:60]!r}"
        ) from error
    return table.rename_columns(layout.header)


def _require_closed_quotes(body: str, layout: _Layout) -> None:
    """A stray quote swallows the rows up to the next one, and may leave no ragged row."""
    ends = re.escape(layout.delimiter) + r"\n"
    for cell in re.finditer(rf'(?:^|(?<=[{ends}]))"[^"]*+(?:""[^"]*+)*+(" *(?=[{ends}]))?', body):
        if cell[1] is None and "\n" in cell[0]:
            line = layout.lines_through_header + body.count("\n", 0, cell.start()) + 1
            raise ValueError(f"line {line}: a quote is not closed, in {cell[0][:40]!r}")
