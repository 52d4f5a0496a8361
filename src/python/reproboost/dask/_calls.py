"""``train``, ``verify`` and ``predict``."""

import functools
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import zip_longest
from os import PathLike
from typing import Any

import dask
import distributed
import xgboost.dask
from xgboost.callback import TrainingCallback
from xgboost.collective import Config
from xgboost.core import require_keyword_args
from xgboost.dask import DaskDMatrix

from reproboost._audit.papers import Location, Papers
from reproboost._audit.verify import Inputs
from reproboost._cluster.jobs import Audit, Training
from reproboost._cluster.worker import order_for
from reproboost._data.model_file import ModelSource
from reproboost._native.hooks import warn
from reproboost._native.params import Params, given_value, pairs_of
from reproboost._train.fit_inputs import as_objective, feature_weights_for
from reproboost._train.rounds import with_max_bin
from reproboost.dask._job import run, synced
from reproboost.dask._placement import holders_of, persisted
from reproboost.dask._shares import (
    PER_ROW,
    Reading,
    Table,
    table_of_collections,
    table_of_matrix,
    with_eval_sets,
)

_FIELDS = ("data", *PER_ROW)


def _or_on_a_matrix(on_collections: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(on_collections)
    def either(*arguments: Any, **keywords: Any) -> Any:
        has_matrix = "dtrain" in keywords or any(isinstance(a, DaskDMatrix) for a in arguments[2:3])
        return (_train_on_matrix if has_matrix else on_collections)(*arguments, **keywords)

    return either


@_or_on_a_matrix
def train(
    client: distributed.Client | None,
    params: Params,
    X: Any,  # noqa: N803
    y: Any,
    num_boost_round: int = 10,
    *,
    weight: Any = None,
    base_margin: Any = None,
    row_id: Any = None,
    qid: Any = None,
    label_lower_bound: Any = None,
    label_upper_bound: Any = None,
    feature_weights: Any = None,
    missing: float | None = None,
    feature_names: Sequence[str] | None = None,
    feature_types: Sequence[str] | None = None,
    evals: Sequence[tuple[Any, ...]] | None = None,
    obj: Callable[..., Any] | None = None,
    maximize: bool | None = None,
    early_stopping_rounds: int | None = None,
    xgb_model: ModelSource | None = None,
    verbose_eval: bool | int | None = True,
    callbacks: Sequence[TrainingCallback] | None = None,
    custom_metric: Callable[..., Any] | None = None,
    coll_cfg: Config | None = None,
    checkpoint_dir: str | PathLike[str] | None = None,
) -> Any:
    """As ``xgboost.dask.train``, from a ``DaskDMatrix`` or from Dask arrays or frames.

    With a matrix, the call is XGBoost's: ``train(client, params, dtrain, num_boost_round, ...)``.
    Without one, each of ``evals`` is ``((X, y), name)``, with a weight and a base margin after
    ``y`` if it has them; the inner parentheses may be left out. With queries or bounds it is
    ``(dict, name)``, with keys named as the arguments here. Rows are regrouped so that each query
    is on one worker.

    With ``checkpoint_dir``, a training that loses a worker resumes on those that remain. For the
    rest, see ``Dataset`` and ``train``.

    Returns ``{"booster": ..., "history": ...}``, or an awaitable of it for an asynchronous client.
    """
    given = X, y, weight, base_margin, qid, label_lower_bound, label_upper_bound
    tables, sets = with_eval_sets(
        dict(zip(_FIELDS, given, strict=True), row_id=row_id),
        [_eval_set(own) for own in evals or []],
        reading_of(missing, feature_names, feature_types, feature_weights),
    )
    job = Training(
        params,
        sets,
        num_boost_round=num_boost_round,
        obj=obj,
        maximize=maximize,
        early_stopping_rounds=early_stopping_rounds,
        xgb_model=xgb_model,
        verbose_eval=verbose_eval,
        callbacks=callbacks,
        custom_metric=custom_metric,
        checkpoint_dir=checkpoint_dir,
    )
    return _run(client, job, tables, coll_cfg, resumes=checkpoint_dir is not None)


@require_keyword_args(False)
def _train_on_matrix(
    client: distributed.Client | None,
    params: Params,
    dtrain: DaskDMatrix,
    num_boost_round: int = 10,
    *,
    evals: Sequence[tuple[DaskDMatrix, str]] | None = None,
    obj: Callable[..., Any] | None = None,
    early_stopping_rounds: int | None = None,
    xgb_model: ModelSource | None = None,
    verbose_eval: bool | int | None = True,
    callbacks: Sequence[TrainingCallback] | None = None,
    custom_metric: Callable[..., Any] | None = None,
    coll_cfg: Config | None = None,
    maximize: bool | None = None,
    checkpoint_dir: str | PathLike[str] | None = None,
) -> Any:
    pairs = list(evals or [])
    if not all(isinstance(pair, tuple | list) and len(pair) == 2 for pair in pairs):
        raise TypeError("evals must be a list of (DaskDMatrix, name) pairs")
    matrices = list({id(own): own for own in (dtrain, *(own for own, _ in pairs))}.values())
    tables = list(map(table_of_matrix, matrices))
    job = Training(
        with_listed_categories(with_max_bin(getattr(dtrain, "max_bin", None), params)),
        [(matrices.index(matrix), name) for matrix, name in pairs],
        num_boost_round=num_boost_round,
        obj=obj,
        maximize=maximize,
        early_stopping_rounds=early_stopping_rounds,
        xgb_model=xgb_model,
        verbose_eval=verbose_eval,
        callbacks=callbacks,
        custom_metric=custom_metric,
        checkpoint_dir=checkpoint_dir,
    )
    return _run(client, job, tables, coll_cfg, resumes=checkpoint_dir is not None)


def verify(
    client: distributed.Client | None,
    booster: ModelSource | dict[str, Any],
    X: Any,  # noqa: N803
    y: Any = None,
    *,
    weight: Any = None,
    base_margin: Any = None,
    row_id: Any = None,
    qid: Any = None,
    label_lower_bound: Any = None,
    label_upper_bound: Any = None,
    feature_weights: Any = None,
    missing: float | None = None,
    feature_names: Sequence[str] | None = None,
    feature_types: Sequence[str] | None = None,
    eval_set: Any = None,
    eval_metric: str | None = None,
    obj: Callable[..., Any] | None = None,
    xgb_model: ModelSource | None = None,
    certificate: Location | None = None,
    key: Location | bytes | None = None,
    report: Location | None = None,
    device: str = "cpu",
    nthread: int | None = None,
    coll_cfg: Config | None = None,
) -> Any:
    """``reproboost.verify`` on a cluster. The files are the client's, and the key never leaves it.

    The rows are given as to ``train``: Dask collections, or in place of ``X`` a ``DaskDMatrix``, or
    a list of those for a model that was resumed on other data. ``eval_set`` is one of ``evals``,
    with or without its name. An estimator knows how it read the rows, and its objective.
    """
    model = booster["booster"] if isinstance(booster, dict) else booster
    per_row = dict(
        zip(
            PER_ROW,
            (y, weight, base_margin, qid, label_lower_bound, label_upper_bound),
            strict=True,
        ),
        row_id=row_id,
    )
    has_matrices = isinstance(X, DaskDMatrix | list | tuple)
    of_columns = missing, feature_names, feature_types, feature_weights
    if has_matrices and any(given is not None for given in (*per_row.values(), *of_columns)):
        raise TypeError("with a DaskDMatrix, give the labels and the rest to the matrix itself")
    reading = reading_of(*of_columns)
    if isinstance(model, xgboost.XGBModel):
        reading = reading_of(
            model.missing if missing is None else missing,
            feature_names,
            feature_types or model.feature_types,
            feature_weights_for(model, feature_weights),
        )
        if obj is None and callable(model.objective):
            obj = as_objective(model.objective)
    if has_matrices:
        tables = list(map(table_of_matrix, [X] if isinstance(X, DaskDMatrix) else X))
    else:
        tables = [table_of_collections({"data": X, **per_row}, reading)]
    if eval_set is not None:
        tables.append(_watched_table(eval_set, reading))
    placement = {"device": device, "nthread": nthread}
    audit = Audit(
        model,
        Inputs([], eval_metric=eval_metric, obj=obj, start=xgb_model, placement=placement),
        eval_set is not None,
        Papers(certificate, key, report, [model, xgb_model]),
    )
    return _run(client, audit.job, tables, coll_cfg, conclude=audit.conclude)


@functools.wraps(xgboost.dask.predict, assigned=("__name__", "__qualname__", "__doc__"))
def predict(client: Any, model: Any, data: Any, *arguments: Any, **keywords: Any) -> Any:
    client = client or distributed.get_client()
    stocks = functools.partial(xgboost.dask.predict, client, model, data, *arguments, **keywords)
    if not isinstance(data, DaskDMatrix):
        return stocks()

    async def where_the_rows_are_now() -> Any:
        """XGBoost would wait for ever for a worker that has been lost since the matrix was made."""
        parts = table_of_matrix(data).parts
        holders, by_worker = await holders_of(client, parts), defaultdict(list)
        for part in parts:
            by_worker[holders[part.key]].append(part)
        data.worker_map = by_worker
        return await stocks()

    return client.sync(where_the_rows_are_now)


def reading_of(
    missing: float | None, names: Any, types: Any, weights: Any, *, enable_categorical: bool = True
) -> Reading:
    arguments = {"missing": missing, "feature_names": names, "feature_types": types}
    return Reading({**arguments, "feature_weights": weights}, enable_categorical)


def with_listed_categories(params: Params) -> list[tuple[str, Any]]:
    """As for a DMatrix: XGBoost takes the codes of the training frame to be the model's."""
    is_given = given_value(params, "category_order") is not None
    return [*pairs_of(params), *([] if is_given else [("category_order", "listed")])]


def _run(
    client: distributed.Client | None,
    job: Any,
    tables: list[Table],
    config: Config | None,
    *,
    resumes: bool = False,
    conclude: Callable[[Any], Any] = lambda result: result,
) -> Any:
    client, order = client or distributed.get_client(), order_for(job, config)
    if dask.config.get("xgboost.scheduler_address", None) is not None:
        warn("Dask's setting xgboost.scheduler_address is not used; give coll_cfg the address")

    async def from_start_to_end() -> Any:
        return conclude(await run(client, order, await persisted(client, tables), resumes))

    return synced(client.sync, from_start_to_end)


def _eval_set(given: Any) -> tuple[dict[str, Any], Any]:
    *table, name = given if isinstance(given, tuple | list) and given else [None]
    if len(table) == 1 and isinstance(table[0], dict):
        named = dict(table[0])
        table = [named.pop(key, None) for key in ("X", "y", *_FIELDS[2:])]
        if named or table[0] is None:
            raise TypeError(f"a dict in evals needs X, and may have y, {', '.join(_FIELDS[2:])}")
        return dict(zip(_FIELDS, table, strict=True)), name
    if len(table) == 1 and isinstance(table[0], tuple | list):
        table = list(table[0])
    if not 2 <= len(table) <= 4:
        raise TypeError("each of evals must be ((X, y), name) or ((X, y, weight), name)")
    return dict(zip_longest(_FIELDS, table)), name


def _watched_table(given: Any, reading: Reading) -> Table:
    """As in ``reproboost.verify``, of a list of sets the last counts."""
    last = given[-1] if isinstance(given, list) and given else given
    is_named = isinstance(last, tuple | list) and last and isinstance(last[-1], str)
    named = last if is_named else (last, "")
    if isinstance(named[0], DaskDMatrix):
        return table_of_matrix(named[0])
    return table_of_collections(_eval_set(named)[0], reading)
