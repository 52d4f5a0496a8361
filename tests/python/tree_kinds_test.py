"""Vector leaves, DART, weighted draws and smoothed categories."""

import json

import numpy as np
import pytest
import xgboost
from tasks import BY_GRADIENTS, SMOOTHING, TYPES, VECTORS, rows_for, some
from versions import XGBOOST

import reproboost as rb

pytestmark = pytest.mark.filterwarnings("ignore:(?s).*booster=dart. is deprecated")
REAL, TARGETS = rows_for("real"), rows_for("targets")
needs_vectors = pytest.mark.skipif(XGBOOST < (3, 2), reason="XGBoost cannot keep vector leaves")
X, DART = REAL["data"], {"rate_drop": 0.5, "max_depth": 3}


def ensemble(model):
    booster = json.loads(model.save_raw("json"))["learner"]["gradient_booster"]
    return booster | booster.get("gbtree", booster)["model"]


def squared_error(margins, data):
    return margins - data.get_label(), np.ones_like(margins)


def test_one_output_needs_no_vectors():
    data = rb.Dataset(**REAL)
    assert rb.digest(rb.train(VECTORS, data)) == rb.digest(rb.train({}, data))


@needs_vectors
def test_an_outlier_in_one_target_leaves_the_others_their_precision():
    y = np.column_stack([np.r_[1e13, np.zeros(len(X) - 1)], X[:, 0] * 1e-3])
    x = np.column_stack([y[:, 0], X[:, 0]])
    model = rb.train(VECTORS | {"eta": 1, "lambda": 0, "base_score": 0}, rb.Dataset(x, y), 3)
    np.testing.assert_allclose(model.inplace_predict(x)[:, 1], y[:, 1], atol=1e-3)


@needs_vectors
def test_a_callback_may_switch_between_vectors_and_scalars():
    class Switching(xgboost.callback.TrainingCallback):
        def after_iteration(self, model, epoch, evals_log):
            counts.append(json.loads(model.save_config())["learner"]["gradient_booster"])
            model.set_param(
                "multi_strategy", ("one_output_per_tree", "multi_output_tree")[epoch % 2]
            )

    data, counts = rb.Dataset(**TARGETS), []
    model = rb.train(VECTORS, data, 4, callbacks=[Switching()])
    assert ensemble(model)["iteration_indptr"] == [0, 1, 4, 5, 8]
    assert [own["gbtree_model_param"]["num_trees"] for own in counts] == ["1", "4", "5", "8"]
    assert rb.verify(model, data)


@pytest.mark.parametrize("sampling", [{}, {"subsample": 0.5}, BY_GRADIENTS], ids=str)
@needs_vectors
def test_reduced_gradients_choose_the_splits_and_whole_ones_the_leaves(sampling):
    classes = pytest.importorskip("xgboost.objective")

    class Reduced(classes.TreeObjective):
        def __init__(self, columns):
            self.columns = columns

        def __call__(self, iteration, y_pred, dtrain):
            return squared_error(y_pred, dtrain)

        def split_grad(self, iteration, grad, hess):
            return grad[:, self.columns], hess[:, self.columns]

    params, data = (
        VECTORS | sampling | {"base_score": 0},
        rb.Dataset(**TARGETS, row_id=range(len(X))),
    )
    assert rb.digest(rb.train(params, data, obj=Reduced([0, 1, 2]))) == rb.digest(
        rb.train(params, data)
    )
    first = rb.train(params, data, 1, obj=Reduced([0]))
    alone = rb.train(params, rb.Dataset(**REAL, row_id=range(len(X))), 1)
    assert np.array_equal(first.inplace_predict(X)[:, 0], alone.inplace_predict(X))
    assert rb.verify(first, data, obj=Reduced([0]))
    with pytest.raises(ValueError, match="need vector leaves"):
        rb.train({}, data, obj=Reduced([0]))
    with pytest.raises(ValueError, match="Monotonic constraints are not supported"):
        rb.train(params | {"monotone_constraints": "(1)"}, data, obj=Reduced([0]))


