from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import Any

import xgboost
from xgboost.callback import TrainingCallback
from xgboost.core import require_keyword_args

from reproboost._data.dataset import Data
from reproboost._data.model_file import ModelSource, checked_ubjson, without_estimator
from reproboost._native.hooks import Caller, warn
from reproboost._native.libxgboost import booster_of
from reproboost._native.params import Params, given_value, pairs_of
from reproboost._native.workers import together, unshared
from reproboost._train.autolog import logged_like
from reproboost._train.callbacks import Callbacks, reporters
from reproboost._train.evaluation import checked_evals, refuse_custom_metric
from reproboost._train.live_booster import with_categories_of
from reproboost._train.rounds import Rounds, check_arguments


@logged_like(lambda: xgboost.train)
@require_keyword_args(False)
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
    shows a tqdm bar. docs/parameters.md lists the parameters.

    Inside a ``CommunicatorContext``, it trains on the rows of all workers.
    """
    with together() as workers, ExitStack() as lifetime:
        params, sets, patience = pairs_of(params), checked_evals(evals), early_stopping_rounds or 0
        check_arguments(num_boost_round, patience, obj, custom_metric)
        if patience and not sets:
            raise ValueError("early_stopping_rounds needs at least one evaluation set in evals")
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

        rounds = Rounds(
            lifetime,
            workers,
            params,
            dtrain,
            sets,
            obj=obj,
            custom_metric=custom_metric,
            caller=Caller(),
            model=without_estimator(xgb_model),
        )
        booster, evaluation = rounds.booster, rounds.evaluation
        is_due = patience > 0 and evaluation.should_stop(patience, maximize)
        reports = reporters(lifetime, num_boost_round, verbose_eval, progress=progress)
        if callbacks:
            rounds.watch_rows()
        listeners = Callbacks([*(callbacks or []), *reports], booster)
        for epoch in range(num_boost_round):
            if is_due or listeners.before_round(epoch):
                break
            rounds.boost()
            scores = evaluation.scores()
            if patience > 0:  # Before the callbacks, so that a checkpoint holds this round's score.
                is_due = evaluation.should_stop(patience, maximize)
                booster.note_early_stopping()
            if listeners.after_round(epoch, scores):
                break

        if xgb_model is not None and given_value(params, "process_type") == "update":
            _warn_of_dropped_rounds(booster.num_boosted_rounds(), _rounds_in(xgb_model))
        whole = booster.finish()
        returned = listeners.after_training(whole)
        if evals_result is not None:
            evals_result.update(listeners.history)
        return whole if returned is whole else with_categories_of(whole, returned)


@unshared
def _rounds_in(model: ModelSource) -> int:
    return booster_of(bytearray(checked_ubjson(model))).num_boosted_rounds()


def _warn_of_dropped_rounds(updated: int, before: int) -> None:
    if updated < before:
        warn(
            f"the `updater` went through {updated} of the model's {before} rounds, "
            "and as in XGBoost the result has only those"
        )
