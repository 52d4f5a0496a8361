"""Our subclasses of XGBoost's quantile matrices, as data for our own training."""

import gc
import tempfile

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import scipy.sparse
import xgboost
from tables import InBatches, dmatrix, generate, mixed_frame, with_shuffled_categories

import reproboost as rb

X, Y = generate()
NEW_X, NEW_Y = generate(seed=1)
WEIGHT = np.arange(len(Y)) % 4
PARAMS = {"subsample": 0.8, "max_depth": 4}
MAKERS = {
    "array": lambda tmp, rows, **options: rb.QuantileDMatrix(**rows, **options),
    "iterator": lambda tmp, rows, **options: rb.QuantileDMatrix(InBatches(3, **rows), **options),
    "disk": lambda tmp, rows, **options: rb.ExtMemQuantileDMatrix(
        InBatches(3, str(tmp / "cache"), **rows), **options
    ),
}


@pytest.fixture(params=MAKERS)
def make(request, tmp_path):
    return lambda rows, **options: MAKERS[request.param](tmp_path, rows, **options)


def trained(data, held_out, **params):
    history = {}
    evals = [(data, "train"), (held_out, "test")]
    model = rb.train(PARAMS | params, data, 8, evals=evals, evals_result=history, verbose_eval=0)
    return rb.digest(model), rb.manifest(model), history


def test_they_give_the_model_and_scores_of_the_raw_rows_without_a_matrix_of_stocks(make, device):
    rows = {"data": X, "label": Y, "weight": WEIGHT, "base_margin": X[::-1, 0] > 0}
    matrix = make(rows, max_bin=32)
    held_out = make({"data": NEW_X, "label": NEW_Y}, ref=matrix, max_bin=32)
    expected = trained(rb.Dataset(**rows), rb.Dataset(NEW_X, NEW_Y), max_bin=32)
    assert trained(matrix, held_out, device=device) == expected
    assert matrix._kept_rows.for_stock == held_out._kept_rows.for_stock == {}
    assert rb.verify(rb.train({}, matrix, 2), matrix)


def test_max_bin_must_agree_if_both_give_it():
    with pytest.raises(ValueError, match="max_bin is 64 in the parameters, but 32 in the matrix"):
        rb.train({"max_bin": 64}, rb.QuantileDMatrix(X, Y, max_bin=32))
    assert (
        rb.manifest(rb.train({"max_bin": 64}, rb.QuantileDMatrix(X, Y)))["params"]["max_bin"]
        == "64"
    )


@pytest.mark.parametrize("trainer", [rb.train, xgboost.train])
def test_predictions_are_those_of_the_rows_whatever_the_cuts(make, trainer):
    (frame, y), (new, _) = mixed_frame(), mixed_frame(seed=1)
    model, new = trainer({}, dmatrix(frame, y), 10), with_shuffled_categories(new)
    for options in (
        {},
        {"max_bin": 4},
        {"ref": make({"data": frame[:50]}, enable_categorical=True)},
    ):
        matrix = make({"data": new}, enable_categorical=True, **options)
        assert np.array_equal(model.predict(matrix), model.inplace_predict(new))
    explained = (model.predict(own, pred_contribs=True) for own in (matrix, dmatrix(new)))
    assert np.array_equal(*explained)


def test_stock_trains_on_exact_bins_from_each(make):
    expected = rb.digest(xgboost.train({}, rb.QuantileDMatrix(X[::-1], Y[::-1], max_bin=256)))
    assert rb.digest(xgboost.train({}, make({"data": X, "label": Y}))) == expected
    assert rb.digest(xgboost.train({}, xgboost.DMatrix(X, Y))) != expected


