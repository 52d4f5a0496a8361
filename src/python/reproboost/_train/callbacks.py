from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any

import xgboost
from xgboost.callback import EvaluationMonitor, TrainingCallback

from reproboost._train.progress import ProgressBar


class Callbacks:
    """Calls them as XGBoost does. Its own container would average our exact scores over workers."""

    def __init__(
        self,
        callbacks: Sequence[TrainingCallback],
        booster: Any,
        history: TrainingCallback.EvalsLog | None = None,
    ) -> None:
        """With a history, they carry on a training that they have already begun."""
        if not all(isinstance(callback, TrainingCallback) for callback in callbacks):
            raise TypeError("each callback must be an xgboost.callback.TrainingCallback")
        # One that is listed twice runs once. It need not be hashable, as a dataclass is not.
        self._callbacks = list({id(callback): callback for callback in callbacks}.values())
        self._booster = booster
        self.history: TrainingCallback.EvalsLog = {} if history is None else history
        for callback in self._callbacks if history is None else ():
            if callback.before_training(model=booster) is not booster:
                raise ValueError(
                    "a callback's before_training must return the model that it was given"
                )

    def before_round(self, epoch: int) -> bool:
        """Whether to stop."""
        return any(c.before_iteration(self._booster, epoch, self.history) for c in self._callbacks)

    def after_round(self, epoch: int, scores: Sequence[tuple[str, str, Any]]) -> bool:
        for name, metric, score in scores:
            self.history.setdefault(name, {}).setdefault(metric, []).append(score)
        return any(c.after_iteration(self._booster, epoch, self.history) for c in self._callbacks)

    def after_training(self, finished: Any) -> Any:
        model = finished
        for callback in self._callbacks:
            model = callback.after_training(model=model)
            if model is not finished and not isinstance(model, xgboost.Booster):
                raise TypeError("a callback's after_training must return a model")
        return model


def reporters(
    lifetime: ExitStack, rounds: int, period: int | None, *, progress: bool
) -> list[TrainingCallback]:
    """Those that ``verbose_eval`` and ``progress`` ask for."""
    if not progress:
        return [EvaluationMonitor(period=int(period))] if period else []
    bar = ProgressBar(rounds)
    lifetime.callback(bar.close)
    return [bar, EvaluationMonitor(period=int(period), logger=bar.write)] if period else [bar]
