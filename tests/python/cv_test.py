import numpy as np
import pandas as pd
import pytest
import scipy.sparse
import xgboost
from sklearn.model_selection import KFold, StratifiedKFold
from tables import OBJECTIVES, InBatches, dmatrix, generate, mixed_frame, with_shuffled_categories
from versions import XGBOOST

import reproboost as rb

X, Y = generate(rows=600)


class Keeping(xgboost.callback.TrainingCallback):
    def after_training(self, model):
        self.folds = model.cvfolds
        return model


def folds_of(data, **options):
    kept = Keeping()
    rb.cv({}, data, 1, callbacks=[kept], **options)
    return kept.folds


def rows_tested(label, **options):
    """Each fold's row numbers, which travel as the weights."""
    data = xgboost.DMatrix(np.zeros((len(label), 1)), label, weight=1 + np.arange(len(label)))
    return [sorted(f.dtest.get_weight().astype(int) - 1) for f in folds_of(data, **options)]


def float_sum(predictions, data):
    return "sum", float(np.cumsum(predictions.ravel(), dtype=np.float32)[-1])


@pytest.mark.parametrize("task", OBJECTIVES)
@pytest.mark.parametrize("stratified", [False, True])
def test_the_table_is_the_same_for_any_order_container_and_threads(task, stratified, device):
    x, y = generate(task, rows=400)
    rows = np.arange(600) % 400  # Some twice.
    x, y, weight = x[rows], y[rows], 1 + rows % 3
    order = np.random.default_rng(0).permutation(600)
    params = OBJECTIVES[task] | {"subsample": 0.7}
    options = {"nfold": 4, "stratified": stratified, "custom_metric": float_sum}
    expected = rb.cv(params, xgboost.DMatrix(x, y, weight=weight), 4, **options)
    for kind in (xgboost.DMatrix, rb.QuantileDMatrix, rb.Dataset):
        data = kind(x[order], y[order], weight=weight[order])
        assert rb.cv(params | {"nthread": 3, "device": device}, data, 4, **options).equals(expected)
    # Labels that are all different are dealt in their order, which leaves nothing to chance.
    is_fixed = stratified and task == "regression"
    assert rb.cv(params, data, 4, seed=1, **options).equals(expected) == is_fixed


def test_nor_do_category_lists_named_columns_or_weightless_rows_matter():
    frame, y = mixed_frame(600)
    params = {"feature_order": "name"}
    expected = rb.cv(params, rb.Dataset(frame[:500], y[:500]), 3)
    other = with_shuffled_categories(frame).iloc[:, ::-1]
    for kind in (rb.Dataset, dmatrix):
        assert rb.cv(params, kind(other, y, weight=np.arange(600) < 500), 3).equals(expected)


def test_sparse_rows_give_the_dense_ones_table():
    sparse = scipy.sparse.csr_matrix(np.nan_to_num(X))
    assert rb.cv({}, rb.Dataset(sparse, Y), 3).equals(rb.cv({}, rb.Dataset(X, Y), 3))


def test_folds_are_an_even_partition_and_stratified_ones_share_each_class():
    label = np.repeat([0, 1, 2], [7, 53, 140])
    for stratified in (False, True):
        folds = rows_tested(label, nfold=7, stratified=stratified)
        assert sorted(np.concatenate(folds)) == list(range(200))
        assert {len(fold) for fold in folds} == {28, 29}
        counts = np.array([np.bincount(label[fold], minlength=3) for fold in folds])
        assert (np.ptp(counts, axis=0).max() <= 1) == stratified


def test_with_ids_a_row_keeps_its_fold_when_its_values_change():
    labels = [
        [fold.dtest.get_label().tolist() for fold in folds_of(rb.Dataset(x, Y, row_id=range(600)))]
        for x in (X, -X)
    ]
    assert labels[0] == labels[1]


