"""`import reproboost as xgb`, held to the installed XGBoost."""

import importlib
import inspect
import pickle
import pkgutil
import subprocess
import sys

import numpy as np
import pytest
import xgboost
from tables import generate

import reproboost as rb

ESTIMATORS = [name for name in xgboost.__all__ if name.startswith("XGB")]
OURS = {"train", "cv", "QuantileDMatrix", "ExtMemQuantileDMatrix", *ESTIMATORS}
# These need packages that the tests do not have, or are XGBoost's own tests.
ABSENT = ("spark", "testing", "federated")
SUBMODULES = [
    module.name
    for module in pkgutil.iter_modules(xgboost.__path__)
    if not module.name.startswith("_") and module.name not in ABSENT
]
X, Y = generate("binary", rows=300)
forests = pytest.mark.filterwarnings("ignore:(?s).*XGBRF.*deprecated")


def trains(thing):
    name = getattr(thing, "__name__", "")
    is_stocks = str(getattr(thing, "__module__", "")).startswith("xgboost")
    return is_stocks and (name in OURS | {"CVPack"} or hasattr(thing, "fit"))


@pytest.mark.parametrize("name", xgboost.__all__)
def test_each_public_name_is_ours_if_it_trains_and_else_xgboosts_own(name):
    ours, stocks = getattr(rb, name), getattr(xgboost, name)
    assert name in rb.__all__
    assert name in dir(rb)
    assert (ours is stocks) == (name not in OURS | {"collective"})
    if name in OURS and inspect.isclass(stocks):
        assert issubclass(ours, stocks)


@pytest.mark.parametrize("name", SUBMODULES)
def test_no_name_in_a_submodule_is_missing_or_trains_with_stock(name):
    stocks, ours = (importlib.import_module(f"{top}.{name}") for top in ("xgboost", "reproboost"))
    assert getattr(rb, name) is ours
    assert stocks.__name__ == stocks.__spec__.name == f"xgboost.{name}"
    for public in (n for n in vars(stocks) if not n.startswith("_")):
        found = getattr(ours, public)
        if public.startswith("DaskXGB"):
            assert found.fit.__module__.startswith("reproboost")
        elif ours is not stocks and trains(found):  # A refusal keeps the name of what it refuses.
            with pytest.raises(ValueError, match="reproboost does not support"):
                found()
    if ours is stocks:  # It may import one for its own use.
        assert [
            n for n, v in vars(stocks).items() if trains(v) and v.__module__ == stocks.__name__
        ] == []


def test_imports_from_submodules_work_in_a_new_process():
    code = """
from reproboost.callback import EarlyStopping
from reproboost.core import Booster, QuantileDMatrix, XGBoostError
from reproboost.sklearn import *
from reproboost.training import cv, train
from reproboost import *
import reproboost, xgboost
assert EarlyStopping is xgboost.callback.EarlyStopping and Booster is xgboost.Booster
assert (cv, train, XGBClassifier) == (reproboost.cv, reproboost.train, reproboost.XGBClassifier)
assert QuantileDMatrix is reproboost.QuantileDMatrix
assert collective.CommunicatorContext is reproboost.CommunicatorContext
assert collective.Config is xgboost.collective.Config
"""
    subprocess.run([sys.executable, "-W", "error", "-c", code], check=True)


def test_a_name_that_neither_has_is_missing_in_the_usual_way():
    assert not hasattr(rb, "trian")
    assert not hasattr(rb.sklearn, "trian")
    with pytest.raises(ModuleNotFoundError, match=r"reproboost\.trian"):
        importlib.import_module("reproboost.trian")


def callables():
    yield from ((name, getattr(rb, name), getattr(xgboost, name)) for name in sorted(OURS))
    for name in ESTIMATORS:
        for method in ("fit", "predict", "predict_proba", "apply"):
            if hasattr(getattr(xgboost, name), method):
                pair = (getattr(getattr(top, name), method) for top in (rb, xgboost))
                yield f"{name}.{method}", *pair


