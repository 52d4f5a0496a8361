"""CSV and its kin."""

import csv
import itertools
import re
from collections.abc import Callable, Collection, Iterable, Iterator

import clevercsv

from reproboost._cli.files.blocks import SAMPLE_ROWS, Columns, blocks_of, find_header, name_key

_DELIMITERS = ",\t;|"
_LONGEST_CELL = 1 << 26
_SNIFFED_CHARACTERS = 1 << 16


def read_delimited(
    lines: Callable[[], Iterator[str]], delimiter: str | None, known: Collection[str]
) -> Columns:
    """The ``known`` names of columns help to find the header."""
    head = list(itertools.islice(lines(), SAMPLE_ROWS))
    declared = re.fullmatch(r'"?sep=(.)"?\n', head[0]) if head else None  # Excel's.
    chosen = delimiter or (declared[1] if declared else _delimiter_of(head, known))

    def records() -> Iterator[tuple[int, list[str]]]:
        return _records(
            itertools.chain(["\n"], itertools.islice(lines(), 1, None)) if declared else lines(),
            chosen,
        )

    sample = [cells for _, cells in itertools.islice(records(), SAMPLE_ROWS)]
    place = find_header(sample, known)
    names, body = sample[place], [cells for cells in sample[place + 1 :] if _is_filled(cells)]
    if body and all(len(cells) == len(names) + 1 for cells in body):
        # Each row ends in a delimiter, or else starts with a row name, as R writes it.
        if not any(cells[-1].strip() for cells in body):
            names = [*names, ""]
        elif len({cells[0] for cells in body}) == len(body) and (
            chosen != "," or _are_row_names(body, head)
        ):
            names = ["", *names]

    def rows() -> Iterator[list[str]]:
        for line, cells in itertools.islice(records(), place + 1, None):
            if len(cells) == len(names):
                yield cells
            elif _is_filled(cells):
                raise ValueError(
                    f"line {line} has {len(cells)} cell(s), but the header has {len(names)}: "
                    f"{chosen.join(cells)[:60]!r}"
                )

    return Columns(names, lambda: blocks_of(rows(), names), chosen)


def _is_filled(cells: list[str]) -> bool:
    return any(map(str.strip, cells))


def _are_row_names(body: list[list[str]], lines: list[str]) -> bool:
    """R quotes them, or else numbers them. An unquoted decimal comma adds a cell too."""
    is_quoted = all(line.startswith('"') for line in lines[-len(body) :][-3:] if line.strip())
    return is_quoted or [cells[0] for cells in body] == [str(i + 1) for i in range(len(body))]


def _delimiter_of(lines: list[str], known: Collection[str]) -> str:
    """The library is shown the lines from the header on, if a known name tells where that is."""
    keys = set(map(name_key, known))

    def likeness(place: int) -> tuple[int, int, int]:
        parts = re.split(f'["{_DELIMITERS}]', lines[place])
        found = len(keys.intersection(map(name_key, parts)))
        return (
            found,
            sum(part.strip() in known for part in set(parts)),
            found and sum(map(lines[place].count, _DELIMITERS)),
        )

    first = max(range(len(lines)), key=likeness, default=0)
    header = lines[first] if lines and likeness(first)[0] else "".join(lines)
    if re.fullmatch(r'"[^"]*"( "[^"]*")+\n', header):  # R's write.table.
        return " "
    candidates = [own for own in _DELIMITERS if own in header] or [","]
    if len(candidates) == 1:
        return candidates[0]
    shown = max(3, _SNIFFED_CHARACTERS // len(lines[first]))
    found = clevercsv.Detector().detect("".join(lines[first:][:shown]), candidates)
    if found is None or not found.delimiter:
        raise ValueError(
            f"the cells may be parted by {' or '.join(map(repr, candidates))}; pass --delimiter"
        )
    return str(found.delimiter)


def _records(lines: Iterable[str], delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Each with the number of its first line."""
    taken: list[str] = []

    def noting(line: str) -> str:
        taken.append(line)
        return line

    csv.field_size_limit(_LONGEST_CELL)
    line = 1
    try:
        for cells in csv.reader(map(noting, lines), delimiter=delimiter, skipinitialspace=True):
            if len(taken) > 1 or (cells and cells[-1].endswith("\n")):
                _require_closed_quotes("".join(taken), delimiter, line)
            yield line, cells
            line += len(taken)
            taken.clear()
    except csv.Error as error:
        raise ValueError(f"line {line}: a quote is not closed, or a cell is too long") from error


def _require_closed_quotes(record: str, delimiter: str, line: int) -> None:
    """A stray quote swallows the rows up to the next one, and may leave no ragged row."""
    ends = re.escape(delimiter) + r"\n"
    quoted = rf'(?:^|(?<=[{ends}])) *"[^"]*+(?:""[^"]*+)*+(" *(?=[{ends}]|$))?'
    for cell in re.finditer(quoted, record):
        if cell[1] is None and "\n" in cell[0]:
            line += record.count("\n", 0, cell.start())
            raise ValueError(f"line {line}: a quote is not closed, in {cell[0][:40]!r}")
