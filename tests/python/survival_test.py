import numpy as np
import pytest
import scipy.stats
from tasks import rows_for

import reproboost as rb

AFT = {"objective": "survival:aft"}


def steps(params, **rows):
    """Each row's own Newton step, from a tree with a leaf for each."""
    x = np.arange(len(rows["base_margin"]))[:, None]
    exact = {"eta": 1, "lambda": 0, "min_child_weight": 0, "max_depth": 0}
    model = rb.train(params | exact, rb.Dataset(x, **rows), 1)
    return model.inplace_predict(x, predict_type="margin", base_margin=np.zeros(len(x)))


def newton_steps(loss, margins, width=1e-3):
    """By differences."""
    shifts = np.eye(len(margins)) * width
    up, down = (np.array([loss(margins + sign * own) for own in shifts]) for sign in (1, -1))
    return -(up - down) * width / 2 / (up + down - 2 * loss(margins))


def test_cox_descends_breslows_partial_likelihood_under_tied_times():
    labels = np.array([2, 2, -2, 1, 5, -3, 5, 5, -7, 3.0])
    margins = np.float32(np.random.default_rng(0).standard_normal(10)).astype(float)

    def loss(own):
        at_risk = [np.exp(own[np.abs(labels) >= time]).sum() for time in labels]
        return (np.log(at_risk) - own)[labels > 0].sum()

    params = {"objective": "survival:cox"}
    found = steps(params, label=labels, base_margin=margins)
    np.testing.assert_allclose(found, newton_steps(loss, margins), 1e-4)

    data, history = rb.Dataset(np.zeros((10, 1)), labels, base_margin=margins), {}
    rb.train(params | {"eta": 0}, data, 1, evals=[(data, "t")], evals_result=history)
    assert history["t"]["cox-nloglik"] == [pytest.approx(loss(margins) / 7)]


@pytest.mark.parametrize(
    ("name", "noise"),
    [
        ("normal", scipy.stats.norm),
        ("logistic", scipy.stats.logistic),
        ("extreme", scipy.stats.gumbel_l),
    ],
)
def test_aft_descends_the_likelihood_under_each_kind_of_censoring(name, noise):
    lower, upper = np.array([2, 0, 3, 1, 0.25, 8]), np.array([2, 4, np.inf, 6, 0.25, np.inf])
    margins = np.array([0.5, 2, 0.25, -0.5, -1, 1])

    def loss(own):
        with np.errstate(divide="ignore"):
            low, high = ((np.log(bound) - own) / 1.5 for bound in (lower, upper))
        chances = np.where(
            lower == upper, noise.pdf(np.maximum(low, -99)), noise.sf(low) - noise.sf(high)
        )
        return -np.log(chances).sum()

    params = AFT | {"aft_loss_distribution": name, "aft_loss_distribution_scale": 1.5}
    found = steps(params, label_lower_bound=lower, label_upper_bound=upper, base_margin=margins)
    np.testing.assert_allclose(found, newton_steps(loss, margins), 1e-4)


@pytest.mark.parametrize("name", ["normal", "logistic", "extreme"])
def test_aft_learns_times_that_lie_far_from_its_start(name):
    times = np.repeat([1e-12, 1e12], 50)
    bounds = {"label_lower_bound": times, "label_upper_bound": times * 2}
    x = np.log(times)[:, None]
    params = AFT | {"aft_loss_distribution": name, "max_delta_step": 2, "min_child_weight": 0}
    model = rb.train(params, rb.Dataset(x, **bounds), 200)
    np.testing.assert_allclose(np.log(model.inplace_predict(x)), np.log(times * 1.4), atol=0.5)


@pytest.mark.parametrize(
    ("lower", "upper", "message"),
    [
        ([1, -1], [1, 1], "row 1: label_lower_bound is -1"),
        ([1, np.nan], [1, 1], "row 1: label_lower_bound is nan"),
        ([np.inf, 1], [np.inf, 1], "row 0: label_lower_bound is inf"),
        ([1, 3], [1, 2], "row 1: label_upper_bound is 2, but must be at least label_lower_bound"),
        ([1, 1], [np.nan, 1], "row 0: label_upper_bound is nan"),
        ([1, 1], None, "label_upper_bound is missing"),
        ([1], [1, 1], "label_lower_bound has 1 values, but the data has 2 rows"),
        (None, None, "survival:aft needs label_lower_bound and label_upper_bound"),
    ],
)
def test_bad_bounds_are_named(lower, upper, message):
    bounds = {"label_lower_bound": lower, "label_upper_bound": upper}
    with pytest.raises(ValueError, match=message):
        rb.train(AFT, rb.Dataset([[1], [2]], [1, 2], **bounds))


@pytest.mark.parametrize(
    ("metric", "message"),
    [("cox-nloglik", "needs the objective survival:cox"), ("aft-nloglik", "needs label_lower")],
)
def test_a_survival_metric_is_not_computed_from_what_it_cannot_read(metric, message):
    data = rb.Dataset(**rows_for("times"))
    with pytest.raises(ValueError, match=message):
        rb.train({"eval_metric": metric}, data, evals=[(data, "t")])


def test_early_stopping_takes_the_highest_accuracy():
    data, held_out = (rb.Dataset(**rows_for("bounds", seed=seed)) for seed in (0, 1))
    params, history = AFT | {"eval_metric": "interval-regression-accuracy"}, {}
    options = {"evals": [(held_out, "t")], "evals_result": history, "verbose_eval": False}
    model = rb.train(params, data, 50, early_stopping_rounds=3, **options)
    assert model.best_iteration == np.argmax(history["t"][params["eval_metric"]]) > 0
    assert len(rb.cv(params, data, 50, early_stopping_rounds=3)) > 1