@needs_vectors
def test_too_many_columns_of_gradients_are_not_taken_for_reduced_ones():
    with pytest.raises(ValueError, match=r"gave 4 column.* has 3 output"):
        rb.train(VECTORS, rb.Dataset(**TARGETS), obj=lambda *_: (np.ones((len(X), 4)),) * 2)


def test_a_projection_must_leave_an_output():
    with pytest.raises(ValueError, match="leaves none of the 3 output"):
        rb.train(VECTORS | {"multi_projection_ratio": 0.2}, rb.Dataset(**TARGETS))


@pytest.mark.parametrize(("params", "rows"), [(VECTORS, TARGETS), (DART, REAL)])
@needs_vectors
def test_an_update_refuses_what_it_cannot_fit(params, rows):
    data, update = rb.Dataset(**rows), {"process_type": "update", "updater": "refresh"}
    with pytest.raises(ValueError, match="cannot fit anew"):
        rb.train(update | {"rate_drop": 0}, data, xgb_model=rb.train(params, data))


@pytest.mark.parametrize(
    ("since", "params", "types"), [((3, 2), {}, None), ((3, 3), {}, TYPES), ((3, 4), DART, None)]
)
def test_vector_leaves_survive_a_copy_or_are_refused_at_once(since, params, types):
    data = rb.Dataset(**TARGETS, feature_types=types)
    if since > XGBOOST:
        with pytest.raises(ValueError, match="cannot keep vector leaves"):
            rb.train(VECTORS | params, data, 10**6)
    else:
        assert rb.verify(rb.train(VECTORS | params, data).copy(), data)


@needs_vectors
def test_vector_leaves_in_the_old_form_do_not_reach_an_xgboost_that_would_crash():
    document = json.loads(rb.train(VECTORS, rb.Dataset(**TARGETS), 1).save_raw("json"))
    del document["learner"]["gradient_booster"]["model"]["trees"][0]["leaf_weights"]
    with pytest.raises(ValueError, match=r"cannot load vector leaves from XGBoost 3\.1"):
        rb.digest(json.dumps(document | {"version": [3, 1, 3]}).encode())


def test_dart_weights_in_the_new_form_are_read_or_refused():
    model = rb.train(DART, rb.Dataset(**REAL))
    document, parts = json.loads(model.save_raw("json")), ensemble(model)
    trees = parts.get("gbtree", parts)["model"]
    document["learner"]["gradient_booster"] = {
        "name": "gbtree",
        "model": trees,
        "weight_drop": parts["weight_drop"],
    }
    if XGBOOST < (3, 3):
        with pytest.raises(ValueError, match="cannot read the DART weights"):
            rb.digest(json.dumps(document).encode())
    else:
        assert rb.digest(json.dumps(document).encode()) == rb.digest(model)


def test_dart_that_drops_nothing_is_a_plain_model():
    data = rb.Dataset(**REAL)
    assert rb.train({"booster": "dart"}, data).save_raw() == rb.train({}, data).save_raw()
    assert "weight_drop" not in ensemble(rb.train(DART | {"skip_drop": 1}, data))


def test_dart_drops_as_many_trees_as_asked():
    """A new tree's weight is 1 / (k + eta) after k were dropped, and later rounds shrink it."""
    counts = []

    class Counting(xgboost.callback.TrainingCallback):
        def after_iteration(self, model, epoch, evals_log):
            weight = ensemble(model).get("weight_drop", [1])[-1]
            counts.append(0 if weight == 1 else round(1 / weight - 0.3))

    params = {"rate_drop": 0.2, "skip_drop": 0.25, "max_depth": 1}
    rb.train(params, rb.Dataset(**REAL), 200, callbacks=[Counting()])
    shares = np.array(counts[50:]) / np.arange(50, 200)
    assert np.mean(shares == 0) == pytest.approx(0.25, abs=0.1)
    assert np.mean(shares[shares > 0]) == pytest.approx(0.2, abs=0.015)


