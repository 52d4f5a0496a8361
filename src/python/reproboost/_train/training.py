import operator
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import Any

import xgboost
from xgboost.callback import TrainingCallback

from reproboost._data.dataset import Data, share_of
from reproboost._data.dmatrix import require_unchanged
from reproboost._data.model_file import ModelSource, naming_the_file, ubjson_of
from reproboost._native.params import Params, pairs_of
from reproboost._native.table import Table
from reproboost._native.trainer import Trainer
from reproboost._native.workers import together
from reproboost._train.booster_config import remembered_params, with_remembered_metrics
from reproboost._train.callbacks import Callbacks, reporters
from reproboost._train.evaluation import (
    Evaluation,
    checked_evals,
    eval_sets_of,
    refuse_custom_metric,
)
from reproboost._train.live_booster import LiveBooster
from reproboost._train.objectives import derivatives_of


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
        params, sets, patience = pairs_of(params), checked_evals(evals), early_stopping_rounds or 0
        _check_arguments(num_boost_round, patience, bool(sets), obj, custom_metric)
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

        # Convert the arguments.
        if isinstance(xgb_model, xgboost.Booster):
            params = with_remembered_metrics(params, xgb_model)
        table = share_of(dtrain, workers, named_like=xgb_model)
        eval_sets = eval_sets_of(sets, dtrain, table, workers)

        # Call the engine, once to bin the table and then once for each round.
        trainer = _start(lifetime, params, table, xgb_model, has_custom_objective=obj is not None)
        evaluation = Evaluation(trainer, eval_sets, custom_metric, takes_margins=obj is not None)
        booster = LiveBooster(trainer, params, sets, evaluation.text)
        lifetime.callback(booster.detach)
        is_due = patience > 0 and evaluation.should_stop(patience, maximize)
        reports = reporters(lifetime, num_boost_round, verbose_eval, progress=progress)
        listeners = Callbacks([*(callbacks or []), *reports], booster)
        for epoch in range(num_boost_round):
            if is_due or listeners.before_round(epoch):
                break
            if callbacks and isinstance(dtrain, xgboost.DMatrix):
                require_unchanged(dtrain, table)
            _boost(trainer, obj, dtrain)
            booster.note_new_round()
            scores = evaluation.scores()
            if patience > 0:  # Before the callbacks, so that a checkpoint holds this round's score.
                is_due = evaluation.should_stop(patience, maximize)
                booster.note_early_stopping()
            if listeners.after_round(epoch, scores):
                break

        # Wrap the model.
        returned = listeners.after_training()
        if evals_result is not None:
            evals_result.update(listeners.history)
        return booster.finished(returned)


def _check_arguments(rounds: int, patience: int, has_evals: bool, *functions: Any) -> None:
    for name, count in (("num_boost_round", rounds), ("early_stopping_rounds", patience)):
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
    table: Table,
    model: ModelSource | None,
    *,
    has_custom_objective: bool,
) -> Trainer:
    with naming_the_file(model):
        return Trainer(
            lifetime,
            table,
            params,
            model=None if model is None else ubjson_of(model),
            fallback_params=remembered_params(model) if isinstance(model, xgboost.Booster) else {},
            has_custom_objective=has_custom_objective,
        )


def _boost(trainer: Trainer, obj: Callable[..., Any] | None, dtrain: Data) -> None:
    if obj is None:
        trainer.boost()
    else:
        trainer.boost_with(*derivatives_of(obj, trainer.rounds, trainer.margins(), dtrain))
