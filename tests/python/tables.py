"""Generated tables that the tests share."""

import numpy as np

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
