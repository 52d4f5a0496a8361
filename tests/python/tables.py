"""Generated tables that the tests share."""

import numpy as np
import pandas as pd
import xgboost
from versions import readable

OBJECTIVES = {
    "regression": {"objective": "reg:squarederror"},
    "binary": {"objective": "binary:logistic"},
    "multiclass": {"objective": "multi:softprob", "num_class": 3},
}


def generate(task="regression", rows=2000, columns=6, missing=0.1, seed=0):
    random = np.random.default_rng(seed)
    x = random.standard_normal((rows, columns)).astype(np.float32)
    score = x[:, 0] + x[:, 1] * x[:, 2] + 0.3 * random.standard_normal(rows)
    x[random.random(x.shape) < missing] = np.nan
    y = {"regression": score, "binary": score > 0, "multiclass": np.digitize(score, [-0.5, 0.8])}
    return x, y[task].astype(np.float32)


# Each with the kind of label that it takes.
ALL_OBJECTIVES = {
    "squared": ({"objective": "reg:squarederror"}, "real"),
    "squared log": ({"objective": "reg:squaredlogerror"}, "positive"),
    "probability": ({"objective": "reg:logistic"}, "share"),
    "huber": ({"objective": "reg:pseudohubererror", "huber_slope": 2}, "real"),
    "absolute": ({"objective": "reg:absoluteerror"}, "real"),
    "quantile": ({"objective": "reg:quantileerror", "quantile_alpha": 0.8}, "real"),
    "quantiles": ({"objective": "reg:quantileerror", "quantile_alpha": [0.1, 0.5, 0.55]}, "real"),
    "gamma": ({"objective": "reg:gamma"}, "positive"),
    "tweedie": ({"objective": "reg:tweedie", "tweedie_variance_power": 1.3}, "count"),
    "poisson": ({"objective": "count:poisson"}, "count"),
    "logistic": ({"objective": "binary:logistic"}, "binary"),
    "imbalanced": ({"objective": "binary:logistic", "scale_pos_weight": 3}, "binary"),
    "logit": ({"objective": "binary:logitraw"}, "binary"),
    "hinge": ({"objective": "binary:hinge"}, "binary"),
    "softprob": ({"objective": "multi:softprob", "num_class": 3}, "class"),
    "softmax": ({"objective": "multi:softmax", "num_class": 3}, "class"),
    "two targets": ({"objective": "reg:squarederror"}, "two reals"),
    "two absolute": ({"objective": "reg:absoluteerror"}, "two reals"),
    "two labels": ({"objective": "binary:logistic"}, "two binaries"),
}


def labels_from(score, kind):
    return {
        "real": score,
        "positive": np.exp(score / 3),
        "share": 1 / (1 + np.exp(-score)),
        "count": np.floor(np.exp(score / 2)),
        "binary": score > 0.3,
        "class": np.digitize(score, [-0.5, 0.8]),
        "two reals": np.column_stack([score, np.abs(score)]),
        "two binaries": np.column_stack([score > 0, np.abs(score) > 1]),
    }[kind].astype(np.float32)


def mixed_frame(rows=2000, seed=0):
    """Numbers, and categories of both kinds with missing values, and a real label."""
    random = np.random.default_rng(seed)
    x, y = generate(rows=rows, columns=3, seed=seed)
    frame = pd.DataFrame(x, columns=["x", "b", "m"])
    for name, values in {
        "size": readable(["small", "großer", "Über"]),
        "city": [f"city {i}" for i in range(30)] + readable(["été", ""]),
        "zip": list(range(-500, 9000, 700)),
    }.items():
        codes = random.integers(-1, len(values), rows)
        frame[name] = pd.Categorical.from_codes(codes, values)
        y = y + np.sin(codes * 5.0).astype(np.float32)
    return frame, y


def with_shuffled_categories(frame, seed=0):
    random = np.random.default_rng(seed)
    frame = frame.copy()
    for name in frame.select_dtypes("category"):
        listed = frame[name].cat.categories
        frame[name] = frame[name].cat.reorder_categories(listed[random.permutation(len(listed))])
    return frame


def dmatrix(*arguments, **keywords):
    return xgboost.DMatrix(*arguments, enable_categorical=True, **keywords)


def rmse(booster, x, y):
    return float(
        np.sqrt(np.mean((booster.inplace_predict(x) - np.asarray(y)) ** 2, dtype=np.float64))
    )


class InBatches(xgboost.DataIter):
    """Gives its keywords `count` slices at a time."""

    def __init__(self, count, cache_prefix=None, **per_row):
        super().__init__(cache_prefix)
        self.rows = np.array_split(np.arange(per_row["data"].shape[0]), count)
        self.per_row, self.index = per_row, 0

    def reset(self):
        self.index = 0

    def next(self, input_data):
        if self.index == len(self.rows):
            return False
        rows = self.rows[self.index]
        input_data(**{name: getattr(v, "iloc", v)[rows] for name, v in self.per_row.items()})
        self.index += 1
        return True