@pytest.mark.parametrize("max_bin", [256, 1000])
def test_dart_scores_and_a_custom_objective_follow_the_weights(max_bin):
    x = np.random.default_rng(0).standard_normal((2000, 3))
    x[::7, 1] = np.nan
    y = np.nansum(np.abs(x), axis=1)
    data, held_out, history = rb.Dataset(x, y), rb.Dataset(x[:500], y[:500]), {}
    params = DART | {"base_score": 0.5, "max_bin": max_bin, "max_depth": 6}
    evals = [(data, "all"), (held_out, "some")]
    model = rb.train(params, data, 15, evals=evals, evals_result=history, verbose_eval=False)
    errors = model.inplace_predict(x) - y
    assert history["all"]["rmse"][-1] == pytest.approx(np.sqrt(np.mean(errors**2)), 1e-5)
    assert history["some"]["rmse"][-1] == pytest.approx(np.sqrt(np.mean(errors[:500] ** 2)), 1e-5)
    custom = rb.train(params, data, 15, obj=squared_error)
    assert rb.digest(custom) == rb.digest(model)
    assert rb.verify(custom, data, obj=squared_error)


def test_dart_leaves_a_tiny_intercept_whole():
    data = rb.Dataset(X, np.full(len(X), 1e-9), weight=np.full(len(X), 1e9))
    model = rb.train({"objective": "count:poisson", "rate_drop": 1}, data)
    np.testing.assert_allclose(model.inplace_predict(X), 1e-9, 1e-3)


def test_dart_verifies_across_runs_and_sees_any_changed_weight():
    halves = [rb.Dataset(**some(REAL, slice(side, None, 2))) for side in (0, 1)]
    with pytest.warns(UserWarning, match="resumed on other data"):
        model = rb.train({}, halves[1], 3, xgb_model=rb.train(DART, halves[0], 3))
    assert rb.verify(model, halves)
    for index in range(6):
        document = json.loads(model.save_raw("json"))
        booster = document["learner"]["gradient_booster"]
        booster.get("model", booster).get("weight_drop", booster.get("weight_drop"))[index] *= 0.5
        changed = bytearray(json.dumps(document).encode())
        assert rb.verify(changed, halves).verdict == "other model"


def test_a_slice_of_dart_is_not_called_forged_and_can_be_resumed():
    data = rb.Dataset(**REAL)
    part = rb.train(DART, data, 8)[:4]
    result = rb.verify(part, data)
    assert result.verdict == "incomplete"
    assert "rounds that were cut off" in result.summary
    assert rb.verify(rb.train({}, data, 2, xgb_model=part), data, xgb_model=part)


def test_a_sample_by_gradients_has_its_size_and_no_bias():
    """One leaf's value is the mean that the sample estimates, and its cover the estimated count."""
    y = np.random.default_rng(0).lognormal(size=4000)
    params = {"eta": 1, "lambda": 0, "base_score": 0, "subsample": 0.1, "num_parallel_tree": 300}
    data = rb.Dataset(np.zeros((4000, 1)), y)
    spreads = []
    for method in ("uniform", "gradient_based"):
        trees = ensemble(rb.train(params | {"sampling_method": method}, data, 1))["trees"]
        covers, means = (
            np.array([t[key][0] for t in trees]) for key in ("sum_hessian", "base_weights")
        )
        totals = covers * means * (10 if method == "uniform" else 1)
        assert totals.mean() == pytest.approx(y.sum(), rel=0.01)
        spreads.append(totals.std())
    assert covers.mean() == pytest.approx(4000, rel=0.01)
    # The variance of a sample of 400, with chances in proportion to the sizes.
    sizes = np.sqrt(y * y + 0.1)
    chances = np.minimum(sizes * 400 / sizes.sum(), 1)
    assert spreads[1] == pytest.approx(np.sqrt(np.sum(y * y * (1 / chances - 1))), rel=0.15)
    assert spreads[1] < spreads[0]


