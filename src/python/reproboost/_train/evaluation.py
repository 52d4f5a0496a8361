"""``evals`` and ``custom_metric``, and what the library's early stopping needs of them."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from reproboost._data.dataset import Data, share_of
from reproboost._native.table import Table
from reproboost._native.trainer import Evaluator, Trainer
from reproboost._native.workers import Workers


@dataclass(frozen=True)
class EvalSet:
    name: str
    given: Data  # What a custom metric sees.
    table: Table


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


def refuse_custom_metric(custom_metric: object) -> None:
    if custom_metric is not None:
        raise ValueError("custom_metric cannot be merged exactly across workers; use eval_metric")


def eval_sets_of(
    evals: list[tuple[Data, str]], dtrain: Data, training: Table, workers: Workers
) -> list[EvalSet]:
    def convert(data: Data, name: str) -> Table:
        with _naming_the_set(name):
            columns = training.column_count
            return share_of(data, workers, named_like=training, fewest_columns=columns)

    return [
        EvalSet(name, data, training if data is dtrain else convert(data, name))
        for data, name in evals
    ]


class Evaluation:
    """The scores of a growing model. ``takes_margins`` says what a custom metric is given."""

    def __init__(
        self,
        trainer: Trainer,
        sets: list[EvalSet],
        custom_metric: Callable[..., Any] | None,
        *,
        takes_margins: bool,
    ) -> None:
        self._trainer, self._custom_metric = trainer, custom_metric
        self._takes_margins = takes_margins
        self._sets: list[tuple[EvalSet, Evaluator]] = []
        for own in sets:
            with _naming_the_set(own.name):
                self._sets.append((own, trainer.evaluator(own.table)))
        self._scored: tuple[int, list[tuple[str, str, float]]] | None = None

    def text(self) -> str:
        """As in Booster.eval_set."""
        return "".join(f"\t{name}-{metric}:{score!r}" for name, metric, score in self.scores())

    def should_stop(self, patience: int, maximize: bool | None) -> bool:
        """Asks the library, which watches the last set. Call it before the first round too."""
        custom = None if self._custom_metric is None else self._last_score()
        return self._sets[-1][1].stop_early(patience, maximize, custom)

    def scores(self) -> list[tuple[str, str, float]]:
        """Each with its set and its metric. As in XGBoost, the custom ones come last."""
        if self._scored is None or self._scored[0] != self._trainer.rounds:
            scores = [
                (own.name, metric, score)
                for scores_on in (self._built_in_scores, self._custom_scores)
                for own, evaluator in self._sets
                for metric, score in scores_on(own, evaluator)
            ]
            self._scored = self._trainer.rounds, scores
        return self._scored[1]

    def _last_score(self) -> tuple[str, float]:
        # Before the first round only its name counts, and only if there is a state to carry on.
        if self._scored is None and not self._trainer.attribute("reproboost_early_stopping"):
            return "", 0.0
        if not (scores := self.scores()):
            raise ValueError("early_stopping_rounds needs a score, but custom_metric gave none")
        return str(scores[-1][1]), scores[-1][2]

    def _built_in_scores(self, own: EvalSet, evaluator: Evaluator) -> list[tuple[str, float]]:
        with _naming_the_set(own.name):
            return evaluator.scores()

    def _custom_scores(self, own: EvalSet, evaluator: Evaluator) -> list[tuple[str, float]]:
        if self._custom_metric is None:
            return []
        found = self._custom_metric(evaluator.predict(as_margins=self._takes_margins), own.given)
        pairs = found if isinstance(found, list) else [found]
        return [(metric, float(score)) for metric, score in pairs]


@contextmanager
def _naming_the_set(name: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise type(error)(f"evaluation set {name!r}: {error}") from error
