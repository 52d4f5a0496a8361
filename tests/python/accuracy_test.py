import functools

import numpy as np
import pytest
import scipy.special
import xgboost
from real_tables import load
from sklearn import metrics
from tables import dmatrix
from versions import LIKE_STOCK, ONE_HOT, skip_if_gradients_differ, skip_if_intercepts_differ

import reproboost as rb

ROUNDS = 50
FOLDS = 5
ERRORS = {
    "reg:squarederror": metrics.root_mean_squared_error,
    "reg:squaredlogerror": metrics.root_mean_squared_log_error,
    "reg:pseudohubererror": lambda y, p: np.mean(scipy.special.pseudo_huber(1.0, y - p)),
    "reg:absoluteerror": metrics.mean_absolute_error,
    "reg:quantileerror": functools.partial(metrics.mean_pinball_loss, alpha=0.9),
    "reg:gamma": metrics.mean_gamma_deviance,
    "reg:tweedie": functools.partial(metrics.mean_tweedie_deviance, power=1.5),
    "count:poisson": metrics.mean_poisson_deviance,
    "reg:logistic": metrics.root_mean_squared_error,
    "binary:logistic": metrics.log_loss,
    "binary:logitraw": lambda y, p: metrics.log_loss(y, scipy.special.expit(p)),
    "binary:hinge": metrics.zero_one_loss,
    "multi:softprob": lambda y, p: -np.mean(np.log(p[np.arange(len(y)), y.astype(int)])),
    "multi:softmax": metrics.zero_one_loss,
}
REAL = ["reg:squarederror", "reg:pseudohubererror", "reg:absoluteerror", "reg:quantileerror"]
FITTING = {
    "housing": [*REAL, "reg:squaredlogerror", "reg:gamma", "reg:tweedie"],
    "flights": REAL,
    "carriers": ["multi:softprob", "multi:softmax"],
    "adult": ["binary:logistic", "binary:logitraw", "binary:hinge", "reg:logistic"],
    "claim counts": ["count:poisson"],
    "claim amounts": ["reg:tweedie"],
}
# Dollars and minutes, brought near the scale that the Huber loss assumes.
UNITS = {"housing": 100_000, "flights": 60}


def require_ratio(most, name, params, errors):
    ours, stock = (np.mean(found) for found in errors.values())
    print(f"\n{name}: {ours:.5g}, stock {stock:.5g}, ratio {ours / stock:.3f}")
    if ours > most * stock:
        skip_if_gradients_differ(params)
        skip_if_intercepts_differ(params, weighted=False)
    assert ours <= most * stock


@functools.lru_cache(maxsize=1)
def folds_of(table, seed):
    """Each fold's two matrices and held-out labels. Stock bins a matrix once for all objectives."""
    x, y = load(table)
    y = y / UNITS.get(table, 1)
    margin = np.log(x["expo"].to_numpy()) if "expo" in x else None

    def matrix(rows):
        return dmatrix(x[rows], y[rows], base_margin=None if margin is None else margin[rows])

    folds = np.random.default_rng(seed).permutation(len(y)) % FOLDS
    return [(matrix(folds != k), matrix(folds == k), y[folds == k]) for k in range(FOLDS)]


@pytest.mark.parametrize(
    ("table", "objective"), [(table, name) for table, names in FITTING.items() for name in names]
)
def test_held_out_error_is_at_most_two_percent_worse_than_stocks(table, objective):
    params = {"objective": objective, "eta": 0.2, "nthread": 1, **ONE_HOT}
    if objective == "reg:quantileerror":
        params["quantile_alpha"] = 0.9
    if objective == "reg:pseudohubererror":
        # Its hessian vanishes on large residuals. Unbounded steps then diverge, in stock too.
        params["max_delta_step"] = 1
    if table == "carriers":
        params |= {"num_class": int(load(table)[1].max()) + 1, "max_depth": 3}
    errors = {rb.train: [], xgboost.train: []}
    # A count of mistakes on so few rows moves by 2% between XGBoost's own versions.
    seeds = range(3 if objective == "multi:softmax" else 1)
    for training, held_out, labels in (fold for seed in seeds for fold in folds_of(table, seed)):
        for train, found in errors.items():
            own = params | LIKE_STOCK if train is rb.train else params
            predicted = train(own, training, ROUNDS).predict(held_out).astype(float)
            found.append(ERRORS[objective](labels, predicted))
    require_ratio(1.02, f"{table}, {objective}", params | LIKE_STOCK, errors)


def by_time(x):
    return [(x["month"] <= last, x["month"] > last) for last in (3, 6, 9)]


def by_group(name):
    def folds(x):
        codes = x[name].cat.codes.to_numpy()
        fold = (np.random.default_rng(0).permutation(codes.max() + 1) % FOLDS)[codes]
        return [(fold != k, fold == k) for k in range(FOLDS)]

    return folds


def small_samples(x):
    """5,000 rows to train on and 20,000 to test on, so that most ids are rare or new."""
    places = (np.random.default_rng(k).permutation(len(x)) for k in range(FOLDS))
    return [(place < 5000, place >= len(x) - 20_000) for place in places]


# Each with its table, the ids to make categorical, its objective and its folds.
SPLITS = {
    "flights by time": ("flights", [], "reg:squarederror", by_time),
    "flights by aircraft": ("flights", [], "reg:squarederror", by_group("tailnum")),
    "flights, small samples": ("flights", ["flight"], "reg:squarederror", small_samples),
    "claims by postcode": ("claim counts", ["postcode"], "count:poisson", by_group("postcode")),
    "ratings by student": ("ratings", ["s", "d"], "reg:squarederror", by_group("s")),
    "ratings by lecturer": ("ratings", ["s", "d"], "reg:squarederror", by_group("d")),
    "ratings, small samples": ("ratings", ["s", "d"], "reg:squarederror", small_samples),
}


@pytest.mark.parametrize("name", SPLITS)
def test_held_out_error_on_new_categories_is_at_most_three_percent_worse_than_stocks(name):
    table, ids, objective, folds = SPLITS[name]
    params = {"objective": objective, "eta": 0.2, "nthread": 1, **ONE_HOT}
    x, y = load(table)
    x = x.astype(dict.fromkeys(ids, "category"))
    errors = {rb.train: [], xgboost.train: []}
    for training, held_out in folds(x):
        matrices = [
            dmatrix(x[rows], y[rows], base_margin=np.log(x["expo"][rows]) if "expo" in x else None)
            for rows in (training, held_out)
        ]
        for train, found in errors.items():
            predicted = train(params, matrices[0], ROUNDS).predict(matrices[1]).astype(float)
            found.append(ERRORS[objective](y[held_out], predicted))
    require_ratio(1.03, name, params, errors)