def test_without_shuffling_the_folds_are_scikit_learns():
    label = np.arange(101) % 3
    for splitter, stratified in ((KFold(4), False), (StratifiedKFold(4), True)):
        expected = [test.tolist() for _, test in splitter.split(label, label)]
        assert rows_tested(label, nfold=4, shuffle=False, stratified=stratified) == expected


@pytest.mark.parametrize("as_list", [False, True])
def test_given_folds_give_stocks_table(as_list):
    x = np.round(X)  # So that the cuts are stock's too.
    splitter = KFold(3, shuffle=True, random_state=1)
    options = {
        "folds": list(splitter.split(x)) if as_list else splitter,
        "metrics": ["mae", "rmse"],
        "custom_metric": lambda predictions, _: ("top", predictions.max()),
        "seed": None,
    }
    ours, stocks = (
        top.cv({"max_depth": 2}, xgboost.DMatrix(x, Y), 5, **options) for top in (rb, xgboost)
    )
    pd.testing.assert_frame_equal(ours, stocks, rtol=1e-4)


def test_each_fold_is_a_plain_verifiable_model_and_the_table_is_their_scores():
    kept = Keeping()
    schedule = xgboost.callback.LearningRateScheduler(lambda epoch: 0.5 / (1 + epoch))
    table = rb.cv({}, xgboost.DMatrix(X, Y), 4, callbacks=[schedule, kept], as_pandas=False)
    scores = []
    for fold in kept.folds:
        assert type(fold.bst) is xgboost.Booster
        assert rb.verify(fold.bst, fold.dtrain)
        # XGBoost 3.5 sets a rate before its round, and earlier ones after it.
        assert len(rb.manifest(fold.bst)["param_changes"]) == (4 if XGBOOST >= (3, 5) else 3)
        scores.append(np.sqrt(np.mean((fold.predict(fold.dtest) - fold.dtest.get_label()) ** 2)))
    last = table["test-rmse-mean"][-1], table["test-rmse-std"][-1]
    assert last == pytest.approx((np.mean(scores), np.std(scores)), rel=1e-4)


def test_early_stopping_cuts_the_table_at_the_best_round(capsys):
    whole = rb.cv({"eta": 0.8}, rb.Dataset(X, Y), 30)
    stopped = rb.cv({"eta": 0.8}, rb.Dataset(X, Y), 30, early_stopping_rounds=5, verbose_eval=True)
    errors = whole["test-rmse-mean"]
    best = next(i for i in range(30) if errors[: i + 6].idxmin() == i)
    assert stopped.equals(whole[: best + 1])
    lines = capsys.readouterr().out.splitlines()
    assert len(lines) == len(stopped) + 5 < 30
    assert lines[0].count("+") == 2


def test_fpreproc_and_a_custom_objective_see_each_fold():
    def doubled(fit, test, params):
        for part in (fit, test):
            part.set_label(2 * part.get_label())
        return fit, test, params | {"base_score": 0}

    def squared(margins, data):
        return margins - data.get_label(), np.ones(len(margins))

    options = {"folds": KFold(3), "metrics": "mae"}
    found = rb.cv({}, xgboost.DMatrix(X, Y), 3, fpreproc=doubled, obj=squared, **options)
    assert found.equals(rb.cv({"base_score": 0}, xgboost.DMatrix(X, 2 * Y), 3, **options))


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (rb.Dataset(X, Y), {"nfold": 1}, "nfold is 1, but must be from 2"),
        (rb.Dataset(X, Y, weight=np.arange(600) < 4), {"nfold": 5}, "number of rows, 4"),
        (rb.Dataset(X, np.c_[Y, Y]), {"stratified": True}, "one label per row"),
        (rb.Dataset(X, Y), {"folds": [([0, 1], [600])]}, "folds names row 600"),
        (rb.Dataset(X, Y), {"folds": [([0, 1], [])]}, "neither may be empty"),
        (rb.Dataset(InBatches(2, data=X, label=Y)), {}, "rows of an iterator"),
    ],
)
def test_bad_input_names_its_cause(data, options, message):
    with pytest.raises(ValueError, match=message):
        rb.cv({}, data, **options)
