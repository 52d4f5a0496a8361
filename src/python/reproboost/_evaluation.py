"""``evals`` and ``custom_metric``."""

import json
import re
from collections.abc import Callable, Sequence
from typing import Any

from reproboost._dmatrix import Data, as_dataset
from reproboost._params import with_constraints_by_name
from reproboost._trainer import Evaluator, Trainer
from reproboost._workers import Workers


def checked_evals(evals: Sequence[tuple[Data, str]] | None) -> list[tuple[Data, str]]:
    pairs = list(evals or [])
    for pair in pairs:
        if not (isinstance(pair, tuple | list) and len(pair) == 2 and isinstance(pair[0], Data)):
            raise TypeError("evals must be a list of (Dataset or DMatrix, name) pairs")
        # XGBoost's callbacks take scores apart at these.
        if not isinstance(pair[1], str) or re.search(r"[-:\s]", pair[1]):
            raise ValueError(
                f"an evaluation set's name must be text without '-', ':' or spaces, not {pair[1]!r}"
            )
    if len({name for _, name in pairs}) != len(pairs):
        raise ValueError("two evaluation sets have the same name; rename one")
    return pairs


class Evaluation:
    def __init__(
        self,
        trainer: Trainer,
        workers: Workers,
        dtrain: Data,
        evals: list[tuple[Data, str]],
        custom_metric: Callable[..., Any] | None,
        *,
        metric_takes_margins: bool,
    ) -> None:
        self._trainer, self._custom_metric = trainer, custom_metric
        self._metric_takes_margins = metric_takes_margins
        self._training: Evaluator | None = None
        self._sets = [
            (name, data, self.training if data is dtrain else self._evaluator(data, name, workers))
            for data, name in evals
        ]
        self._scored: tuple[int, list[tuple[str, str, float]]] | None = None

    @property
    def training(self) -> Evaluator:
        if self._training is None:
            self._training = Evaluator(self._trainer, self._trainer.dataset)
        return self._training

    def text(self) -> str:
        """As in Booster.eval_set."""
        return "".join(f"\t{name}-{metric}:{score!r}" for name, metric, score in self.scores())

    def last_score(self) -> tuple[str, float]:
        return self.scores()[-1][1:]

    def settings(self, manifest: str | None) -> list[str]:
        """Each identifies the parameters, the training rows, and the last set's rows and metric.

        A resume inherits the values that a schedule has reached, and those that it began with
        identify that training too.
        """
        fingerprints = self.training.fingerprint(), self._sets[-1][2].fingerprint()
        params = with_constraints_by_name(
            self._trainer.model_params(), self._trainer.dataset._names
        )
        params.pop("base_score", None)  # A resume keeps the model's, whether it is given or not.
        if params["algorithm_version"] == "1":  # As in the states that release 0.1.0 stored.
            del params["algorithm_version"]
        if self._custom_metric is None and (numbers := self._trainer.metric_numbers[-1]):
            params["metric_numbers"] = numbers
        recorded = json.loads(manifest or '{"resumes": []}')
        run = [recorded, *recorded["resumes"]][-1]
        reached = {n: text for c in run.get("param_changes", ()) for n, text in c["params"].items()}
        began = {name: run["params"][name] for name in reached if reached[name] == params[name]}
        return [f"{own} {fingerprints}" for own in (params, params | began)]

    def _evaluator(self, data: Data, name: str, workers: Workers) -> Evaluator:
        try:
            dataset = as_dataset(data, self._trainer.dataset._shape[1])
            dataset = dataset._named_as_in(lambda: self._trainer.dataset._names)
            return Evaluator(self._trainer, dataset._joined(workers))
        except ValueError as error:
            raise type(error)(f"evaluation set {name!r}: {error}") from error

    def scores(self) -> list[tuple[str, str, float]]:
        """Each with its set and its metric."""
        if self._scored is None or self._scored[0] != self._trainer.rounds:
            scores = [
                (name, metric, score)
                for name, data, evaluator in self._sets
                for metric, score in self._builtin(name, evaluator) + self._custom(data, evaluator)
            ]
            self._scored = self._trainer.rounds, scores
        return self._scored[1]

    def _builtin(self, name: str, evaluator: Evaluator) -> list[tuple[str, float]]:
        try:
            return evaluator.scores()
        except ValueError as error:
            raise type(error)(f"evaluation set {name!r}: {error}") from error

    def _custom(self, data: Data, evaluator: Evaluator) -> list[tuple[str, float]]:
        if self._custom_metric is None:
            return []
        found = self._custom_metric(evaluator.predict(as_margins=self._metric_takes_margins), data)
        pairs = found if isinstance(found, list) else [found]
        return [(metric, float(score)) for metric, score in pairs]
