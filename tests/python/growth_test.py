import numpy as np
import pandas as pd
import pytest
import xgboost
from memory import megabytes_taken
from tables import generate, mixed_frame
from versions import skip_if_gradients_differ

import reproboost as rb

NAMES = list("abcdef")


@pytest.mark.parametrize(
    "params",
    [
        {"grow_policy": "lossguide", "max_leaves": 11, "max_depth": 0},
        {"max_leaves": 11},
        {"monotone_constraints": {"a": 1, "c": -1}},
        {"monotone_constraints": (1,)},
        {"monotone_constraints": "(0, -1, 1)"},
        {"interaction_constraints": [["a", "b"], ["b", "c", "d"]]},
        {"interaction_constraints": "[[0, 1], [1, 2]]"},
    ],
    ids=str,
)
def test_stocks_spellings_give_stocks_predictions(params, device):
    x, y = generate(rows=4000)
    matrix = xgboost.DMatrix(np.round(x * 2), y, feature_names=NAMES)
    ours = rb.train({**params, "device": device}, matrix, 5)
    ours.set_param("device", "cpu")
    assert rb.digest(ours) != rb.digest(rb.train({}, matrix, 5))
    stock = xgboost.train(params, matrix, 5)
    np.testing.assert_allclose(ours.predict(matrix), stock.predict(matrix), atol=1e-4)


def test_monotone_models_are_monotone_and_finite():
    x, y = generate()
    booster = rb.train({"monotone_constraints": (-1, 1)}, rb.Dataset(x, y), 30)
    assert b"Infinity" not in booster.save_raw("json")
    for column, sign in enumerate((-1, 1)):
        curves = []
        for value in np.linspace(-4, 4, 40):
            moved = x[:200].copy()
            moved[:, column] = value
            curves.append(booster.inplace_predict(moved))
        assert (sign * np.diff(curves, axis=0) >= 0).all()


@pytest.mark.parametrize("classes", [1, 3])
def test_base_margin_replaces_the_intercept_as_in_stock(classes):
    x, y = generate("multiclass" if classes > 1 else "binary")
    x = np.round(x * 2)
    margin = np.random.default_rng(0).standard_normal((len(y), classes))
    params = {"objective": "multi:softprob", "num_class": 3} if classes > 1 else {}
    matrix = xgboost.DMatrix(x, y, base_margin=margin)
    ours = rb.train(params, rb.Dataset(x, y, base_margin=margin), 3)
    assert rb.digest(ours) == rb.digest(rb.train(params, matrix, 3))
    skip_if_gradients_differ(params)
    stock = xgboost.train(params, matrix, 3)
    np.testing.assert_allclose(ours.predict(matrix), stock.predict(matrix), atol=1e-4)


def test_max_bin_above_256_gives_that_many_thresholds(device):
    x = np.arange(4000.0).reshape(-1, 1)
    params = {"max_bin": 1000, "max_depth": 0, "eta": 1, "lambda": 0, "device": device}
    tree = rb.train(params, rb.Dataset(x, x), 1).trees_to_dataframe()
    assert sorted(tree["Split"].dropna()) == list(range(4, 4000, 4))


def test_under_feature_order_name_the_order_of_columns_is_nothing(device):
    frame, y = mixed_frame()
    frame["twin"] = frame["x"]
    other = frame[frame.columns[::-1]]
    params = {"subsample": 0.8, "colsample_bytree": 0.8, "monotone_constraints": {"b": 1}}

    def train(data, **more):
        return rb.train({**params, **more}, rb.Dataset(data, y))

    booster = train(frame, feature_order="name")
    reordered = train(other, feature_order="name", device=device)
    reordered.set_param("device", "cpu")
    assert rb.digest(reordered) == rb.digest(booster)
    assert rb.digest(reordered[:3]) == rb.digest(booster[:3])
    assert reordered.feature_names == list(other.columns)
    np.testing.assert_array_equal(reordered.inplace_predict(other), booster.inplace_predict(frame))
    assert rb.digest(train(other)) != rb.digest(train(frame))


def test_names_in_order_give_the_digest_of_positions():
    x, y = generate()
    data = rb.Dataset(pd.DataFrame(x, columns=NAMES), y)
    digests = {
        rb.digest(rb.train({"feature_order": o, "subsample": 0.5}, data))
        for o in ("name", "position")
    }
    assert len(digests) == 1


def test_depth_twenty_runs_in_bounded_memory():
    # One histogram for each node of the widest level would take over 2 GB.
    taken = megabytes_taken(
        """
        x = np.random.default_rng(0).random((50_000, 60), dtype=np.float32)
        data = rb.Dataset(x, x[:, 0] * 1000 + x[:, 1] * 1000)
        """,
        """
        tree = rb.train({"max_depth": 20, "lambda": 0}, data, 1).get_dump()[0]
        assert np.bincount([line.count("\\t") for line in tree.splitlines()]).max() > 9000
        """,
    )
    assert taken < 700
