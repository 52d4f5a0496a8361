"""What an estimator does before and after its training, in one process or on a cluster."""

from typing import Any

import numpy as np
import xgboost
from numpy.typing import NDArray

from reproboost._train.fit_inputs import as_objective


def check_fit(estimator: Any, y: Any, *, is_forest: bool) -> None:
    has_stops = estimator.early_stopping_rounds is not None or estimator.callbacks is not None
    if is_forest and has_stops:
        raise NotImplementedError("a forest is one round, without early stopping or callbacks")
    if type(estimator)._create_dmatrix is not xgboost.XGBModel._create_dmatrix:
        raise NotImplementedError(
            "reproboost's fit makes no DMatrix; override fit, not _create_dmatrix"
        )
    if y is None:
        kind = "Invalid classes" if isinstance(estimator, xgboost.XGBClassifier) else "No labels"
        raise ValueError(f"{kind}: fit requires y to be passed, but the target y is None")


def params_for_classes(classifier: Any, classes: NDArray[Any]) -> dict[str, Any]:
    """From the distinct labels, in order. The classifier notes their number."""
    if not np.array_equal(classes, np.arange(classes.size)):
        raise ValueError(
            f"Invalid classes in y: they must be 0 to {classes.size - 1}, but are {classes}"
        )
    given = classifier.objective
    # A fit of more classes has left its objective behind.
    was_multi = getattr(classifier, "n_classes_", 0) > 2 and str(given).startswith("multi:")
    classifier.n_classes_ = classes.size
    if classes.size <= 2:
        is_stale = was_multi and "num_class" not in classifier.get_xgb_params()
        needs_one = given is None or callable(given) or is_stale
        return {"objective": "binary:logistic"} if needs_one else {}
    objective = "multi:softmax" if given == "multi:softmax" else "multi:softprob"
    return {"objective": objective, "num_class": classes.size}


def train_arguments(estimator: Any) -> dict[str, Any]:
    """Those that it keeps as attributes."""
    return {
        "num_boost_round": estimator.get_num_boosting_rounds(),
        "obj": as_objective(estimator.objective) if callable(estimator.objective) else None,
        "early_stopping_rounds": estimator.early_stopping_rounds,
        "callbacks": estimator.callbacks,
    }


def take_result(
    estimator: Any, booster: xgboost.Booster, params: dict[str, Any], history: dict[str, Any]
) -> None:
    estimator._Booster = booster
    if not callable(estimator.objective):
        estimator.objective = params["objective"]  # XGBoost's predictions go by it.
    vars(estimator).pop("evals_result_", None)
    if history:
        estimator.evals_result_ = history
