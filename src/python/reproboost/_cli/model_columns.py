"""Fits a file's table to the columns and categories of a model."""

import contextlib
import dataclasses
from collections.abc import Iterable
from typing import Any, TypeVar

import scipy.sparse
import xgboost

from reproboost._audit.diff import Difference
from reproboost._audit.predictions import matrix_for
from reproboost._audit.verify import Verification
from reproboost._cli.cells import Kind
from reproboost._cli.recipe import Recipe, file_name
from reproboost._cli.terminal import note
from reproboost._data.category_text import text_of
from reproboost._native.libxgboost import categories_in

_Result = TypeVar("_Result", Difference, Verification)


def _categories(booster: xgboost.Booster) -> dict[str, Any]:
    names = booster.feature_names
    return {
        names[column]: [v.decode() if isinstance(v, bytes) else v for v in listed.items()]
        for column, listed in categories_in(booster).items()
        if names
    }


def kinds_of(booster: xgboost.Booster) -> dict[str, Kind]:
    return {
        file_name(name): "integers" if isinstance(values[0], int) else "text"
        for name, values in _categories(booster).items()
    }


def in_order_of(booster: xgboost.Booster, features: Any) -> Any:
    """A file's columns are known by name, and a libsvm file may end early."""
    if scipy.sparse.issparse(features):
        features.resize(features.shape[0], max(features.shape[1], booster.num_features()))
        return features
    known = [name for name in booster.feature_names or () if name in features]
    features = features[[*known, *features.columns.difference(known, sort=False)]]
    return features if Recipe.of(booster).label else _spelt_as_in(booster, features)


def _spelt_as_in(booster: xgboost.Booster, frame: Any) -> Any:
    """A model from Python has its own texts for categories that were booleans or floats."""
    for name, listed in _categories(booster).items():
        if name not in frame or not isinstance(listed[0], str):
            continue
        given, known = frame[name].cat.categories, set(listed)
        texts = [text if text in known else _stored_text(text) for text in given]
        if len(set(texts)) == len(texts) and known.issuperset(set(texts) - set(given)):
            frame = frame.assign(**{name: frame[name].cat.rename_categories(texts)})
    return frame


def _stored_text(text: str) -> str:
    with contextlib.suppress(ValueError):
        return text_of(float(text))
    return text_of(text == "true") if text in ("true", "false") else text


def matrix_on(booster: xgboost.Booster, features: Any) -> xgboost.DMatrix:
    if scipy.sparse.issparse(features) or not booster.feature_names:
        if features.shape[1] != booster.num_features():
            raise ValueError(
                f"there are {features.shape[1]} columns, but a model has "
                f"{booster.num_features()}; --drop leaves one out"
            )
        return matrix_for(booster, getattr(features, "values", features))
    if absent := [name for name in booster.feature_names if name not in features]:
        raise ValueError(f"there is no column {file_name(absent[0])!r}, which a model needs")
    features = features[booster.feature_names].copy()
    for name, listed in _categories(booster).items():
        known = features[name].cat.set_categories(listed)
        if unknown := known.isna().sum() - features[name].isna().sum():
            note(
                f"column {file_name(name)!r}: {unknown} cell(s) that a model has no category "
                "for count as missing"
            )
        features[name] = known
    return matrix_for(booster, features)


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
