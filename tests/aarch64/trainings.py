"""Trainings that x86-64 stores, and Arm must repeat. Run it with a folder to store them."""

import sys
from pathlib import Path

import numpy as np

import reproboost as rb

TASKS = {
    "logistic": ({"objective": "binary:logistic", "subsample": 0.7}, lambda score: score > 0),
    "classes": ({"objective": "multi:softprob", "num_class": 3}, lambda s: np.digitize(s, [-1, 1])),
    "tweedie": ({"objective": "reg:tweedie", "colsample_bynode": 0.6}, np.exp),
    "quantiles": ({"objective": "reg:quantileerror", "quantile_alpha": [0.1, 0.9]}, np.abs),
    "ranking": ({"objective": "rank:ndcg"}, lambda score: np.digitize(score, [-1, 0, 1])),
    "cox": ({"objective": "survival:cox"}, np.sinh),
}


def dataset(folder, name):
    """From stored numbers, as NumPy's own functions differ between the two."""
    with np.load(folder / f"{name}.npz") as rows:
        return rb.Dataset(**rows, feature_types=["q"] * 5 + ["c"])


def store(folder):
    folder.mkdir()
    random = np.random.default_rng(0)
    x = np.column_stack([random.standard_normal((3000, 5)), random.integers(0, 20, 3000)])
    score = x[:, 0] + x[:, 1] * x[:, 2] + np.sin(x[:, 5])
    x[random.random(x.shape) < 0.1] = np.nan
    for name, (params, label_of) in TASKS.items():
        queries = {"qid": np.arange(3000) // 30} if name == "ranking" else {}
        np.savez(folder / f"{name}.npz", data=x, label=label_of(score), **queries)
        data, path = dataset(folder, name), folder / f"{name}.ubj"
        rb.train(params, data, 8).save_model(path)
        np.save(folder / f"{name}.npy", rb.predict(path, data))
        rb.verify(path, data, certificate=folder / f"{name}.certificate")


if __name__ == "__main__":
    store(Path(sys.argv[1]))
