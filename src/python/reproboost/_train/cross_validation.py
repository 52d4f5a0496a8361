"""``cv``: a training for each fold, in step."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from importlib.util import find_spec
from typing import Any

import numpy as np
from numpy.typing import NDArray
from xgboost.callback import EarlyStopping, EvaluationMonitor, TrainingCallback
from xgboost.core import require_keyword_args

from reproboost._data.dataset import Data, Dataset, share_of, some_rows, table_of
from reproboost._native.folds import make_folds
from reproboost._native.hooks import Caller
from reproboost._native.params import Params, given_value, pairs_of
from reproboost._native.table import Table
from reproboost._native.workers import together
from reproboost._train.callbacks import Callbacks
from reproboost._train.fold_models import Fold, FoldModels
from reproboost._train.rounds import Rounds, check_arguments, with_max_bin_of

Split = tuple[NDArray[np.intp], NDArray[np.intp]]  # The rows to train on, and those to test on.


@require_keyword_args(False)
def cv(
    params: Params,
    dtrain: Data,
    num_boost_round: int = 10,
    *,
    nfold: int = 3,
    stratified: bool = False,
    folds: Any = None,
    metrics: Sequence[str] = (),
    obj: Callable[..., Any] | None = None,
    maximize: bool | None = None,
    early_stopping_rounds: int | None = None,
    fpreproc: Callable[..., Any] | None = None,
    as_pandas: bool = True,
    verbose_eval: bool | int | None = None,
    show_stdv: bool = True,
    seed: int = 0,
    callbacks: Sequence[TrainingCallback] | None = None,
    shuffle: bool = True,
    custom_metric: Callable[..., Any] | None = None,
) -> Any:
    """As ``xgboost.cv``, with folds that follow the rows' content and not their order.

    The table is then the same, bit for bit, for any order of the rows, unless ``folds`` or
    ``shuffle=False`` asks for folds by position. ``dtrain`` may also be a ``Dataset``.
    """
    with together() as workers, ExitStack() as lifetime:
        if workers.handle is not None:
            raise ValueError("cv does not run across workers")
        check_arguments(num_boost_round, early_stopping_rounds or 0, obj, custom_metric)
        settings, metric_names = _without_metrics(with_max_bin_of(dtrain, pairs_of(params)))
        metric_names = ([metrics] if isinstance(metrics, str) else list(metrics)) or metric_names
        table = share_of(dtrain, workers)
        if folds is None:
            free = {name: given_value(settings, name) for name in ("feature_order", "nthread")}
            tests = make_folds(
                table, free, nfold, stratified=stratified, shuffle=shuffle, seed=seed or 0
            )
            splits = [(np.concatenate(tests[:k] + tests[k + 1 :]), tests[k]) for k in range(nfold)]
        else:
            splits = _given_splits(folds, table)
        del table

        caller, models = Caller(), FoldModels([])
        for index, rows in enumerate(splits):
            (fit, test), own = (some_rows(dtrain, part) for part in rows), dict(settings)
            if isinstance(fit, Dataset) and isinstance(dtrain, Dataset):
                table_of(fit).mark_as_fold(table_of(dtrain), index)
            if fpreproc is not None:
                fit, test, own = fpreproc(fit, test, own)
            evals = [(fit, "train"), (test, "test")]
            rounds = Rounds(
                lifetime,
                workers,
                [*pairs_of(own), ("eval_metric", metric_names)],
                fit,
                evals,
                obj=obj,
                custom_metric=custom_metric,
                caller=caller,
            )
            models.cvfolds.append(Fold(fit, test, evals, rounds.booster, rounds))

        listed = list(callbacks or [])
        if verbose_eval:
            listed.append(EvaluationMonitor(period=int(verbose_eval), show_stdv=show_stdv))
        if early_stopping_rounds:
            watched = "" if custom_metric or not metric_names else metric_names[-1]
            if maximize is None and watched.startswith(("ams@", "interval-regression-accuracy")):
                maximize = True  # As in train. XGBoost's callback would stop at their worst.
            listed.append(EarlyStopping(rounds=early_stopping_rounds, maximize=maximize))
        results = _run(models, listed, num_boost_round, are_watched=bool(callbacks))
    if as_pandas and find_spec("pandas") is not None:
        import pandas as pd

        return pd.DataFrame.from_dict(results)
    return results


def _run(
    models: FoldModels, callbacks: list[TrainingCallback], count: int, *, are_watched: bool
) -> dict[str, list[float]]:
    for fold in models.cvfolds if are_watched else ():
        fold.rounds.watch_rows()
    listeners, results = Callbacks(callbacks, models), dict[str, list[float]]()
    for epoch in range(count):
        if listeners.before_round(epoch):
            break
        for fold in models.cvfolds:
            fold.rounds.boost()
        scores = models.scores()
        for name, metric, (mean, deviation) in scores:
            results.setdefault(f"{name}-{metric}-mean", []).append(mean)
            results.setdefault(f"{name}-{metric}-std", []).append(deviation)
        if listeners.after_round(epoch, scores):
            if (best := models.attr("best_iteration")) is not None:
                results = {key: values[: int(best) + 1] for key, values in results.items()}
            break
    if are_watched:  # A callback may keep them.
        models.finish()
    listeners.after_training(models)
    return results


def _without_metrics(params: list[tuple[str, Any]]) -> tuple[list[tuple[str, Any]], list[str]]:
    listed = (value for name, value in params if name == "eval_metric")
    metrics = [m for own in listed for m in (own if isinstance(own, list | tuple) else [own])]
    return [pair for pair in params if pair[0] != "eval_metric"], metrics


def _given_splits(folds: Any, table: Table) -> list[Split]:
    """From pairs of row numbers, or one of scikit-learn's splitters."""
    if hasattr(folds, "split"):
        label = table.label()
        folds = folds.split(X=label, y=label)
    splits = [(_row_numbers(fold[0], table), _row_numbers(fold[1], table)) for fold in folds]
    if not splits:
        raise ValueError("folds is empty")
    return splits


def _row_numbers(given: Any, table: Table) -> NDArray[np.intp]:
    rows = np.asarray(given)
    if rows.ndim != 1 or rows.size == 0 or rows.dtype.kind not in "iu":
        raise ValueError("each of folds must be two lists of row numbers, and neither may be empty")
    if (outside := rows[(rows < 0) | (rows >= table.row_count)]).size:
        raise ValueError(f"folds names row {outside[0]}, but there are {table.row_count} rows")
    return rows.astype(np.intp)