def test_what_is_set_later_reaches_training_and_predictions(make):
    matrix, model = make({"data": X}), rb.train({}, rb.Dataset(X, Y), 2)
    model.predict(matrix)
    matrix.set_label(Y)
    matrix.set_info(weight=WEIGHT, base_margin=Y / 2)
    margins = model.copy().predict(matrix, output_margin=True)
    assert np.array_equal(margins, model.inplace_predict(X, base_margin=Y / 2))
    matrix.feature_names = list("abcdef")
    raw = rb.Dataset(X, Y, weight=WEIGHT, base_margin=Y / 2, feature_names=list("abcdef"))
    assert rb.train(PARAMS, matrix).save_raw() == rb.train(PARAMS, raw).save_raw()


def test_they_answer_as_a_dmatrix_does(make):
    rows = {"data": pd.DataFrame(X, columns=list("abcdef")), "label": Y, "weight": WEIGHT}
    ours, stocks = make(rows), xgboost.DMatrix(**rows)
    for name in (
        "num_row",
        "num_col",
        "num_nonmissing",
        "get_label",
        "get_weight",
        "get_base_margin",
    ):
        assert np.array_equal(getattr(ours, name)(), getattr(stocks, name)())
    assert (ours.get_data() != stocks.get_data()).nnz == 0
    assert (ours.feature_names, ours.feature_types) == (stocks.feature_names, stocks.feature_types)


@pytest.mark.parametrize("container", [np.array, pd.DataFrame, scipy.sparse.csr_matrix])
def test_a_later_change_to_the_data_does_not_reach_the_matrix(container):
    data, y = container(np.nan_to_num(X)), Y.copy()
    expected = rb.digest(rb.train({}, rb.Dataset(data, y)))
    matrix = rb.QuantileDMatrix(data, y)
    data *= 0
    y[:] = 0
    assert rb.digest(rb.train({}, matrix)) == expected


def test_bad_data_is_refused_when_the_matrix_is_made(make):
    with pytest.raises(ValueError, match="row 5: value is infinite"):
        make({"data": np.where(np.arange(2000)[:, None] == 5, np.inf, X)})
    with pytest.raises(ValueError, match="enable_categorical"):
        make({"data": mixed_frame()[0]}, enable_categorical=False)
    with pytest.raises(TypeError, match=r"must be an xgboost\.DataIter"):
        rb.ExtMemQuantileDMatrix(X)
    with pytest.raises(ValueError, match="pass label in its batches"):
        rb.QuantileDMatrix(InBatches(2, data=X), Y)


