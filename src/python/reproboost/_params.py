"""Parameters travel as text, as they do in XGBoost. The library parses and checks them."""

import ctypes
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from reproboost._library import Param, c_text

Params = Mapping[str, Any] | Iterable[tuple[str, Any]]


def encode_params(params: Params) -> "ctypes.Array[Param]":
    if isinstance(params, str) or not isinstance(params, Iterable):
        raise TypeError(f"params must be a dict or a list of pairs, not {type(params).__name__}")
    pairs = params.items() if isinstance(params, Mapping) else params
    encoded = [
        Param(c_text(str(name)), c_text(_text_of(value)))
        for name, value in pairs
        if value is not None  # XGBoost's way of asking for the default.
    ]
    return (Param * len(encoded))(*encoded)


def _text_of(value: Any) -> str:
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return f"[{','.join(map(str, value))}]"
    return str(value)