def test_columns_are_drawn_in_proportion_to_their_weights():
    x = np.random.default_rng(0).random((200, 4))
    params = {"max_depth": 1, "colsample_bynode": 0.25, "num_parallel_tree": 3000}
    model = rb.train(params, rb.Dataset(x, x.sum(axis=1), feature_weights=[6, 3, 1, 0]), 1)
    shares = {name: count / 3000 for name, count in model.get_fscore().items()}
    assert shares == pytest.approx({"f0": 0.6, "f1": 0.3, "f2": 0.1}, abs=0.03)


def test_an_estimator_takes_feature_weights_in_either_place():
    x, y, weights, options = (
        X,
        REAL["label"],
        [5, 1, 1, 0],
        {"colsample_bytree": 0.5, "n_estimators": 5},
    )
    model = rb.XGBRegressor(**options, feature_weights=weights).fit(x, y)
    assert rb.digest(model) == rb.digest(
        rb.XGBRegressor(**options).fit(x, y, feature_weights=weights)
    )
    assert rb.verify(model, x, y)
    assert rb.verify(model.get_booster(), x, y).names == ["feature_weights"]
    with pytest.raises(ValueError, match="given twice"):
        model.fit(x, y, feature_weights=weights)


@pytest.mark.parametrize(
    ("weights", "message"),
    [
        ([1, 1], "has 2 values, but the data has 4 columns"),
        ([1, 1, -1, 1], "column 2: its feature weight is -1"),
    ],
)
def test_bad_feature_weights_are_named(weights, message):
    with pytest.raises(ValueError, match=message):
        rb.Dataset(X, feature_weights=weights)


def test_smoothing_keeps_rare_categories_together_and_small_groups_in_larger_ones():
    codes = np.r_[np.arange(1200) % 8, [8] * 3, [9] * 3, [10] * 40]
    y = np.r_[np.arange(1200) % 8, [500] * 3, [-500] * 3, [-50] * 40]
    data = rb.Dataset(codes[:, None], y, feature_types=["c"])

    def sizes_of_leaves(params):
        leaves = rb.train(params, data, 1).inplace_predict(codes[:, None])
        return sorted(np.unique(leaves, return_counts=True)[1].tolist())

    assert sizes_of_leaves({})[:3] == [3, 3, 40]
    assert sizes_of_leaves({"cat_smooth": 10})[0] >= 6
    assert sizes_of_leaves({"min_data_per_group": 100})[0] >= 100


def test_cat_l2_shrinks_only_what_lies_below_a_categorical_split():
    x = np.arange(100)[:, None] % 10
    params = {"max_depth": 1, "eta": 1, "base_score": 0, "cat_l2": 49}
    for kind, value in (("c", 0.5), ("q", 50 / 51)):
        model = rb.train(params, rb.Dataset(x, x[:, 0] >= 5, feature_types=[kind]), 1)
        assert model.inplace_predict(x).max() == pytest.approx(value)


def test_smoothing_is_off_at_zero_and_fixed_for_a_training():
    data = rb.Dataset(**REAL, feature_types=TYPES)
    assert rb.train(dict.fromkeys(SMOOTHING, 0), data).save_raw() == rb.train({}, data).save_raw()

    class Changing(xgboost.callback.TrainingCallback):
        def after_iteration(self, model, epoch, evals_log):
            model.set_param("cat_l2", 3)

    with pytest.raises(ValueError, match="'cat_l2' cannot change"):
        rb.train(SMOOTHING, data, callbacks=[Changing()])


@pytest.mark.parametrize("make", [rb.Dataset, rb.QuantileDMatrix])
def test_batches_must_agree_on_feature_weights(make):
    class Disagreeing(rb.DataIter):
        def reset(self):
            self.left = [[1, 9], [9, 1]]

        def next(self, input_data):
            if not self.left:
                return False
            input_data(data=np.eye(2), label=[0, 1], feature_weights=self.left.pop())
            return True

    with pytest.raises(ValueError, match="the batches differ in their feature_weights"):
        make(Disagreeing())
