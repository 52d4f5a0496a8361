"""How far two models' predictions lie apart. They are stock XGBoost's, as in production."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import xgboost
from numpy.typing import NDArray

from reproboost._data.containers import check_column_count, features_of
from reproboost._data.dataset import Dataset, prediction_inputs
from reproboost._data.matrices import values_of
from reproboost._data.model_input import is_table, plain_input, plain_margins
from reproboost._native.libxgboost import booster_of
from reproboost._native.rows import Features

_THRESHOLDS = {"binary:logistic": 0.5, "binary:hinge": 0.5, "binary:logitraw": 0.0}
_MOST_POINTS = 100


@dataclass(frozen=True)
class Divergence:
    """Of the margins, after each of some numbers of rounds."""

    rounds: list[int]
    largest: list[float]
    mean: list[float]


@dataclass(frozen=True)
class Predictors:
    boosters: Sequence[xgboost.Booster]
    matrices: Sequence[xgboost.DMatrix]

    def __post_init__(self) -> None:
        """XGBoost takes memory for every column that a model states, whatever the data has."""
        for booster, matrix in zip(self.boosters, self.matrices, strict=True):
            if (columns := booster.num_features()) != matrix.num_col():
                raise ValueError(
                    f"the data has {matrix.num_col()} columns, but a model has {columns}"
                )
            check_column_count("a model", columns)

    @staticmethod
    def on(models: Sequence[bytes], data: Any, missing: Sequence[float | None]) -> "Predictors":
        """``missing`` has the value that each model takes as missing in a plain table."""
        boosters = [booster_of(bytearray(model)) for model in models]
        pairs = zip(boosters, missing, strict=True)
        return Predictors(boosters, [matrix_for(own, data, missing=gap) for own, gap in pairs])

    def changes(self) -> tuple[float, float | None]:
        """The largest in a prediction, and the share of classes flipped."""
        a, b = map(xgboost.Booster.predict, self.boosters, self.matrices)
        if a.shape != b.shape:
            raise ValueError(f"the predictions cannot be compared: {a.shape} against {b.shape}")
        if a.size == 0:
            raise ValueError("the data has no rows")
        classes_a, classes_b = map(_classes, self.boosters, (a, b))
        is_classified = classes_a is not None and classes_b is not None
        flipped = float(np.mean(classes_a != classes_b)) if is_classified else None
        return float(np.abs(a.astype(np.float64) - b).max()), flipped

    def divergence(self) -> Divergence:
        """Uses up the matrices."""
        longest = max(booster.num_boosted_rounds() for booster in self.boosters)
        rounds = np.unique(np.linspace(0, longest, _MOST_POINTS + 1).astype(int))[1:].tolist()
        found = Divergence(rounds, [], [])
        series = (
            _margins(*side, rounds) for side in zip(self.boosters, self.matrices, strict=True)
        )
        for a, b in zip(*series, strict=True):
            distance = np.abs(a.astype(np.float64) - b)
            found.largest.append(float(distance.max()))
            found.mean.append(float(distance.mean()))
        return found


def matrix_for(
    booster: xgboost.Booster, data: Any, base_margin: Any = None, missing: float | None = None
) -> xgboost.DMatrix:
    if isinstance(data, xgboost.DMatrix):
        return values_of(data)
    if isinstance(data, Dataset):
        data, base_margin, missing = prediction_inputs(data)
    if isinstance(data, xgboost.DataIter):
        raise ValueError("predictions are compared in memory; pass one batch, not the iterator")
    names = booster.feature_names
    # The two models may have the columns in different orders.
    rows = plain_input(booster, _in_order_of(names, features_of(data)) if is_table(data) else data)
    matrix = xgboost.DMatrix(rows, missing=missing)
    if base_margin is not None:
        matrix.set_base_margin(plain_margins(base_margin, matrix.num_row()))
    if matrix.num_col() == len(names or ()):
        matrix.feature_names = names
    return matrix


def _in_order_of(names: Sequence[str] | None, features: Features) -> Features:
    """If they are the names of a frame's columns. Else as it is."""
    own = features.names or ()
    if not names or sorted(names) != sorted(own) or features.is_csr or not features.arrays:
        return features
    places = {name: column for column, name in enumerate(own)}
    order, listed = [places[name] for name in names], features.categories
    return Features(
        features.shape,
        [features.arrays[column] for column in order],
        names=list(names),
        categories={new: listed[old] for new, old in enumerate(order) if old in listed},
    )


def _classes(booster: xgboost.Booster, predictions: NDArray[Any]) -> NDArray[Any] | None:
    objective = json.loads(booster.save_config())["learner"]["objective"]["name"]
    return classes_of(objective, predictions)


def classes_of(objective: str, predictions: NDArray[Any]) -> NDArray[Any] | None:
    """None unless it is a classifier's."""
    if objective in _THRESHOLDS:
        return predictions > _THRESHOLDS[objective]
    if objective == "multi:softprob":
        return np.asarray(predictions.argmax(axis=1))
    return predictions if objective == "multi:softmax" else None


def _margins(
    booster: xgboost.Booster, matrix: xgboost.DMatrix, rounds: Sequence[int]
) -> Iterator[NDArray[Any]]:
    """Each stretch of rounds starts from the one before, so that every tree runs once."""
    done, margins = 0, None
    for count in rounds:
        end = min(count, booster.num_boosted_rounds())
        if margins is None or end > done:
            margins = booster.predict(matrix, output_margin=True, iteration_range=(done, end))
            matrix.set_base_margin(margins)
        done = end
        yield margins
