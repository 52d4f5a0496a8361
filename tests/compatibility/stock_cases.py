"""Run beside an old XGBoost, this stores its models, each with the margins that it predicted."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import xgboost

FOLDER = Path(__file__).with_name("stock")
ROWS = pd.read_csv(FOLDER.with_name("rows.csv"), dtype={"town": "category"})
NUMBERS, FRAME = ROWS[["size", "age"]].to_numpy(), ROWS[["size", "age", "town"]]
AMOUNT = ROWS["amount"].to_numpy()
CHECKED_ROWS = 8

# Parameters, features and labels.
CASES = {
    "classes": (
        {"objective": "multi:softprob", "num_class": 3},
        NUMBERS,
        np.digitize(AMOUNT, [2, 4]),
    ),
    "pruned": ({"tree_method": "exact", "gamma": 8, "max_depth": 3}, NUMBERS, AMOUNT),
    "categories": ({"objective": "binary:logistic"}, FRAME, ROWS["town"] == "York"),
}


def store(case, suffix):
    params, features, labels = CASES[case]
    matrix = xgboost.DMatrix(features, labels, enable_categorical=True)
    model = xgboost.train({"tree_method": "hist", "max_depth": 2, **params}, matrix, 2)
    margins = model.predict(matrix, output_margin=True)[:CHECKED_ROWS]
    model.set_attr(margins=json.dumps(margins.tolist()))
    folder = FOLDER / xgboost.__version__
    folder.mkdir(parents=True, exist_ok=True)
    model.save_model(folder / f"{case}.{suffix}")


if __name__ == "__main__":
    store("classes", "json")
    if xgboost.__version__ < "1.6":
        store("pruned", "bin")
    else:
        store("pruned", "ubj")
        store("categories", "ubj")
