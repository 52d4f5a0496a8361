"""A model is returned or verified only if the installed XGBoost predicts what was trained."""

import json
import re

import numpy as np
import pytest
import xgboost
from tables import ALL_OBJECTIVES, generate, labels_from, mixed_frame
from versions import XGBOOST

import reproboost as rb

VERSIONS = (
    f"XGBoost {xgboost.__version__} does not predict what reproboost {rb.__version__} trained"
)


def each_tree(edit):
    return lambda learner: [edit(tree) for tree in learner["gradient_booster"]["model"]["trees"]]


def with_a_shifted_intercept(learner):
    learner["learner_model_param"]["base_score"] = "[1E-3]"


def with_inclusive_thresholds(tree):
    for node, left in enumerate(tree["left_children"]):
        if left != -1 and tree["split_type"][node] == 0:
            threshold = np.float32(tree["split_conditions"][node])
            tree["split_conditions"][node] = float(np.nextafter(threshold, np.float32(np.inf)))


MISREADINGS = {
    "intercept": with_a_shifted_intercept,
    "thresholds": each_tree(with_inclusive_thresholds),
    "missing": each_tree(lambda tree: tree.update(default_left=[1] * len(tree["parents"]))),
    "categories": each_tree(lambda tree: tree.update(categories=[0] * len(tree["categories"]))),
}


@pytest.fixture(params=MISREADINGS)
def misread(request, monkeypatch):
    """Makes XGBoost predict as a version would that reads one part of a model in another way."""
    predict = xgboost.Booster.predict

    def misreading(booster, *arguments, **keywords):
        document = json.loads(booster.save_raw("json"))
        MISREADINGS[request.param](document["learner"])
        with xgboost.config_context(verbosity=0):
            other = xgboost.Booster(model_file=bytearray(json.dumps(document).encode()))
        return predict(other, *arguments, **keywords)

    return lambda: monkeypatch.setattr(xgboost.Booster, "predict", misreading)


def test_an_xgboost_that_misreads_the_model_fails_the_training_and_verify(misread):
    data = rb.Dataset(*mixed_frame())
    model = rb.train({}, data).save_raw()
    misread()
    for call in (lambda: rb.train({}, data), lambda: rb.verify(model, data)):
        with pytest.raises(ValueError, match=re.escape(f"{VERSIONS} with algorithm version 2")):
            call()


def test_version_1s_tiny_intercept_is_right_or_refused_before_the_first_round():
    x, _ = generate()
    data, rounds = rb.Dataset(x, np.full(len(x), 1e-7)), []

    class Counting(xgboost.callback.TrainingCallback):
        def after_iteration(self, model, epoch, evals_log):
            rounds.append(epoch)

    def train():
        params = {"objective": "count:poisson", "algorithm_version": 1}
        return rb.train(params, data, 2, callbacks=[Counting()])

    if XGBOOST < (3, 5):
        assert train().inplace_predict(x) == pytest.approx(1e-7, rel=1e-4)
        return
    with pytest.raises(ValueError, match=re.escape(VERSIONS) + ".*algorithm_version=2"):
        train()
    assert rounds == []


@pytest.mark.parametrize("name", ALL_OBJECTIVES)
def test_a_model_of_no_rounds_predicts_its_intercept(name):
    params, kind = ALL_OBJECTIVES[name]
    x, score = generate(rows=200)
    data = rb.Dataset(x, labels_from(score, kind))
    empty, idle = rb.train(params, data, 0), rb.train({**params, "eta": 0}, data, 1)
    np.testing.assert_array_equal(empty.inplace_predict(x), idle.inplace_predict(x))


def test_the_check_reads_as_many_rows_for_any_table(monkeypatch):
    predict, rows = xgboost.Booster.predict, set()

    def counting(booster, matrix, **keywords):
        rows.add(matrix.num_row())
        return predict(booster, matrix, **keywords)

    monkeypatch.setattr(xgboost.Booster, "predict", counting)
    for count in (5, 5000):
        rb.train({}, rb.Dataset(*generate(rows=count)))
    assert rows == {32}
