"""MLflow's autologging, which patches XGBoost's functions by name and so would miss ours.

While one of XGBoost's is patched, ours runs inside that same patch. MLflow thus records just what
it would for XGBoost, under its own options, and we add the digest and the manifest.
"""

import functools
import sys
from collections.abc import Callable
from typing import Any, TypeVar, cast

from reproboost._data.model_file import MANIFEST_ATTRIBUTE, checked_model
from reproboost._native.audits import manifest_of
from reproboost._native.hooks import warn

_Function = TypeVar("_Function", bound=Callable[..., Any])


def logged_like(stocks: Callable[..., Any]) -> Callable[[_Function], _Function]:
    """``stocks`` finds XGBoost's function, as it is at the time of the call."""

    def decorate(ours: _Function) -> _Function:
        @functools.wraps(ours)
        def call(*arguments: Any, **keywords: Any) -> Any:
            return as_logged(ours, stocks())(*arguments, **keywords)

        return cast(_Function, call)

    return decorate


def as_logged(ours: Callable[..., Any], stocks: Callable[..., Any]) -> Callable[..., Any]:
    logging = sys.modules.get("mlflow.utils.autologging_utils")
    if logging is None or logging.autologging_is_disabled("xgboost"):
        return ours
    cells = zip(stocks.__code__.co_freevars, stocks.__closure__ or (), strict=True)
    if (cell := dict(cells).get("patch_function")) is None:
        warn("MLflow's autologging is on, but this version of it cannot record reproboost's runs")
        return ours
    return _patched(ours, cell.cell_contents)


@functools.lru_cache(maxsize=32)  # MLflow keeps every patch until autologging ends.
def _patched(ours: Callable[..., Any], patch: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(ours)
    def train_and_log(*arguments: Any, **keywords: Any) -> Any:
        model = ours(*arguments, **keywords)
        # The patch adds its callback to just the trainings that it records.
        callbacks = keywords.get("callbacks") or ()
        if any(type(own).__module__.startswith("mlflow.") for own in callbacks):
            _log_audit_trail(model)
        return model

    holder = type("Holder", (), {"function": train_and_log})
    sys.modules["mlflow.utils.autologging_utils"].safe_patch("xgboost", holder, "function", patch)
    return cast(Callable[..., Any], vars(holder)["function"])


def _log_audit_trail(booster: Any) -> None:
    mlflow = sys.modules["mlflow"]
    model, digest = checked_model(booster)
    try:
        mlflow.set_tag("reproboost.digest", digest)
        if booster.attr(MANIFEST_ATTRIBUTE) is not None:
            mlflow.log_dict(manifest_of(model), "reproboost_manifest.json")
    except Exception as error:  # As with MLflow's own records, the model matters more.
        warn(f"MLflow could not record the digest and the manifest: {error}")
