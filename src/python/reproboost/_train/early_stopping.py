"""``early_stopping_rounds``, which keeps its state in the model so that a resume carries it on."""

import hashlib
from collections.abc import Callable, Sequence
from typing import Any

import xgboost
from xgboost.callback import TrainingCallback

_STATE = "reproboost_early_stopping"
_MAXIMIZED = ("auc", "pre", "map", "ndcg")


class EarlyStop(TrainingCallback):
    """Tracks the last metric on the last evaluation set, as XGBoost does.

    It never stops a round's other callbacks, and goes first, so that a checkpoint holds its own
    round's score. ``settings`` are the ways to identify the data and the parameters. A model from
    another setting starts afresh, as its best score means nothing here.
    """

    def __init__(
        self,
        patience: int,
        maximize: bool | None,
        settings: Sequence[str],
        last_score: Callable[[], tuple[str, float]],
    ) -> None:
        super().__init__()
        self._patience, self._maximize = patience, maximize
        self._settings, self._setting, self._last_score = settings, settings[0], last_score
        self._best: float | None = None

    def before_training(self, model: Any) -> Any:
        state, _, best = (model.attr(_STATE) or "").partition(" ")
        known = [own for own in self._settings if best and state == self._state(own, model)]
        if known and model.attr("best_iteration"):
            self._setting, self._best = known[0], float.fromhex(best)
            # Or the first new round would drop them.
            model.set_attr(**{name: model.attr(name) for name in ("best_score", "best_iteration")})
        return model

    def after_iteration(self, model: Any, epoch: int, evals_log: Any) -> bool:
        metric, score = self._last_score()
        sign = 1 if self._is_maximized(metric) else -1
        if self._best is None or sign * score > sign * self._best:
            self._best = score
            model.set_attr(best_score=score, best_iteration=model.num_boosted_rounds() - 1)
        # In hex, which unlike best_score reads back the same under any rounding mode.
        model.set_attr(**{_STATE: f"{self._state(self._setting, model)} {self._best.hex()}"})
        return False

    def is_due(self, model: xgboost.Booster) -> bool:
        if self._best is None:
            return False
        return model.num_boosted_rounds() - model.best_iteration > self._patience

    def _is_maximized(self, metric: str) -> bool:
        if self._maximize is None:
            return metric != "mape" and metric.startswith(_MAXIMIZED)
        return bool(self._maximize)

    def _state(self, setting: str, model: xgboost.Booster) -> str:
        metric, _ = self._last_score()
        facts = f"{setting} {metric} {self._is_maximized(metric)} {model.num_boosted_rounds()}"
        return hashlib.sha256(facts.encode()).hexdigest()[:32]
