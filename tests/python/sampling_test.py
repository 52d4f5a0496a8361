import numpy as np
import pytest
import xgboost
from tables import generate, rmse

import reproboost as rb

SAMPLERS = ["subsample", "colsample_bytree", "colsample_bylevel", "colsample_bynode"]


def digest(params, *arrays, **keywords):
    return rb.digest(rb.train(params, rb.Dataset(*arrays, **keywords)))


@pytest.mark.parametrize("name", SAMPLERS)
def test_the_seed_changes_the_model_and_the_order_of_rows_does_not(name, device):
    x, y = generate()
    order = np.random.default_rng(0).permutation(len(y))
    params = {name: 0.5, "num_parallel_tree": 2}
    expected = digest(params, x, y)
    assert digest({**params, "device": device}, x[order], y[order]) == expected
    assert digest({**params, "seed": 1}, x, y) != expected


def test_few_distinct_rows_are_sampled_one_by_one(device):
    random = np.random.default_rng(0)
    x = random.integers(0, 2, (30_000, 4)).astype(np.float32)
    y = x @ [1, 2, 4, 8] + 3 * x[:, 0] * x[:, 1]
    params = {"subsample": 0.5, "eta": 0.3}
    ours = rb.train(params, rb.Dataset(x, y), 20)
    assert rmse(ours, x, y) <= 1.02 * rmse(xgboost.train(params, xgboost.DMatrix(x, y), 20), x, y)
    order = random.permutation(len(y))
    shuffled = rb.train({**params, "device": device}, rb.Dataset(x[order], y[order]), 20)
    assert rb.digest(shuffled) == rb.digest(ours)


@pytest.mark.parametrize("with_ids", [False, True])
def test_each_tree_draws_its_own_share_of_the_rows(with_ids):
    rows = 40_000
    data = rb.Dataset(np.ones((rows, 1)), np.ones(rows), row_id=range(rows) if with_ids else None)
    booster = rb.train({"subsample": 0.3, "num_parallel_tree": 10}, data, 20)
    drawn = booster.trees_to_dataframe()["Cover"]
    deviation = np.sqrt(rows * 0.3 * 0.7)
    assert drawn.mean() == pytest.approx(rows * 0.3, abs=4 * deviation / np.sqrt(len(drawn)))
    assert drawn.std() == pytest.approx(deviation, rel=0.2)


def test_row_ids_and_not_the_content_decide_the_draw():
    x, y = generate()
    ids = np.arange(len(y), dtype=np.uint64) + 2**63

    def drawn(label, **keywords):
        booster = rb.train({"subsample": 0.5}, rb.Dataset(x, label, **keywords))
        return booster.trees_to_dataframe().query("Node == 0")["Cover"].tolist()

    assert drawn(y, row_id=ids) == drawn(-y, row_id=ids)
    assert drawn(y) != drawn(-y)
    order = np.random.default_rng(0).permutation(len(y))
    params = {"subsample": 0.5}
    assert digest(params, x[order], y[order], row_id=ids[order]) == digest(params, x, y, row_id=ids)


def test_a_tree_sees_as_many_columns_as_in_stock_and_each_as_often():
    x = np.random.default_rng(0).random((500, 10))
    booster = rb.train({"colsample_bytree": 0.39, "eta": 0}, rb.Dataset(x, x.sum(axis=1)), 300)
    splits = booster.trees_to_dataframe().query("Feature != 'Leaf'")
    assert set(splits.groupby("Tree")["Feature"].nunique()) == {3}
    assert splits.groupby("Feature")["Tree"].nunique().between(60, 120).sum() == 10


def test_a_forest_without_sampling_is_stocks():
    matrix = xgboost.DMatrix(*(np.round(values * 2) for values in generate()))
    params = {"num_parallel_tree": 3, "max_depth": 3}
    ours, stock = rb.train(params, matrix, 4), xgboost.train(params, matrix, 4)
    assert (ours.num_boosted_rounds(), len(ours.get_dump())) == (4, 12)
    np.testing.assert_allclose(ours[:2].predict(matrix), stock[:2].predict(matrix), atol=1e-5)
