"""Trainings that were broken off while early stopping waited. Add cases, but never change one.

python tests/compatibility/stopping_cases.py    stores those that the installed release has not yet
"""

from pathlib import Path

import numpy as np
import xgboost

import reproboost as rb

HERE = Path(__file__).parent
# tests/c_api/early_stopping_test.cc makes the same table.
ROW = np.arange(300)
X = np.column_stack([ROW % 17, ROW * 7 % 23, ROW * 11 % 29])
Y = X[:, 0] + X[:, 1] // 2 + ROW * ROW % 31
# The stored state is a hash over these, as Python quotes them.
ODD_NAMES = ["it's", "a \"b\" \\ 'c'\t\x7f", "é\xa0\xad\u2028\u200b\ue000漢😀\U000e0001"]
PATIENCE = 3


class Schedule(xgboost.callback.TrainingCallback):
    def after_iteration(self, model, epoch, evals_log):
        model.set_param("learning_rate", 0.5 + model.num_boosted_rounds() / 16)


def scaled_error(name, factor):
    def metric(predictions, data):
        return name, factor * int(np.abs(np.rint(predictions) - data.get_label()).sum())

    return metric


CONSTRAINED = {"monotone_constraints": (1, 0, -1), "interaction_constraints": "[[2,0],[1]]"}
# By name: parameters, and what else the training takes.
CASES = {
    "plain": ({}, {}),
    "maximized_by_name": ({"objective": "binary:logistic", "eval_metric": "auc"}, {"y": Y > 28}),
    "maximized_on_request": ({"eval_metric": ["rmse", "mape"]}, {"maximize": True}),
    "metric_numbers": ({"eval_metric": "mphe", "huber_slope": 0.3, "base_score": 20}, {}),
    "constraints": (CONSTRAINED, {}),
    "constraints_by_name": (CONSTRAINED, {"names": ODD_NAMES}),
    "idle_constraints": ({"monotone_constraints": (0, 0)}, {"names": ODD_NAMES}),
}
# Release 0.1.0 rounded a custom metric, and did not carry early stopping on after a schedule.
LATER_CASES = {
    "schedule": ({}, {"callbacks": [Schedule()]}),
    "custom": ({"eval_metric": "mphe"}, {"custom_metric": scaled_error("mape", 1e-9)}),
    "custom_maximized": ({}, {"custom_metric": scaled_error("précis", -1e15), "maximize": True}),
    "custom_by_name": ({}, {"custom_metric": scaled_error("pre@3", -1)}),
}


def train(name, rounds, pins, model=None):
    params, options = (CASES | LATER_CASES)[name]
    options = dict(options)
    y, names = options.pop("y", Y), options.pop("names", None)
    data, held_out = (
        rb.Dataset(X[rows], y[rows], feature_names=names) for rows in (ROW < 200, ROW >= 200)
    )
    return rb.train(
        {"max_depth": 2, "eta": 0.5} | params | pins,
        data,
        rounds,
        evals=[(held_out, "test")],
        early_stopping_rounds=PATIENCE,
        verbose_eval=False,
        xgb_model=model,
        **options,
    )


def store():
    folder = HERE / "releases" / rb.__version__ / "stopping"
    folder.mkdir(parents=True, exist_ok=True)
    for name in CASES if rb.__version__ == "0.1.0" else CASES | LATER_CASES:
        if not (path := folder / f"{name}.ubj").exists():
            train(name, train(name, 100, {}).best_iteration + 2, {}).save_model(path)


if __name__ == "__main__":
    store()
