import numpy as np
import pyarrow as pa
import pytest
import scipy.sparse
import xgboost
from real_tables import load
from tables import InBatches, dmatrix, generate, mixed_frame, with_shuffled_categories
from versions import XGBOOST

import reproboost as rb


def cuts_of(matrix):
    """Without the lower bound that XGBoost lists first."""
    ptrs, values = matrix.get_quantile_cut()
    return [own[1:].tolist() for own in np.split(values, ptrs[1:-1].astype(int))]


def exact_cuts(*arguments, **keywords):
    cuts = rb.cuts(*arguments, **keywords)
    return [own.tolist() for own in np.split(cuts.values, cuts.ptrs[1:-1])]


@pytest.mark.parametrize("max_bin", [2, 16, 255, 1000])
@pytest.mark.parametrize(
    "arguments",
    [
        lambda x, w: {"data": x, "weight": w},
        lambda x, w: {"data": np.nan_to_num(x, nan=-99), "missing": -99, "weight": w},
        lambda x, w: {"data": scipy.sparse.csr_matrix(np.nan_to_num(x)), "weight": w},
        lambda x, w: {"data": pa.table(list(x.T), names=list("abcdef")), "weight": w},
        lambda x, w: {"data": InBatches(7, data=x, weight=w)},
        lambda x, w: {"data": x, "group": [100] * 20, "weight": w[::100]},
        lambda x, w: {"data": x, "qid": np.arange(2000) // 100, "weight": w[::100]},
    ],
    ids=["array", "missing value", "CSR", "Arrow", "iterator", "groups", "query ids"],
)
def test_it_is_stocks_matrix_on_the_exact_cuts(arguments, max_bin):
    x, _ = generate()
    weight = np.repeat(np.arange(1, 21), 100)
    matrix = rb.QuantileDMatrix(**arguments(x, weight), max_bin=max_bin)
    assert isinstance(matrix, xgboost.QuantileDMatrix)
    assert cuts_of(matrix) == exact_cuts(x, max_bin, weight=weight)


def test_a_column_with_missing_values_gains_one_cut_at_its_maximum():
    x, _ = generate()
    ours = exact_cuts(x)[0]
    assert cuts_of(rb.QuantileDMatrix(x))[0] == [*ours[:-1], np.nanmax(x[:, 0]), ours[-1]]


@pytest.mark.parametrize("weightless", [False, True])
def test_binned_and_raw_predictions_agree_on_every_row(weightless):
    random = np.random.default_rng(0)
    frame, _ = mixed_frame(20_000)
    frame = with_shuffled_categories(frame).assign(empty=np.nan, constant=3.0)
    frame["x"] = np.where(random.random(len(frame)) < 0.3, np.nan, random.pareto(0.5, len(frame)))
    y = 5 * frame["x"].isna() + frame["city"].cat.codes % 3
    weight = ~((frame["x"] > 1000) | (frame["city"] == "city 3")) if weightless else None
    matrix = rb.QuantileDMatrix(frame, y, weight=weight, enable_categorical=True)
    booster = xgboost.train({}, matrix, 5)
    assert booster.trees_to_dataframe()["Split"].max() > frame["x"].max()
    fresh = xgboost.Booster(model_file=booster.save_raw())
    np.testing.assert_array_equal(fresh.predict(matrix), fresh.predict(dmatrix(frame)))


def test_an_evaluation_set_takes_its_cuts():
    (x, y), held_out = generate(), generate(seed=1)
    matrix = rb.QuantileDMatrix(x, y)
    other = rb.QuantileDMatrix(*held_out, ref=matrix)
    assert cuts_of(other) == cuts_of(matrix)
    history = {}
    xgboost.train({}, matrix, 3, evals=[(other, "t")], evals_result=history, verbose_eval=False)
    assert history["t"]["rmse"] == sorted(history["t"]["rmse"], reverse=True)


def test_stock_hist_gives_one_model_for_any_order_of_the_flights():
    x, y = load("flights")

    def digests(matrix_of):
        orders = (np.random.default_rng(seed).permutation(len(y)) for seed in range(3))
        matrices = (matrix_of(x.iloc[rows], y[rows], enable_categorical=True) for rows in orders)
        return {rb.digest(xgboost.train({}, matrix, 30)) for matrix in matrices}

    assert len(digests(rb.QuantileDMatrix)) == 1
    if XGBOOST >= (3, 3):  # Earlier ones have a finer sketch, which this table does not upset.
        assert len(digests(xgboost.QuantileDMatrix)) > 1
