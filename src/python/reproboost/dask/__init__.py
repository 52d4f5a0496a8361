"""Training on a Dask cluster. The model is the one that a single process would give."""

from collections.abc import Callable, Sequence
from itertools import zip_longest
from typing import Any

import xgboost
from xgboost.callback import TrainingCallback
from xgboost.collective import Config

from reproboost._extras import require_extra

try:
    import distributed
except ImportError:
    require_extra("dask", "reproboost.dask", "dask", "distributed")
    raise

from reproboost._data.model_file import ModelSource, ubjson_of
from reproboost._names.lookup import resolve
from reproboost._native.params import Params, pairs_of
from reproboost._train.evaluation import refuse_custom_metric
from reproboost.dask._job import Job, run
from reproboost.dask._shards import parts_of

__all__ = ["train"]

_FIELDS = (
    "data",
    "label",
    "weight",
    "base_margin",
    "qid",
    "label_lower_bound",
    "label_upper_bound",
)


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
) -> Any:
    """As ``xgboost.dask.train``, but from Dask arrays or frames.

    Returns ``{"booster": ..., "history": ...}``, or an awaitable of it for an asynchronous client.
    Each of ``evals`` is ``((X, y), name)``, with a weight and a base margin after ``y`` if it has
    them; the inner parentheses may be left out. With queries or bounds it is ``(dict, name)``,
    with keys named as the arguments here. Rows are regrouped so that each query is on one worker.
    For the rest, see ``Dataset`` and ``train``.
    """
    refuse_custom_metric(custom_metric)
    params = pairs_of(params)
    if ":" in (device := str(dict(params).get("device", ""))):
        raise ValueError(f"device is {device!r}, but each worker takes its own GPU; use 'cuda'")
    given = X, y, weight, base_margin, qid, label_lower_bound, label_upper_bound
    tables = [dict(zip(_FIELDS, given, strict=True))]
    sets = [(_place_in(tables, table), name) for table, name in map(_eval_set, evals or [])]
    tables[0] = {**tables[0], "row_id": row_id}
    if xgb_model is not None and not isinstance(xgb_model, xgboost.Booster):
        xgb_model = ubjson_of(xgb_model)  # The workers may not see our files.
    job = Job(
        params,
        sets,
        {
            "missing": missing,
            "feature_names": feature_names,
            "feature_types": feature_types,
            "feature_weights": feature_weights,
        },
        {
            "num_boost_round": num_boost_round,
            "obj": obj,
            "maximize": maximize,
            "early_stopping_rounds": early_stopping_rounds,
            "xgb_model": xgb_model,
            "verbose_eval": verbose_eval,
            "callbacks": callbacks,
        },
        coll_cfg or Config(),
    )
    client = client or distributed.get_client()
    return client.sync(
        run, client, job, [(parts_of(table), table["qid"] is not None) for table in tables]
    )


def __getattr__(name: str) -> Any:
    """The other names of ``xgboost.dask``. Its estimators refuse to train."""
    return resolve(__name__, name)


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


def _place_in(tables: list[dict[str, Any]], table: dict[str, Any]) -> int:
    if all(table[name] is tables[0][name] for name in table):
        return 0
    tables.append(table)
    return len(tables) - 1
