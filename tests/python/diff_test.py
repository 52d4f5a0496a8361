import json

import numpy as np
import pandas as pd
import pytest
import xgboost
from command import edit_leaf, edited
from tables import OBJECTIVES, dmatrix, generate, mixed_frame, with_shuffled_categories
from versions import XGBOOST

import reproboost as rb
from reproboost._audit.predictions import Predictors

X, Y = generate()
DATA = rb.Dataset(X, Y)


def test_equal_models_have_no_difference():
    frame, y = mixed_frame()
    a = rb.train({"feature_order": "name"}, rb.Dataset(frame, y))
    b = rb.train(
        {"feature_order": "name"}, rb.Dataset(with_shuffled_categories(frame).iloc[:, ::-1], y)
    )
    found = rb.diff(a, b, frame)
    assert (bool(found), found.cause, found.node, found.largest_change) == (False, None, None, 0)
    assert found.nodes_by_round == [0] * 10


def test_causes_come_in_order(tmp_path):
    def other_cuts(learner):
        recorded = json.loads(learner["attributes"]["reproboost_manifest"])
        recorded["fingerprints"]["cuts"][4] = "0" * 16
        learner["attributes"]["reproboost_manifest"] = json.dumps(recorded)

    def other_intercept(learner):
        learner["learner_model_param"]["base_score"] = "[7E0]"

    a = rb.train({}, DATA)
    edits = [other_cuts, other_intercept, edit_leaf]
    for params, data, changes, cause, text in [
        ({"eta": 0.1}, rb.Dataset(X * [1, 1, 2, 1, 1, 1], Y), edits, "data", "column 2 has other"),
        ({"eta": 0.1}, DATA, edits, "parameters", "eta is 0.3 in A, but 0.1 in B"),
        ({}, DATA, edits, "cuts", "column 4 has other cuts"),
        ({}, DATA, edits[1:], "intercept", "in A, but 7 in B"),
        ({}, DATA, edits[2:], "trees", "in A, but [leaf 0.125] in B"),
    ]:
        b = tmp_path / "b.json"
        rb.train(params, data).save_model(b)
        for change in changes:
            edited(b, b, change)
        found = rb.diff(a, b)
        assert (bool(found), found.cause) == (True, cause)
        assert text in found.summary
    assert (found.node["tree"], found.node["b"]) == (2, "leaf 0.125")
    assert [share > 0 for share in found.nodes_by_round] == [index == 2 for index in range(10)]


def test_schedules_rounds_and_idle_parameters_are_named():
    a = rb.train({}, DATA)
    schedule = xgboost.callback.LearningRateScheduler([0.3] * 4 + [0.1] * 6)
    found = rb.diff(a, rb.train({}, DATA, callbacks=[schedule]))
    first = 4 if XGBOOST >= (3, 5) else 5  # Earlier versions set a rate after its round.
    assert found.findings == [f"from round {first}, eta is 0.3 in A, but 0.1 in B"]
    assert found.node["round"] == first
    assert "the number of rounds is 10 in A, but 4 in B" in rb.diff(a, a[:4]).summary
    idle = rb.diff(a, rb.train({"seed": 1}, DATA))
    assert (bool(idle), idle.names) == (False, ["seed"])


@pytest.mark.parametrize("params", [{}, {"booster": "dart", "rate_drop": 0.5, "verbosity": 0}])
def test_stock_models_are_compared_from_the_intercept_on(params):
    def stock(rows, **more):
        return xgboost.train(params | more, xgboost.DMatrix(X[rows], Y[rows]), 3)

    assert rb.diff(stock(slice(900)), stock(slice(901))).cause == "intercept"
    a, b = stock(slice(900), base_score=0), stock(slice(900, None), base_score=0)
    found = rb.diff(a, b)
    assert (found.cause, found.has_manifests) == ("trees", False)
    if not params:
        root = json.loads(a.get_dump(dump_format="json")[0])
        assert found.node["a"].startswith(f"column {root['split'][1:]} < ")
        assert np.float32(found.node["a"].split()[3]) == np.float32(root["split_condition"])


def test_a_category_split_is_shown_by_its_values():
    frame = pd.DataFrame({"size": pd.Categorical(["small", "großer", "Über", None] * 20)})
    a, b = (
        rb.train({}, rb.Dataset(frame[["size"]], frame["size"] == size), 1)
        for size in ("small", "Über")
    )
    node = rb.diff(a, b).node
    assert node["a"] == "column 'size' in {'small'} goes right, missing goes left"
    assert node["b"] == "column 'size' in {'Über'} goes right, missing goes left"


@pytest.mark.parametrize("task", OBJECTIVES)
def test_predictions_are_compared_on_data(task):
    x, y = generate(task)
    a, b = (rb.train({**OBJECTIVES[task], "max_depth": n}, rb.Dataset(x, y), n) for n in (3, 5))
    p, q = a.inplace_predict(x).astype(float), b.inplace_predict(x).astype(float)
    classes = {"binary": lambda v: v > 0.5, "multiclass": lambda v: v.argmax(1)}.get(task)
    for data in (x, dmatrix(x), rb.Dataset(x)):
        found = rb.diff(a, b, data)
        assert found.largest_change == np.abs(p - q).max() > 0
        assert found.flipped == (classes and np.mean(classes(p) != classes(q)))

    series = Predictors.on([a.save_raw(), b.save_raw()], x, [None, None]).divergence()
    assert series.rounds == [1, 2, 3, 4, 5]
    for count, largest in zip(series.rounds, series.largest, strict=True):
        p, q = (
            m[: min(count, n)].inplace_predict(x, predict_type="margin")
            for m, n in ((a, 3), (b, 5))
        )
        assert largest == pytest.approx(np.abs(p - q).max(), rel=1e-5)
