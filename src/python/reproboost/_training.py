import operator
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import Any

import xgboost
from xgboost.callback import EvaluationMonitor, TrainingCallback

from reproboost._booster_config import remembered_params, with_remembered_metrics
from reproboost._callbacks import Callbacks
from reproboost._dataset import Dataset
from reproboost._dmatrix import Data, as_dataset, require_unchanged
from reproboost._early_stopping import EarlyStop
from reproboost._evaluation import Evaluation, checked_evals
from reproboost._live_booster import LiveBooster
from reproboost._model_file import (
    MANIFEST_ATTRIBUTE,
    ModelSource,
    names_in,
    naming_the_file,
    ubjson_of,
    with_categories_of,
)
from reproboost._objectives import call_objective
from reproboost._params import Params, pairs_of
from reproboost._progress import ProgressBar
from reproboost._trainer import Trainer
from reproboost._workers import refuse_custom_metric, together


def train(
    params: Params,
    dtrain: Data,
    num_boost_round: int = 10,
    *,
    evals: Sequence[tuple[Data, str]] | None = None,
    obj: Callable[..., Any] | None = None,
    maximize: bool | None = None,
    early_stopping_rounds: int | None = None,
    evals_result: dict[str, Any] | None = None,
    verbose_eval: bool | int | None = True,
    xgb_model: ModelSource | None = None,
    callbacks: Sequence[TrainingCallback] | None = None,
    custom_metric: Callable[..., Any] | None = None,
    progress: bool = False,
) -> xgboost.Booster:
    """Trains a model that depends only on the multiset of rows and on ``params``.

    The arguments are those of ``xgboost.train``; data may also be a ``Dataset``, and ``progress``
    shows a tqdm bar. A parameter that docs/parameters.md does not list as supported is an error.

    Inside an ``xgboost.collective.CommunicatorContext``, it trains on the rows of all workers.
    """
    with together() as workers, ExitStack() as lifetime:
        params, sets = pairs_of(params), checked_evals(evals)
        _check_arguments(num_boost_round, early_stopping_rounds, bool(sets), obj, custom_metric)
        if workers.handle is not None:
            refuse_custom_metric(custom_metric)
        workers.require_same(
            {
                "num_boost_round": num_boost_round,
                "early_stopping_rounds": early_stopping_rounds,
                "maximize": maximize,
                "evals": [name + " (dtrain)" * (data is dtrain) for data, name in sets],
            }
        )
        if isinstance(xgb_model, xgboost.Booster):
            params = with_remembered_metrics(params, xgb_model)
        dataset = as_dataset(dtrain)._named_as_in(lambda: names_in(xgb_model))._joined(workers)
        trainer = _start(lifetime, params, dataset, xgb_model, has_custom_objective=obj is not None)
        evaluation = Evaluation(
            trainer, workers, dtrain, sets, custom_metric, metric_takes_margins=obj is not None
        )
        booster = LiveBooster(trainer, params, sets, evaluation.text)
        lifetime.callback(booster.detach)

        stops = []
        if early_stopping_rounds:
            if not trainer.metric_names and custom_metric is None:
                raise ValueError("early_stopping_rounds needs an eval_metric or a custom_metric")
            settings = evaluation.settings(booster.attr(MANIFEST_ATTRIBUTE))
            stops.append(
                EarlyStop(early_stopping_rounds, maximize, settings, evaluation.last_score)
            )
        reports = _reports(lifetime, num_boost_round, verbose_eval, progress=progress)
        listeners = Callbacks([*stops, *(callbacks or []), *reports], booster)

        for epoch in range(num_boost_round):
            if any(stop.is_due(booster) for stop in stops) or listeners.before_round(epoch):
                break
            if callbacks:
                require_unchanged(dtrain, dataset)
            if obj is None:
                trainer.boost()
            elif dataset.num_row() == 0:
                trainer.boost_with([], [])
            else:
                margins = evaluation.training.predict(as_margins=True)
                trainer.boost_with(*call_objective(obj, trainer.rounds, margins, dtrain))
            booster.note_new_round()
            if listeners.after_round(epoch, evaluation.scores()):
                break

        result = listeners.after_training()
        if evals_result is not None:
            evals_result.update(listeners.history)
        plain = booster.current()
        return plain if result is booster else with_categories_of(plain, result)


def _check_arguments(rounds: int, patience: int | None, has_evals: bool, *functions: Any) -> None:
    for name, count in (("num_boost_round", rounds), ("early_stopping_rounds", patience or 0)):
        if operator.index(count) < 0:
            raise ValueError(f"{name} is {count}, but must be 0 or more")
    if patience and not has_evals:
        raise ValueError("early_stopping_rounds needs at least one evaluation set in evals")
    for name, function in zip(("obj", "custom_metric"), functions, strict=True):
        if function is not None and not callable(function):
            raise TypeError(f"{name} must be a function; built-in ones are named in params")


def _start(
    lifetime: ExitStack,
    params: Params,
    dataset: Dataset,
    model: ModelSource | None,
    *,
    has_custom_objective: bool,
) -> Trainer:
    with naming_the_file(model):
        return Trainer(
            lifetime,
            dataset,
            params,
            model=None if model is None else ubjson_of(model),
            fallback_params=remembered_params(model) if isinstance(model, xgboost.Booster) else {},
            has_custom_objective=has_custom_objective,
        )


def _reports(
    lifetime: ExitStack, rounds: int, period: int | None, *, progress: bool
) -> list[TrainingCallback]:
    if not progress:
        return [EvaluationMonitor(period=int(period))] if period else []
    bar = ProgressBar(rounds)
    lifetime.callback(bar.close)
    return [bar, EvaluationMonitor(period=int(period), logger=bar.write)] if period else [bar]
