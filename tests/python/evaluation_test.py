import pickle

import numpy as np
import pytest
import scipy.sparse
import xgboost
from tables import ALL_OBJECTIVES, generate, labels_from
from versions import XGBOOST, skip_if_quantiles_may_cross
from xgboost.callback import EarlyStopping, LearningRateScheduler, TrainingCheckPoint

import reproboost as rb

REGRESSION = ["rmse", "mae", "mape", "mphe"]
BINARY = ["logloss", "error", "error@0.7", "auc", "aucpr", "rmse"]
MORE_METRICS = {
    "squared": REGRESSION,
    "two targets": REGRESSION,
    "probability": ["logloss", "auc", "aucpr"],
    "gamma": ["gamma-nloglik", "rmsle", "tweedie-nloglik@1.7"],
    "logistic": BINARY,
    "two labels": BINARY,
    "logit": ["auc", "error@0"],
    "softprob": ["merror", "auc", "aucpr"],
    "softmax": ["merror", "auc"],
}


def matrices(kind="real", weighted=False):
    made = []
    for seed in (0, 1):
        x, score = generate(seed=seed)
        weight = np.random.default_rng(seed).integers(0, 4, len(x)) / 3 if weighted else None
        made.append(xgboost.DMatrix(x, labels_from(score, kind), weight=weight))
    return made[0], [(made[0], "train"), (made[1], "test")]


def history_of(params, dtrain, rounds, evals, train=rb.train, **keywords):
    history = {}
    keywords = {"evals": evals, "evals_result": history, "verbose_eval": False, **keywords}
    return train(params, dtrain, rounds, **keywords), history


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(
    ("name", "metrics"),
    [*((name, None) for name in ALL_OBJECTIVES), *MORE_METRICS.items()],
    ids=str,
)
def test_metrics_are_stocks_on_the_same_model(name, metrics, weighted, device):
    params, kind = ALL_OBJECTIVES[name]
    skip_if_quantiles_may_cross(params)
    if name == "two labels" and metrics and XGBOOST < (3, 4):
        metrics = [m for m in metrics if "auc" not in m]  # It has none for several labels.
    params = {**params, "eval_metric": metrics, "max_depth": 3}
    dtrain, evals = matrices(kind, weighted)
    booster, history = history_of({**params, "device": device}, dtrain, 5, evals)
    stock = xgboost.Booster(params, [dtrain], model_file=booster.save_raw())
    expected = dict(item.split(":") for item in stock.eval_set(evals).split()[1:])
    found = {f"{data}-{m}": scores[-1] for data in history for m, scores in history[data].items()}
    assert list(found) == list(expected)
    assert found == pytest.approx({key: float(text) for key, text in expected.items()}, rel=1e-6)


def test_sparse_sets_are_scored_as_dense_ones_and_a_dmatrix_may_end_early(device):
    x, y = generate(missing=0.85)
    x[:, -1] = np.nan
    narrow = scipy.sparse.csr_array(np.nan_to_num(x[:, :-1]))
    evals = [(rb.Dataset(x, y), "dense"), (xgboost.DMatrix(narrow, y), "narrow")]
    data = rb.Dataset(x, y)
    _, history = history_of({"device": device}, data, 5, [(data, "own"), *evals])
    assert history["own"] == history["dense"] == history["narrow"]


def test_a_curve_with_one_class_is_nan_with_one_warning():
    data = rb.Dataset([[1], [2]], [1, 1])
    with pytest.warns(UserWarning, match="auc is NaN") as caught:
        _, history = history_of({"eval_metric": "auc"}, data, 3, [(data, "t")])
    assert np.isnan(history["t"]["auc"]).all()
    assert [warning.filename for warning in caught] == [__file__]


