import dataclasses
from collections.abc import Iterable
from typing import Any, TypeVar

from reproboost._audit.diff import Difference
from reproboost._audit.evidence import Verification
from reproboost._cli.recipe import file_name

_Result = TypeVar("_Result", Difference, Verification)


def with_file_names(result: _Result, columns: Iterable[str]) -> _Result:
    """With these columns, wherever it mentions them, spelt as their file has them."""
    respelt = {name: file_name(name) for name in columns if file_name(name) != name}

    def shown(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: shown(item) for key, item in value.items()}
        if isinstance(value, list):
            return list(map(shown, value))
        if not isinstance(value, str):
            return value
        for name, spelling in respelt.items():
            value = value.replace(f"column '{name}'", f"column '{spelling}'")
        return respelt.get(value, value)

    return type(result)(**shown(dataclasses.asdict(result)))
