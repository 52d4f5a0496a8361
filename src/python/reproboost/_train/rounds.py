"""One model's training, a round at a time. ``train`` drives one, and ``cv`` one for each fold."""

import operator
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

import xgboost

from reproboost._data.dataset import Data, share_of
from reproboost._data.dmatrix import RowValues
from reproboost._data.matrices import KeptValues
from reproboost._data.model_file import ModelSource, naming_the_file, ubjson_of
from reproboost._native.hooks import Caller
from reproboost._native.params import Params, given_value, pairs_of
from reproboost._native.trainer import Trainer
from reproboost._native.workers import Workers, together, unshared
from reproboost._train.booster_config import remembered_params, with_remembered_metrics
from reproboost._train.evaluation import Evaluation, eval_sets_of
from reproboost._train.live_booster import LiveBooster
from reproboost._train.objectives import derivatives_of


class Rounds:
    """Converts the arguments and bins the table. It lasts until ``lifetime`` closes."""

    def __init__(
        self,
        lifetime: ExitStack,
        workers: Workers,
        params: Params,
        dtrain: Data,
        evals: list[tuple[Data, str]],
        *,
        obj: Callable[..., Any] | None,
        custom_metric: Callable[..., Any] | None,
        caller: Caller,
        model: ModelSource | None = None,
    ) -> None:
        params, fallback = with_max_bin_of(dtrain, params), _defaults_for(dtrain)
        if isinstance(model, xgboost.Booster):
            params = with_remembered_metrics(params, model)
            fallback |= remembered_params(model)
        table = share_of(dtrain, workers, named_like=model)
        eval_sets = eval_sets_of(evals, dtrain, table, workers)
        with naming_the_file(model):
            trainer = Trainer(
                lifetime,
                table,
                params,
                model=None if model is None else ubjson_of(model),
                fallback_params=fallback,
                has_custom_objective=obj is not None,
                caller=caller,
            )
        self._trainer, self._dtrain, self._evals, self._obj = trainer, dtrain, evals, obj
        self._watched: list[RowValues] = []
        self.evaluation = Evaluation(
            trainer, eval_sets, custom_metric, takes_margins=obj is not None
        )
        self.booster = LiveBooster(trainer, params, evals, self.evaluation.text)
        lifetime.callback(self.booster.detach)

    def watch_rows(self) -> None:
        """Before code of the user's runs. Each round then checks that they are the same."""
        named = {id(data): (data, f"the evaluation set {name!r}") for data, name in self._evals}
        named[id(self._dtrain)] = self._dtrain, "dtrain"
        self._watched = [
            RowValues(data, name)
            for data, name in named.values()
            if isinstance(data, xgboost.DMatrix)
        ]

    def boost(self) -> None:
        for values in self._watched:
            values.require_unchanged()
        trainer = self._trainer
        if self._obj is None:
            trainer.boost()
        else:
            margins = trainer.margins()
            trainer.boost_with(*derivatives_of(self._obj, trainer.rounds, margins, self._dtrain))
        self.booster.note_new_round()


@unshared
def last_score(
    model: xgboost.Booster, params: Params, data: Data, custom_metric: Callable[..., Any] | None
) -> float:
    """Of a finished model, from a training that adds no round to it."""
    with together() as workers, ExitStack() as lifetime:
        options: dict[str, Any] = {"obj": None, "custom_metric": custom_metric, "model": model}
        rounds = Rounds(
            lifetime, workers, params, data, [(data, "data")], caller=Caller(), **options
        )
        return rounds.evaluation.scores()[-1][2]


def check_arguments(rounds: int, patience: int, *functions: Any) -> None:
    for name, count in (("num_boost_round", rounds), ("early_stopping_rounds", patience)):
        if operator.index(count) < 0:
            raise ValueError(f"{name} is {count}, but must be 0 or more")
    for name, function in zip(("obj", "custom_metric"), functions, strict=True):
        if function is not None and not callable(function):
            raise TypeError(f"{name} must be a function; built-in ones are named in params")


def with_max_bin_of(data: Data, params: Params) -> list[tuple[str, Any]]:
    return with_max_bin(data.max_bin if isinstance(data, KeptValues) else None, params)


def with_max_bin(own: int | None, params: Params) -> list[tuple[str, Any]]:
    """That of a matrix, if it has one."""
    pairs, given = pairs_of(params), given_value(params, "max_bin")
    if own is not None and given is not None and float(given) != own:
        raise ValueError(f"max_bin is {given} in the parameters, but {own} in the matrix")
    return pairs if own is None or given is not None else [*pairs, ("max_bin", own)]


def _defaults_for(dtrain: Data) -> dict[str, Any]:
    defaults: dict[str, Any] = {"verbosity": xgboost.get_config()["verbosity"]}
    if isinstance(dtrain, xgboost.DMatrix):
        # XGBoost takes the codes of a matrix made with this one's categories to be the model's.
        defaults["category_order"] = "listed"
    return defaults
