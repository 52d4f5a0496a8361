"""What the stored pickles hold, and how it was made. Add cases, but never change one.

python tests/compatibility/pickle_cases.py    stores those that the installed release has not yet
"""

import json
import pickle
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import xgboost

import reproboost as rb

HERE = Path(__file__).parent
ROWS = pd.read_csv(HERE / "rows.csv", dtype={"town": "category"}, float_precision="round_trip")
FRAME, NUMBERS = ROWS[["size", "age", "town"]], ROWS[["size", "age"]].to_numpy()
AMOUNT = ROWS["amount"].to_numpy()
SMALL = {"n_estimators": 3, "max_depth": 2, "max_bin": 16, "subsample": 0.7, "random_state": 7}

# By name: the estimator before its fit, and the arguments of that.
ESTIMATORS = {
    "regressor": (rb.XGBRegressor(**SMALL), {"X": NUMBERS, "y": AMOUNT}),
    "three_classes": (rb.XGBClassifier(**SMALL), {"X": NUMBERS, "y": np.digitize(AMOUNT, [2, 4])}),
    "categorical": (
        rb.XGBClassifier(**SMALL, enable_categorical=True),
        {"X": FRAME, "y": AMOUNT > 3},
    ),
    "stopped": (
        rb.XGBRegressor(**SMALL | {"n_estimators": 30}, learning_rate=0.9, early_stopping_rounds=2),
        {
            "X": NUMBERS[:80],
            "y": AMOUNT[:80],
            "eval_set": [(NUMBERS[80:], AMOUNT[80:])],
            "verbose": False,
        },
    ),
}


def results(pins):
    """What the public functions return. `pins` are the parameters that pin a version."""
    data = rb.Dataset(NUMBERS, AMOUNT)
    shallow, deep = (rb.train({"max_depth": depth} | pins, data, 2) for depth in (1, 2))
    return {
        "cuts": rb.cuts(NUMBERS, 8),
        "diff": rb.diff(shallow, deep),
        "verify": rb.verify(deep, data),
    }


def errors():
    """One of each class that a process may send back to its parent."""
    try:
        rb.exact_sum([1.0], device="cuda:999")
    except rb.NoDeviceError as error:
        no_device = error
    try:
        rb.digest(b"{}")
    except ValueError as error:
        damaged = error
    lost = sys.modules[type(damaged).__module__].WorkerError("lost")
    return [no_device, damaged, lost]


def names():
    """A pickle holds only the path of a function or a class, such as one in a partial."""
    ours = (name for name in rb.__all__ if getattr(rb, name) is not getattr(xgboost, name, None))
    found = {name: getattr(rb, name) for name in ours if callable(getattr(rb, name))}
    return found | {"dask.train": rb.dask.train}


def margin_bits(estimator, features):
    return estimator.predict(features, output_margin=True).view(np.uint32).ravel().tolist()


def store():
    folder = HERE / "releases" / rb.__version__ / "pickles"
    folder.mkdir(parents=True, exist_ok=True)

    def keep(name, contents):
        if not (folder / name).exists():
            (folder / name).write_bytes(contents)

    for name, (estimator, arguments) in ESTIMATORS.items():
        estimator.fit(**arguments)
        facts = {
            "digest": rb.digest(estimator.get_booster()),
            "history": getattr(estimator, "evals_result_", None),
            "margin_bits": margin_bits(estimator, arguments["X"]),
        }
        keep(f"{name}.pickle", pickle.dumps(estimator))
        keep(f"{name}.json", json.dumps(facts).encode() + b"\n")
    keep("results.pickle", pickle.dumps(results({})))
    keep("errors.pickle", pickle.dumps(errors()))
    # Last, as once Dask is imported, a pickled error holds its traceback.
    keep("names.pickle", pickle.dumps(names()))


if __name__ == "__main__":
    store()
