"""The tables that the kit trains on, and one training of each trainer."""

import functools
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import xgboost
from workloads import generate

import reproboost as rb

FLIGHTS = Path(__file__).with_name("flights.npz")


@dataclass(frozen=True)
class Table:
    x: Any
    y: Any
    types: list[str] | None = None


@dataclass(frozen=True)
class Workload:
    title: str
    shape: tuple[int, int] | None  # None for the flights.
    params: dict[str, Any]
    target: float  # The speed-up over stock that is aimed at.


_LOGISTIC = {"objective": "binary:logistic", "max_depth": 6}
_LEAVES = {"grow_policy": "lossguide", "max_leaves": 255, "max_depth": 0}
WORKLOADS = {
    "dense": Workload("10M x 32, depth 6", (10_000_000, 32), _LOGISTIC, 2),
    "deep": Workload("10M x 32, depth 10", (10_000_000, 32), _LOGISTIC | {"max_depth": 10}, 2),
    "wide": Workload("100k x 400, depth 6", (100_000, 400), _LOGISTIC, 2),
    "leaves": Workload("500k x 32, 255 leaves", (500_000, 32), _LOGISTIC | _LEAVES, 1.3),
    "flights": Workload("flights, depth 8", None, {"max_depth": 8}, 1.3),
}


@functools.lru_cache(maxsize=1)
def table_of(shape: tuple[int, int] | None, most_rows: int, folder: Path) -> Table:
    """A generated one is kept in the folder, as several processes train on it."""
    if shape is None:
        with np.load(FLIGHTS) as stored:
            return Table(stored["x"][:most_rows], stored["y"][:most_rows], stored["types"].tolist())
    rows, columns = min(shape[0], most_rows), shape[1]
    paths = [folder / f"{part}-{rows}x{columns}.npy" for part in "xy"]
    if not paths[-1].exists():
        for path, values in zip(paths, generate(rows, columns, 0), strict=True):
            np.save(path.with_name("partial.npy"), values)
            path.with_name("partial.npy").rename(path)
    return Table(np.load(paths[0]), np.load(paths[1]))


def train_ours(params: dict[str, Any], table: Table, rounds: int) -> xgboost.Booster:
    return rb.train(params, rb.Dataset(table.x, table.y, feature_types=table.types), rounds)


def train_stock(params: dict[str, Any], table: Table, rounds: int) -> xgboost.Booster:
    matrix = xgboost.QuantileDMatrix(
        table.x, table.y, feature_types=table.types, enable_categorical=True
    )
    booster = xgboost.train(params, matrix, rounds)
    # Without a usable GPU it goes on with the CPU, and would flatter us.
    used = json.loads(booster.save_config())["learner"]["generic_param"]["device"]
    if not used.startswith(params["device"]):
        raise RuntimeError(f"XGBoost trained on {used}, and not on {params['device']}")
    return booster


TRAINERS = {"reproboost": train_ours, "xgboost": train_stock}
