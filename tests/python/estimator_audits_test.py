"""The audits take estimators, and scikit-learn's tools give reproducible ones."""

import numpy as np
import pytest
from sklearn.calibration import CalibratedClassifierCV
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from tables import generate, mixed_frame

import reproboost as rb

X, Y = generate("binary", rows=600)


def test_verify_takes_what_fit_took():
    frame, y = mixed_frame(400)
    frame["x"] = frame["x"].fillna(-99)
    rows = {"sample_weight": np.arange(400) % 3, "base_margin": y / 2, "row_id": np.arange(400)}
    model = rb.XGBRegressor(n_estimators=3, missing=-99, subsample=0.5, enable_categorical=True)
    model.fit(frame, y, **rows)
    assert rb.verify(model, frame, y, **rows)
    assert rb.verify(model, frame, y, **rows | {"base_margin": y}).names == ["base_margin"]
    assert rb.verify(model.get_booster(), frame.replace({"x": {-99: np.nan}}), y, **rows)
    with pytest.raises(TypeError, match="X and y as fit took them"):
        rb.verify(model, frame)


def test_an_estimator_brings_its_own_objective():
    model = rb.XGBRegressor(n_estimators=3, objective=lambda y, p: (p - y, np.ones(len(y))))
    assert rb.verify(model.fit(X, Y), X, Y)


def test_digest_manifest_and_diff_take_estimators():
    x = np.nan_to_num(X, nan=-99)
    a, b = (rb.XGBClassifier(n_estimators=3, max_depth=d, missing=-99).fit(x, Y) for d in (2, 3))
    assert rb.digest(a) == rb.digest(a.get_booster())
    assert rb.manifest(b)["params"]["max_depth"] == "3"
    found = rb.diff(a, b, x)
    assert (found.names, found.flipped) == (["max_depth"], np.mean(a.predict(x) != b.predict(x)))
    with pytest.raises(NotFittedError):
        rb.digest(rb.XGBClassifier())


def test_a_search_over_a_pipeline_ends_in_a_model_that_verifies():
    steps = make_pipeline(FunctionTransformer(np.abs), rb.XGBClassifier(n_estimators=5))
    search = GridSearchCV(steps, {"xgbclassifier__max_depth": [1, 3]}, n_jobs=2).fit(X, Y)
    assert search.best_params_ == {"xgbclassifier__max_depth": 3}
    assert rb.verify(search.best_estimator_[-1], np.abs(X), Y)


def test_calibration_trains_each_copy_with_ours():
    folds = [(np.arange(400), np.arange(400, 600)), (np.arange(200, 600), np.arange(200))]
    model = CalibratedClassifierCV(rb.XGBClassifier(n_estimators=5), cv=folds).fit(X, Y)
    for (rows, _), part in zip(folds, model.calibrated_classifiers_, strict=True):
        assert rb.verify(part.estimator, X[rows], Y[rows])
    assert model.score(X, Y) > 0.8


def test_a_hook_of_xgboosts_that_our_fit_would_skip_is_an_error():
    class Shifting(rb.XGBRegressor):
        def _create_dmatrix(self, ref, **given):
            return super()._create_dmatrix(ref, **given | {"label": given["label"] + 10})

    with pytest.raises(NotImplementedError, match="_create_dmatrix"):
        Shifting().fit(X, Y)