@pytest.mark.parametrize("name", ["logistic", "softprob", "softmax", "quantiles"])
@pytest.mark.parametrize("custom_objective", [False, True])
@pytest.mark.filterwarnings("ignore:the custom objective gives a gradient")
def test_a_custom_metric_sees_what_stock_would_predict(name, custom_objective):
    params, kind = ALL_OBJECTIVES[name]
    dtrain, evals = matrices(kind, weighted=True)
    seen = {}

    def metric(predictions, data):
        seen[data] = predictions
        return [("third", 1 / 3), ("rows", data.num_row())]

    objective = (
        (lambda m, _: (m - np.arange(m.size).reshape(m.shape) % 3, m * 0 + 1))
        if custom_objective
        else None
    )
    params = {**params, "disable_default_eval_metric": True}
    booster, history = history_of(params, dtrain, 2, evals, custom_metric=metric, obj=objective)
    assert history["test"] == {"third": [1 / 3] * 2, "rows": [2000] * 2}
    if not custom_objective:
        skip_if_quantiles_may_cross(params)
    for data, _ in evals:
        expected = booster.predict(data, output_margin=custom_objective)
        np.testing.assert_allclose(seen[data], expected, atol=1e-5)


@pytest.mark.parametrize("period", [True, 2, False])
def test_verbose_eval_prints_what_stock_prints(period, capfd):
    matrix = xgboost.DMatrix(*(np.round(values) for values in generate()))
    printed = []
    for train in (rb.train, xgboost.train):
        train({}, matrix, 4, evals=[(matrix, "train")], verbose_eval=period)
        printed.append(capfd.readouterr().out)
    assert printed[0] == printed[1]
    assert bool(printed[0]) == bool(period)


@pytest.mark.parametrize(
    ("metric", "maximize"), [("logloss", None), ("auc", None), ("error", True)]
)
def test_early_stopping_rounds_stops_where_stocks_callback_does(metric, maximize):
    params = {"objective": "binary:logistic", "eval_metric": ["rmse", metric], "eta": 0.8}
    dtrain, evals = matrices("binary")
    ours, history = history_of(
        params, dtrain, 200, evals, early_stopping_rounds=4, maximize=maximize
    )
    callbacks = [EarlyStopping(rounds=4, maximize=maximize)]
    other, other_history = history_of(params, dtrain, 200, evals, callbacks=callbacks)
    assert history == other_history
    assert ours.num_boosted_rounds() == ours.best_iteration + 5 < 200
    assert (ours.best_iteration, ours.best_score) == (other.best_iteration, other.best_score)


def test_early_stopping_calls_a_custom_metric_once_a_round_and_callbacks_see_its_best():
    scores, seen = iter([3, 1, 2, 1]), []

    class Looking(xgboost.callback.TrainingCallback):
        def after_iteration(self, model, epoch, evals_log):
            seen.append((model.best_iteration, model.best_score))
            assert {name: model.attr(name) for name in model.attributes()} == model.attributes()
            if epoch == 0:
                model.set_attr(best_score=7)  # Until the next best.

    data = rb.Dataset(*generate(), feature_names=list("abcdef"))
    options = {"custom_metric": lambda *_: ("cost", next(scores)), "callbacks": [Looking()]}
    booster, _ = history_of(
        {"feature_order": "name"}, data, 9, [(data, "t")], early_stopping_rounds=2, **options
    )
    assert seen == [(0, 3), (1, 1), (1, 1), (1, 1)]
    assert (booster.best_iteration, booster.best_score) == (1, 1)


def test_any_patience_is_taken_and_a_lack_of_scores_is_named():
    dtrain, evals = matrices()
    booster, _ = history_of({"eta": 1}, dtrain, 30, evals, early_stopping_rounds=2**64 + 1)
    assert booster.best_iteration + 2 < booster.num_boosted_rounds() == 30
    unscored = {"disable_default_eval_metric": True}, dtrain, 3, evals
    with pytest.raises(ValueError, match="needs an eval_metric or a custom_metric"):
        history_of(*unscored, early_stopping_rounds=1)
    with pytest.raises(ValueError, match="custom_metric gave none"):
        history_of(*unscored, early_stopping_rounds=1, custom_metric=lambda *_: [])


