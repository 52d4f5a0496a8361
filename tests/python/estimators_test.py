import pickle

import numpy as np
import pytest
import xgboost
from sklearn.base import clone
from sklearn.metrics import mean_absolute_error
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator
from tables import OBJECTIVES, generate, mixed_frame
from versions import skip_if_gradients_differ, skip_if_intercepts_differ

import reproboost as rb

SAMPLED = {"subsample": 0.7, "colsample_bytree": 0.8, "random_state": 5, "learning_rate": 0.2}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", ["XGBClassifier", "XGBRegressor"])
def test_every_estimator_check_that_stock_passes_is_passed(name):
    ours, stock = (
        check_estimator(getattr(package, name)(n_estimators=10, n_jobs=1), on_fail=None)
        for package in (rb, xgboost)
    )
    assert sum(check["status"] == "passed" for check in stock) >= 40
    failed = {
        own["check_name"]: own["exception"]
        for own, theirs in zip(ours, stock, strict=True)
        if theirs["status"] == "passed" != own["status"]
    }
    of_weights = [check for check in failed if check.startswith("check_sample_weight_equivalence")]
    assert failed.keys() <= set(of_weights), failed
    if of_weights:  # They train three classes, and stock 3.4 fails them too.
        skip_if_gradients_differ({"objective": "multi:softprob"})
        skip_if_intercepts_differ({"objective": "multi:softprob"}, weighted=True)
    assert failed == {}


@pytest.mark.parametrize("task", OBJECTIVES)
def test_fit_gives_the_model_of_train(task, device):
    x, y = generate(task)
    kind = rb.XGBRegressor if task == "regression" else rb.XGBClassifier
    estimator = kind(n_estimators=7, device=device, **SAMPLED).fit(x[::-1], y[::-1])
    booster = rb.train({**OBJECTIVES[task], **SAMPLED}, rb.Dataset(x, y), 7)
    assert rb.digest(estimator.get_booster()) == rb.digest(booster)
    assert estimator.set_params(device="cpu").score(x, y) > 0.5


def test_stocks_classes_are_left_alone():
    assert issubclass(rb.XGBClassifier, xgboost.XGBClassifier)
    assert (
        xgboost.XGBClassifier.fit.__module__
        == xgboost.XGBRegressor.fit.__module__
        == "xgboost.sklearn"
    )
    assert rb.XGBRegressor().get_params().keys() == xgboost.XGBRegressor().get_params().keys()


def test_clone_pipeline_grid_search_and_pickle():
    x, y = generate("multiclass", rows=600)
    pipeline = make_pipeline(StandardScaler(), rb.XGBClassifier(n_estimators=5, **SAMPLED))
    grid = {"xgbclassifier__max_depth": [1, 4]}
    searches = [GridSearchCV(clone(pipeline), grid, cv=2, n_jobs=n).fit(x, y) for n in (1, 2)]
    scores = [search.cv_results_["mean_test_score"].tolist() for search in searches]
    assert scores[0] == scores[1]
    assert searches[1].best_params_ == {"xgbclassifier__max_depth": 4}
    copy = pickle.loads(pickle.dumps(searches[1]))
    assert type(copy.best_estimator_[-1]) is rb.XGBClassifier
    np.testing.assert_array_equal(copy.predict_proba(x), searches[0].predict_proba(x))


def test_evaluation_early_stopping_resuming_and_saving(tmp_path):
    (frame, y), held_out = mixed_frame(), mixed_frame(seed=1)
    estimator = rb.XGBRegressor(
        n_estimators=300,
        early_stopping_rounds=3,
        eval_metric=["mae", mean_absolute_error],
        enable_categorical=True,
        feature_order="name",
    )
    options = {"eval_set": [(frame, y), held_out], "verbose": False}
    scores = estimator.fit(frame, y, **options).evals_result()["validation_1"]
    assert scores["mean_absolute_error"] == pytest.approx(scores["mae"], abs=2e-6)
    assert estimator.best_iteration == np.argmin(scores["mae"]) == len(scores["mae"]) - 4
    assert list(estimator.feature_names_in_) == list(frame.columns)

    start = clone(estimator).set_params(n_estimators=4).fit(frame, y, **options)
    resumed = clone(estimator).fit(frame, y, xgb_model=start, **options)
    assert resumed.get_booster().save_raw() == estimator.get_booster().save_raw()

    estimator.save_model(tmp_path / "model.json")
    stock = xgboost.XGBRegressor()
    stock.load_model(tmp_path / "model.json")
    np.testing.assert_array_equal(stock.predict(frame), estimator.predict(frame))


def test_a_custom_objective_gets_labels_margins_and_weights():
    x, y = generate()
    weight = np.arange(len(y)) % 3

    def objective(label, margins, sample_weight):
        return (margins - label) * sample_weight, sample_weight

    custom, built_in = (
        rb.XGBRegressor(n_estimators=4, base_score=0.5, objective=chosen).fit(
            x, y, sample_weight=weight
        )
        for chosen in (objective, "reg:squarederror")
    )
    assert rb.digest(custom.get_booster()) == rb.digest(built_in.get_booster())


@pytest.mark.parametrize(
    ("estimator", "keywords", "text"),
    [
        (rb.XGBClassifier(), {"y": [1, 2]}, "Invalid classes in y"),
        (rb.XGBRegressor(feature_weights=[1, 2]), {}, "feature_weights has 2 values"),
        (rb.XGBRegressor(), {"sample_weight_eval_set": [[1, 1]]}, "but eval_set has 0"),
        (rb.XGBRegressor(tree_method="exact"), {}, "'tree_method' is 'exact'"),
    ],
)
def test_bad_arguments_are_named(estimator, keywords, text):
    with pytest.raises(ValueError, match=text):
        estimator.fit(**{"X": [[1], [2]], "y": [0, 1], **keywords})