@pytest.mark.parametrize(("name", "ours", "stocks"), list(callables()), ids=lambda v: str(v)[:30])
def test_signatures_are_xgboosts_with_our_own_keywords_last(name, ours, stocks):
    def described(function):
        target = function.__init__ if inspect.isclass(function) else function
        return [
            (p.name, p.kind, repr(p.default)) for p in inspect.signature(target).parameters.values()
        ]

    expected = described(stocks)
    assert described(ours)[: len(expected)] == expected
    # XGBoost 3.5 has moved feature_weights, which our released fit takes.
    assert {own[0] for own in described(ours)[len(expected) :]} <= {
        "progress",
        "row_id",
        "feature_weights",
    }


def test_keywords_may_be_given_by_position_with_xgboosts_warning():
    data, weight = xgboost.DMatrix(X, Y), np.arange(300) % 3 + 1
    with pytest.warns(FutureWarning, match="evals"):
        assert rb.train({}, data, 3, [(data, "t")], None, None, 2).best_iteration == 2
    with pytest.warns(FutureWarning, match="nfold"):
        assert rb.cv({}, data, 2, 4).equals(rb.cv({}, data, 2, nfold=4))
    with pytest.warns(FutureWarning, match="weight"):
        assert rb.QuantileDMatrix(X, Y, weight).get_weight().tolist() == weight.tolist()
    with pytest.warns(FutureWarning, match="sample_weight"):
        model = rb.XGBClassifier(n_estimators=2).fit(X, Y, weight)
    assert rb.verify(model, X, Y, sample_weight=weight)
    with pytest.warns(FutureWarning, match="output_margin"):
        assert np.array_equal(model.predict(X, True), model.predict(X, output_margin=True))


@forests
@pytest.mark.parametrize("name", sorted(set(ESTIMATORS) - {"XGBRanker"}))
def test_each_estimator_trains_reproducibly_and_survives_a_pickle(name):
    kind, options = getattr(rb, name), {"n_estimators": 5, "subsample": 0.6}
    model = kind(**options).fit(X, Y)
    assert isinstance(model, rb.XGBModel)
    assert rb.digest(model) == rb.digest(kind(**options).fit(X[::-1], Y[::-1]))
    assert rb.verify(model, X, Y)
    assert repr(model.get_params()) == repr(getattr(xgboost, name)(**options).get_params())
    again = pickle.loads(pickle.dumps(model))
    assert type(again) is kind
    assert np.array_equal(again.predict(X), model.predict(X))


@forests
@pytest.mark.parametrize("name", ["XGBRFRegressor", "XGBRFClassifier"])
@pytest.mark.filterwarnings("ignore:`XGBRF.*` is deprecated")  # From XGBoost 3.5.
@pytest.mark.filterwarnings("ignore:(?s).*num_parallel_tree.*not used")  # By its own set_params.
def test_a_forest_is_one_round_of_trees_as_good_as_stocks(name):
    (x, y), (new_x, new_y) = generate("binary", rows=5000), generate("binary", rows=5000, seed=1)
    ours, stocks = (getattr(top, name)(n_estimators=40).fit(x, y) for top in (rb, xgboost))
    assert (ours.get_booster().num_boosted_rounds(), len(ours.get_booster().get_dump())) == (1, 40)
    assert ours.score(new_x, new_y) > 0.98 * stocks.score(new_x, new_y)
    with pytest.raises(NotImplementedError, match="early stopping"):
        ours.set_params(early_stopping_rounds=2).fit(x, y)


def test_what_we_cannot_train_says_so():
    with pytest.raises(ValueError, match="does not support training with DaskScikitLearnBase"):
        rb.dask.DaskScikitLearnBase().fit(X, Y)


def test_the_ranker_predicts_from_a_file_of_stocks(tmp_path):
    qid = np.arange(300) // 10
    stocks, ours = xgboost.XGBRanker(n_estimators=2).fit(X, Y, qid=qid), rb.XGBRanker()
    stocks.save_model(tmp_path / "model.json")
    ours.load_model(tmp_path / "model.json")
    assert np.array_equal(ours.predict(X), stocks.predict(X))
