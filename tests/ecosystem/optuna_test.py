import optuna
import pytest
from optuna_integration import XGBoostPruningCallback
from tables import generate

import reproboost as rb

(X, Y), HELD_OUT = generate(), generate(seed=1)


def by_train(trial, eta):
    history, evals = {}, [(rb.DMatrix(*HELD_OUT), "test")]
    pruning = [XGBoostPruningCallback(trial, "test-rmse")]
    options = {"evals": evals, "evals_result": history, "verbose_eval": False}
    rb.train({"eta": eta}, rb.DMatrix(X, Y), 8, callbacks=pruning, **options)
    return history["test"]["rmse"][-1]


def by_cv(trial, eta):
    pruning = [XGBoostPruningCallback(trial, "test-rmse")]
    return rb.cv({"eta": eta}, rb.DMatrix(X, Y), 8, callbacks=pruning)["test-rmse-mean"].iloc[-1]


def by_fit(trial, eta):
    pruning = [XGBoostPruningCallback(trial, "validation_0-rmse")]
    model = rb.XGBRegressor(n_estimators=8, learning_rate=eta, callbacks=pruning)
    model.fit(X, Y, eval_set=[HELD_OUT], verbose=False)
    return model.evals_result()["validation_0"]["rmse"][-1]


@pytest.mark.parametrize("run", [by_train, by_cv, by_fit])
def test_a_poor_trial_is_pruned_and_the_next_one_trains(run):
    study = optuna.create_study(pruner=optuna.pruners.MedianPruner(1, n_warmup_steps=2))
    study.optimize(lambda trial: run(trial, [0.3, 0.001, 0.3][trial.number]), n_trials=3)
    first, poor, again = study.trials
    assert [trial.state.name for trial in study.trials] == ["COMPLETE", "PRUNED", "COMPLETE"]
    assert (len(poor.intermediate_values), len(first.intermediate_values)) == (3, 8)
    assert again.intermediate_values == first.intermediate_values
