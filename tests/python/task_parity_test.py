"""Each task against stock XGBoost, where no draw and no tie sets the two apart."""

import numpy as np
import pytest
import xgboost
from tasks import TASKS, TYPES, task
from versions import LIKE_STOCK, ONE_HOT, XGBOOST

import reproboost as rb

pytestmark = pytest.mark.filterwarnings("ignore:(?s).*booster=dart. is deprecated")
DRAWN = ("drawn pairs", "projected", "dart", "one dropped vector", "by gradients")
UNLIKE_STOCK = (*DRAWN, "cox with ties", "smoothed", "version 3")


def matrix_of(rows):
    """With a weight for each query or row."""
    random, count = np.random.default_rng(0), len(rows["data"])
    weight = random.uniform(0.5, 2, len(np.unique(rows.get("qid", range(count)))))
    return xgboost.DMatrix(**rows, weight=weight, feature_types=TYPES, enable_categorical=True)


def skip_if_older(params):
    if XGBOOST < (3, 4) and params.keys() & {"multi_strategy", "rate_drop"}:
        pytest.skip("XGBoost grows or weighs these trees otherwise before 3.4")


@pytest.mark.parametrize("name", [name for name in TASKS if name not in UNLIKE_STOCK])
def test_predictions_and_scores_are_stocks(name, device):
    params, rows = task(name)
    skip_if_older(params)
    matrix, histories = matrix_of(rows), ({}, {})
    if "qid" in rows or name == "ams":  # So that no two scores tie.
        matrix.set_base_margin(np.random.default_rng(1).standard_normal(matrix.num_row()))
    params |= ONE_HOT | ({"base_score": 1} if name == "cox" else {})
    if XGBOOST < (3, 4):  # It sorts a category below this limit as if its weight were 0.
        params |= {"min_child_weight": 0}
    options = {"evals": [(matrix, "t")], "verbose_eval": False}
    own = params | LIKE_STOCK | {"device": device}
    ours = rb.train(own, matrix, 4, evals_result=histories[0], **options)
    stocks = xgboost.train(params, matrix, 4, evals_result=histories[1], **options)
    ours.set_param("device", "cpu")
    np.testing.assert_allclose(ours.predict(matrix), stocks.predict(matrix), 1e-4, 1e-4)
    assert histories[0]["t"].keys() == histories[1]["t"].keys()
    for metric, scores in histories[1]["t"].items():
        np.testing.assert_allclose(histories[0]["t"][metric], scores, 1e-5)


@pytest.mark.parametrize("name", [name for name in TASKS if name not in ("smoothed", "version 3")])
def test_a_model_of_stocks_goes_on_as_it_began(name):
    params, rows = task(name)
    skip_if_older(params | ({"rate_drop": 0} if name == "by gradients" else {}))
    if name == "projected" and XGBOOST < (3, 5):
        pytest.skip("XGBoost lacks the parameter")
    # Other values than stock cut, so that its thresholds are not among ours.
    stocks = xgboost.train(params, matrix_of(rows | {"data": rows["data"] * [0.9, 1, 1, 1]}), 3)
    matrix = matrix_of(rows)
    whole = rb.train({}, matrix, 3, xgb_model=stocks)
    spelt_out = rb.train(params, matrix, 2, xgb_model=stocks.save_raw())
    assert rb.digest(rb.train({}, matrix, 1, xgb_model=spelt_out)) == rb.digest(whole)
    assert rb.verify(whole, matrix, xgb_model=stocks)
    assert rb.verify(whole, matrix).verdict == "incomplete"


@pytest.mark.parametrize("name", ["vectors", "class vectors", "dart", "one dropped vector"])
def test_a_callback_sees_what_the_whole_model_would_say(name):
    params, rows = task(name)
    matrix, seen = matrix_of(rows), []

    def answers(model):
        leaves = model.predict(matrix, pred_leaf=True) if XGBOOST >= (3, 4) else 0
        return model.predict(matrix), model.inplace_predict(rows["data"]), leaves

    class Asking(xgboost.callback.TrainingCallback):
        def after_iteration(self, model, epoch, evals_log):
            seen.append((answers(model), model.eval(matrix)))

    whole = rb.train(params, matrix, 6, callbacks=[Asking()])
    assert all(map(np.array_equal, seen[-1][0], answers(whole)))
    assert seen[-1][1] == whole.eval(matrix)


@pytest.mark.skipif(XGBOOST >= (3, 5), reason="XGBoost has the objective")
def test_an_objective_that_xgboost_lacks_is_refused_before_any_round():
    with pytest.raises(ValueError, match="reg:normal, which it lacks; upgrade XGBoost"):
        rb.train({"objective": "reg:normal"}, rb.Dataset([[1], [2]], [1, 2]), 10**6)