def test_stock_callbacks_load_the_model_a_fixed_number_of_times(monkeypatch):
    loads = []
    load_model = xgboost.Booster.load_model
    monkeypatch.setattr(xgboost.Booster, "load_model", lambda *a: loads.append(load_model(*a)))
    dtrain, evals = matrices()
    callbacks = [EarlyStopping(rounds=5, save_best=True), LearningRateScheduler(lambda _: 0.2)]
    booster, history = history_of(
        {}, dtrain, 500, evals, callbacks=callbacks, early_stopping_rounds=50
    )
    assert type(booster) is xgboost.Booster
    assert booster.num_boosted_rounds() == np.argmin(history["test"]["rmse"]) + 1 > 10
    assert len(loads) == 2


def test_a_schedule_changes_the_rate_as_in_stock():
    matrix = xgboost.DMatrix(*(np.round(values) for values in generate()))
    ours, stock = (
        train({"max_depth": 2}, matrix, 4, callbacks=[LearningRateScheduler([0.9, 0, 0.1, 0.5])])
        for train in (rb.train, xgboost.train)
    )
    np.testing.assert_allclose(ours.predict(matrix), stock.predict(matrix), atol=1e-5)


@pytest.mark.parametrize("as_pickle", [False, True])
def test_checkpoints_are_plain_boosters_of_their_round(as_pickle, tmp_path):
    dtrain, _ = matrices()
    callbacks = [TrainingCheckPoint(tmp_path, interval=3, as_pickle=as_pickle)]
    booster = rb.train({}, dtrain, 8, callbacks=callbacks)
    for epoch in (3, 6):
        path = next(tmp_path.glob(f"model_{epoch}.*"))
        assert b"reproboost" not in path.read_bytes().replace(b"reproboost_manifest", b"")
        saved = pickle.loads(path.read_bytes()) if as_pickle else path
        assert rb.digest(saved) == rb.digest(booster[: epoch + 1])


def test_a_callback_can_use_the_booster_but_not_change_what_is_settled():
    dtrain, _ = matrices()
    kept = []

    class Looking(xgboost.callback.TrainingCallback):
        def after_iteration(self, model, epoch, evals_log):
            model.set_attr(note=epoch)
            kept.append((model, model.copy(), model.eval(dtrain), model.attr("note")))
            with pytest.raises(ValueError, match="'max_bin' cannot change once training has begun"):
                model.set_param({"max_bin": 9})
            return epoch == 2

    booster = rb.train({}, dtrain, 8, callbacks=[Looking()])
    assert booster.attr("note") == "2"
    assert len(kept) == 3
    for epoch, (live, copy, score, note) in enumerate(kept):
        assert (score, note) == (booster[: epoch + 1].eval(dtrain), str(epoch))
        assert rb.digest(copy) == rb.digest(booster[: epoch + 1])
        assert rb.digest(live) == rb.digest(booster)


def test_progress_shows_a_bar_with_the_scores(capfd):
    dtrain, evals = matrices()
    rb.train({}, dtrain, 7, evals=evals, progress=True)
    printed = capfd.readouterr()
    assert "7/7" in printed.err
    assert "test-rmse=" in printed.err
    assert printed.out.splitlines()[-1].startswith("[6]\ttrain-rmse:")


def test_a_callback_that_reweights_the_rows_is_an_error():
    dtrain, _ = matrices()

    class Reweighting(xgboost.callback.TrainingCallback):
        def after_iteration(self, model, epoch, evals_log):
            dtrain.set_weight(np.arange(dtrain.num_row()))
            return False

    with pytest.raises(ValueError, match="weights, base margins or groups of dtrain cannot change"):
        rb.train({}, dtrain, callbacks=[Reweighting()])
