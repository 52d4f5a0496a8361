"""What the callbacks of ``cv`` are given as the model, in the shape that XGBoost gives it."""

import math
from dataclasses import dataclass
from typing import Any

import xgboost

from reproboost._data.dataset import Data
from reproboost._train.rounds import Rounds


@dataclass
class Fold:
    dtrain: Data
    dtest: Data
    watchlist: list[tuple[Data, str]]
    bst: xgboost.Booster
    rounds: Rounds

    def eval(self, iteration: int, feval: Any, output_margin: bool) -> str:
        return self.bst.eval_set(list(self.watchlist), iteration, feval, output_margin)  # type: ignore[arg-type]

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self.bst, name)


def _attribute(name: str, kind: type) -> Any:
    return property(
        lambda self: kind(getattr(self.cvfolds[0].bst, name)),
        lambda self, value: self.set_attr(**{name: value}),
    )


@dataclass
class FoldModels:
    cvfolds: list[Fold]

    best_iteration, best_score = _attribute("best_iteration", int), _attribute("best_score", float)

    def attr(self, key: str) -> str | None:
        return self.cvfolds[0].bst.attr(key)

    def eval(self, iteration: int, feval: Any, output_margin: bool) -> list[str]:
        return [fold.eval(iteration, feval, output_margin) for fold in self.cvfolds]

    def num_boosted_rounds(self) -> int:
        return self.cvfolds[0].bst.num_boosted_rounds()

    def set_attr(self, **kwargs: Any) -> None:
        for fold in self.cvfolds:
            fold.bst.set_attr(**kwargs)

    def set_param(self, params: Any, value: Any = None) -> None:
        for fold in self.cvfolds:
            fold.bst.set_param(params, value)

    def scores(self) -> list[tuple[str, str, tuple[float, float]]]:
        """For each set and metric, the mean and the standard deviation over the folds."""
        by_name: dict[tuple[str, str], list[float]] = {}
        for fold in self.cvfolds:
            for name, metric, score in fold.rounds.evaluation.scores():
                by_name.setdefault((name, metric), []).append(score)
        return [(*key, _mean_and_deviation(scores)) for key, scores in by_name.items()]

    def finish(self) -> None:
        """Makes each fold's model a plain Booster, which outlasts the training."""
        for fold in self.cvfolds:
            fold.bst = fold.rounds.booster.finish()


def _sum(terms: list[float]) -> float:
    """Correctly rounded, and so the same everywhere."""
    return math.fsum(terms) if all(map(math.isfinite, terms)) else sum(terms)


def _mean_and_deviation(scores: list[float]) -> tuple[float, float]:
    mean = _sum(scores) / len(scores)
    return mean, math.sqrt(_sum([(s - mean) * (s - mean) for s in scores]) / len(scores))
