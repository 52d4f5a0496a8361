"""JSON Lines, as the texts that a CSV file would have."""

import json
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

from reproboost._cli.files.blocks import Columns, blocks_of


def read_json_lines(lines: Callable[[], Iterator[str]], dropped: Callable[[str], bool]) -> Columns:
    """The columns come in the order in which their keys first do. An absent key is missing."""
    names = list(dict.fromkeys(name for _, row in _objects(lines()) for name in row))

    def text_of(line: int, name: str, value: Any) -> str | None:
        if isinstance(value, list | dict) and not dropped(name):
            raise ValueError(f"line {line}: column {name!r} holds a list or an object; --drop it")
        return value if value is None or isinstance(value, str) else json.dumps(value)

    def rows() -> Iterator[list[str | None]]:
        for line, row in _objects(lines()):
            yield [text_of(line, name, row.get(name)) for name in names]

    return Columns(names, lambda: blocks_of(rows(), names), decimal=".")


def unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """For ``object_pairs_hook``. By itself the library would keep the last in silence."""
    if len(members := dict(pairs)) < len(pairs):
        ((name, _),) = Counter(name for name, _ in pairs).most_common(1)
        raise ValueError(f"the key {name!r} is given twice")
    return members


def _objects(lines: Iterator[str]) -> Iterator[tuple[int, dict[str, Any]]]:
    decoder = json.JSONDecoder(parse_float=str, parse_int=str, object_pairs_hook=unique_keys)
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            if not isinstance(row := decoder.decode(line), dict):
                raise ValueError("it is something else")
        except (ValueError, RecursionError) as error:
            reason = getattr(error, "msg", error)
            raise ValueError(
                f"line {number} is not one JSON object, as in JSON Lines: {reason}"
            ) from error
        yield number, row