@pytest.mark.parametrize("kind", [rb.QuantileDMatrix, rb.ExtMemQuantileDMatrix])
def test_nor_does_what_becomes_of_an_iterator(kind, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    iterator = InBatches(4, data=X, label=Y)
    matrix = kind(iterator)
    iterator.per_row = None
    assert list(tmp_path.iterdir()) == []
    model = rb.train({}, matrix)
    assert rb.digest(model) == rb.digest(rb.train({}, rb.Dataset(X, Y)))
    assert np.array_equal(model.predict(matrix), model.inplace_predict(X))
    matrix.set_weight(WEIGHT)
    assert rb.digest(rb.train({}, matrix)) == rb.digest(
        rb.train({}, rb.Dataset(X, Y, weight=WEIGHT))
    )
    del matrix
    gc.collect()
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("container", [pl.DataFrame, pa.table])
def test_nor_a_change_to_the_array_that_a_table_wraps(container):
    column = np.nan_to_num(X[:, 0])
    expected = rb.digest(rb.train({}, rb.Dataset(column[:, None], Y)))
    matrix = rb.QuantileDMatrix(container({"a": column}), Y)
    column[:] = 0
    assert rb.digest(rb.train({}, matrix)) == expected


def test_names_can_be_taken_away(make):
    matrix = make({"data": pd.DataFrame(X, columns=list("abcdef")), "label": Y})
    matrix.feature_names = matrix.feature_types = None
    model = rb.train({}, matrix)
    assert model.save_raw() == rb.train({}, rb.Dataset(X, Y)).save_raw()
    assert np.array_equal(model.predict(matrix), model.inplace_predict(X))


@pytest.mark.filterwarnings("ignore:(?s).*(deprecated|ExtMemQuantileDMatrix)")
def test_a_dmatrix_on_disk_is_refused_with_the_class_to_use(tmp_path):
    matrix = xgboost.DMatrix(InBatches(2, str(tmp_path / "cache"), data=X, label=Y))
    with pytest.raises(ValueError, match="pass the iterator to reproboost"):
        rb.train({}, matrix)


class Predicting(xgboost.callback.TrainingCallback):
    def __init__(self, matrix):
        self.matrix = matrix

    def after_iteration(self, model, epoch, evals_log):
        model.predict(self.matrix)


def test_stocks_bins_are_refused_wherever_we_see_them():
    bins, data = xgboost.QuantileDMatrix(X, Y), rb.Dataset(X, Y)
    model = rb.train({}, data, 1)
    for call in (
        lambda: rb.train({}, bins),
        lambda: rb.train({}, data, evals=[(bins, "t")]),
        lambda: rb.train({}, data, callbacks=[Predicting(bins)]),
        lambda: rb.cv({}, bins),
        lambda: rb.cuts(bins),
        lambda: rb.verify(model, bins),
        lambda: rb.diff(model, model, bins),
    ):
        with pytest.raises(ValueError, match=r"make it with reproboost\.QuantileDMatrix"):
            call()


@pytest.mark.parametrize("first_kind", [xgboost.DMatrix, rb.QuantileDMatrix])
@pytest.mark.parametrize("kind", [xgboost.DMatrix, rb.QuantileDMatrix])
def test_categories_taken_from_the_training_matrix_keep_their_meaning(first_kind, kind):
    frame, y = mixed_frame()
    listed, new = with_shuffled_categories(frame), with_shuffled_categories(frame, seed=1)
    first = first_kind(listed, y, enable_categorical=True)
    again = kind(new, y, enable_categorical=True, feature_types=first.get_categories())
    model = rb.train({}, first, 10)
    assert rb.digest(model) == rb.digest(rb.train({}, rb.Dataset(frame, y), 10))
    assert rb.verify(model, rb.Dataset(frame, y))
    assert np.array_equal(model.predict(again), model.inplace_predict(frame))

    second = rb.train({}, again, 10)
    assert rb.digest(second) == rb.digest(model)
    third = dmatrix(frame, feature_types=first.get_categories())
    assert np.array_equal(second.predict(third), model.inplace_predict(frame))


def test_category_order_says_how_bare_codes_count():
    frame = pd.DataFrame({"c": pd.Categorical(list("abc") * 20, categories=list("cab"))})
    y, codes = [1, 2, 3] * 20, np.array([[0], [1], [2]])
    for data, params, expected in (
        (dmatrix(frame, y), {}, [3, 1, 2]),
        (dmatrix(frame, y), {"category_order": "sorted"}, [1, 2, 3]),
        (rb.Dataset(frame, y), {}, [1, 2, 3]),
        (rb.Dataset(frame, y), {"category_order": "listed"}, [3, 1, 2]),
    ):
        assert rb.train(params, data, 40).inplace_predict(codes).round().tolist() == expected


@pytest.mark.parametrize("kind", [rb.XGBRegressor, rb.XGBClassifier])
def test_an_estimator_warns_of_bare_codes_that_xgboost_would_read_otherwise(kind):
    frame = pd.DataFrame({"c": pd.Categorical(list("abc") * 20, categories=list("cab"))})
    y, codes = [0, 1, 2] * 20, frame["c"].cat.codes.to_numpy()[:, None]
    with pytest.warns(UserWarning, match="codes of 'c' count in the model's sorted") as caught:
        kind(enable_categorical=True).fit(frame, y).predict(codes)
    assert len(caught) == 1
    listed = kind(enable_categorical=True, category_order="listed").fit(frame, y)
    assert listed.predict(codes).round().tolist() == y
    in_order = frame.assign(c=frame["c"].cat.reorder_categories(list("abc")))
    assert kind(enable_categorical=True).fit(in_order, y).predict([[1]]).round() == 1
