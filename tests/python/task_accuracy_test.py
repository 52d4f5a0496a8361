"""Held-out error on real tables for the tasks that accuracy_test.py leaves out."""

import lightgbm
import numpy as np
import pytest
import xgboost
from real_tables import load
from tables import dmatrix
from tasks import BY_GRADIENTS, SMOOTHING, VECTORS
from versions import LIKE_STOCK, ONE_HOT, XGBOOST

import reproboost as rb

FOLDS, ROUNDS = 5, 50
COMMON = {"eta": 0.2, "nthread": 1}


def plain(x, y):
    return {"data": x, "label": y}


def by_student(relevance):
    return lambda x, y: {"data": x.drop(columns="s"), "label": relevance(y), "qid": x["s"]}


def with_bounds(x, y):
    time = np.maximum(np.abs(y), 0.5)
    return {
        "data": x,
        "label_lower_bound": time,
        "label_upper_bound": np.where(y > 0, time, np.inf),
    }


def with_income(x, y):
    return {"data": x.drop(columns="median_income"), "label": np.c_[y / 50_000, x["median_income"]]}


def favouring_the_first(x, y):
    return plain(x, y) | {"feature_weights": np.linspace(4, 1, x.shape[1])}


GRADES, BEST = by_student(lambda y: y - 1), by_student(lambda y: y == 5)
RANKING = {"eval_metric": "ndcg@10", "lambdarank_num_pair_per_sample": 8}
SHALLOW = {"max_depth": 3, "eta": 0.1}
CARRIERS = {"objective": "multi:softprob", "num_class": 16, "max_depth": 3}
CASES = {
    "ndcg": ("ratings", GRADES, RANKING | {"objective": "rank:ndcg"}),
    "pairwise": ("ratings", GRADES, RANKING | {"objective": "rank:pairwise"}),
    "drawn pairs": (
        "ratings",
        GRADES,
        RANKING | {"objective": "rank:ndcg", "lambdarank_pair_method": "mean"},
    ),
    "map": ("ratings", BEST, {"objective": "rank:map"}),
    **{
        f"cox, {table}": (table, plain, SHALLOW | {"objective": "survival:cox"})
        for table in ("flchain", "nafld1")
    },
    **{
        f"{noise} aft, {table}": (
            table,
            with_bounds,
            {
                "objective": "survival:aft",
                "aft_loss_distribution": noise,
                "eval_metric": "aft-nloglik",
                # From 0.5 days the logistic hessian vanishes, and both libraries diverge.
                "base_score": 3000 if noise == "logistic" else 0.5,
                "max_depth": 3,
            },
        )
        for table in ("flchain", "nafld1")
        for noise in ("normal", "logistic", "extreme")
    },
    "vectors, housing": ("housing", with_income, VECTORS),
    "vectors, carriers": ("carriers", plain, VECTORS | CARRIERS),
    "dart": ("adult", plain, {"objective": "binary:logistic", "rate_drop": 0.1}),
    "expectiles": (
        "housing",
        plain,
        {"objective": "reg:expectileerror", "expectile_alpha": [0.1, 0.9]},
    ),
    "by gradients": ("adult", plain, BY_GRADIENTS | {"objective": "binary:logistic"}),
    "feature weights": ("housing", favouring_the_first, {"colsample_bynode": 0.5}),
}


def folds_of(table, arrange):
    """Queries stay whole. Their rows come in a random order, as XGBoost breaks ties by that."""
    x, y = load(table)
    random = np.random.default_rng(0)
    units = x["s"].to_numpy() if table == "ratings" else np.arange(len(y))
    order = np.lexsort((random.random(len(y)), units))
    folds = (random.permutation(units.max() + 1) % FOLDS)[units[order]]
    for k in range(FOLDS):
        yield [
            dmatrix(**arrange(x.iloc[rows], y[rows]))
            for rows in (order[folds != k], order[folds == k])
        ]


@pytest.mark.skipif(XGBOOST < (3, 4), reason="XGBoost lacks some, and trains others otherwise")
@pytest.mark.parametrize("name", CASES)
def test_held_out_quality_is_within_two_percent_of_stocks(name):
    table, arrange, params = CASES[name]
    params = COMMON | ONE_HOT | params
    scores = [
        [
            float(model.eval(held_out).rpartition(":")[2])
            for model in (
                rb.train(params | LIKE_STOCK, training, ROUNDS),
                xgboost.train(params, training, ROUNDS),
            )
        ]
        for training, held_out in folds_of(table, arrange)
    ]
    ours, stocks = np.mean(scores, axis=0)
    print(f"\n{name}: {ours:.5g}, stock {stocks:.5g}, ratio {ours / stocks:.3f}")
    assert ours >= 0.98 * stocks if table == "ratings" else ours <= 1.02 * stocks


@pytest.mark.parametrize(
    ("table", "ids", "depth"), [("flights", [], 8), ("ratings", ["s", "d"], 6)]
)
def test_smoothed_categories_are_within_three_percent_of_lightgbm(table, ids, depth):
    x, y = load(table)
    x = x.astype(dict.fromkeys(ids, "category"))
    ours = COMMON | {"max_depth": depth}
    theirs = ours | {"num_leaves": 2**depth, "lambda_l2": 1, "min_data_in_leaf": 1, "verbosity": -1}
    folds, errors = np.random.default_rng(0).permutation(len(y)) % FOLDS, []
    for k in range(FOLDS):
        training, (new_x, new_y) = ((x[rows], y[rows]) for rows in (folds != k, folds == k))
        data = rb.Dataset(*training)
        predictions = [
            *(
                rb.train(own, data, ROUNDS).inplace_predict(new_x)
                for own in (ours, ours | SMOOTHING)
            ),
            lightgbm.train(theirs, lightgbm.Dataset(*training), ROUNDS).predict(new_x),
        ]
        errors.append(np.sqrt(np.mean((np.array(predictions) - new_y) ** 2, axis=1)))
    unsmoothed, smoothed, lightgbms = np.mean(errors, axis=0)
    print(f"\n{table}: {unsmoothed:.5g}, smoothed {smoothed:.5g}, LightGBM {lightgbms:.5g}")
    assert smoothed <= 1.03 * lightgbms


@pytest.mark.skipif(XGBOOST < (3, 2), reason="XGBoost reads the intercept otherwise")
def test_version_three_has_less_error_on_many_classes():
    errors = [
        [
            float(
                rb.train(
                    COMMON | CARRIERS | ONE_HOT | {"algorithm_version": version}, training, ROUNDS
                )
                .eval(held_out)
                .rpartition(":")[2]
            )
            for version in (2, 3)
        ]
        for training, held_out in folds_of("carriers", plain)
    ]
    second, third = np.mean(errors, axis=0)
    print(f"\ncarriers: {second:.5g}, version 3 {third:.5g}")
    assert third < 0.95 * second
