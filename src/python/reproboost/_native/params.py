"""Parameters travel as text, as they do in XGBoost. The library parses and checks them."""

import ctypes
import functools
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from reproboost._native.library import BUILD_INFO, c_text
from reproboost._native.structs import Param

Params = Mapping[str, Any] | Iterable[tuple[str, Any]]


def pairs_of(params: Params) -> list[tuple[str, Any]]:
    """Without those that are None, which is XGBoost's way of asking for the default."""
    if isinstance(params, str) or not isinstance(params, Iterable):
        raise TypeError(f"params must be a dict or a list of pairs, not {type(params).__name__}")
    pairs = params.items() if isinstance(params, Mapping) else params
    return [(str(name), value) for name, value in pairs if value is not None]


def given_value(params: Params, name: str) -> Any:
    """By its main name, under any alias; or None."""
    return next((value for own, value in pairs_of(params) if main_name(own) == name), None)


def main_name(name: str) -> str:
    return str(BUILD_INFO["aliases"].get(name, name))


def encode_params(params: Params, feature_names: Sequence[str] = ()) -> "ctypes.Array[Param]":
    encoded = [
        Param(c_text(name), c_text(text))
        for name, value in pairs_of(params)
        for text in texts_of(name, value, feature_names)
    ]
    return (Param * len(encoded))(*encoded)


def with_constraints_by_name(texts: Mapping[str, str], names: Sequence[str]) -> dict[str, Any]:
    """Resolved parameters in a form that holds for any order of the columns, if they have names."""
    params: dict[str, Any] = dict(texts)
    if names and (directions := re.findall(r"-?\d+", texts.get("monotone_constraints", ""))):
        named = zip(names, map(int, directions), strict=False)
        params["monotone_constraints"] = {name: sign for name, sign in sorted(named) if sign}
    if names and (groups := texts.get("interaction_constraints")):
        params["interaction_constraints"] = [
            sorted(names[i] for i in group) for group in json.loads(groups)
        ]
    return params


def texts_of(name: str, value: Any, feature_names: Sequence[str] = ()) -> Iterator[str]:
    positions = functools.cache(lambda: {feature: i for i, feature in enumerate(feature_names)})

    def position(feature: Any) -> Any:
        if isinstance(feature, str) and feature not in positions():
            raise ValueError(f"{name} names the feature {feature!r}, which the data lacks")
        return positions()[feature] if isinstance(feature, str) else feature

    if name == "eval_metric" and isinstance(value, list | tuple):
        yield from map(str, value)
    elif name == "monotone_constraints" and isinstance(value, Mapping):
        directions = {position(str(feature)): sign for feature, sign in value.items()}
        yield _text_of([directions.get(column, 0) for column in range(len(feature_names))])
    elif name == "interaction_constraints" and _is_list(value) and all(map(_is_list, value)):
        yield _text_of([list(map(position, group)) for group in value])
    else:
        yield _text_of(value)


def _is_list(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str)


def _text_of(value: Any) -> str:
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return f"[{','.join(map(_text_of, value))}]"
    return str(value)
