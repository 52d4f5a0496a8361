import functools
import operator
from typing import Any

import numpy as np
import xgboost
from numpy.typing import NDArray

from reproboost._data.dataset import Data, Dataset, own_table
from reproboost._data.model_file import ModelSource, contents_of, naming_the_file, ubjson_of
from reproboost._native.libxgboost import booster_of
from reproboost._native.predictor import Predictor
from reproboost._native.workers import unshared
from reproboost._train.fit_inputs import warn_of_bare_codes, without_qid


def predict(
    model: ModelSource,
    data: Any,
    *,
    output_margin: bool = False,
    iteration_range: tuple[int, int] | None = None,
    base_margin: Any = None,
    device: str | None = None,
    nthread: int | None = None,
) -> NDArray[np.float32]:
    """What ``Booster.inplace_predict`` gives, with the same bits on every machine and device.

    Args:
        model: A tree model, ours or stock XGBoost's: a Booster, an estimator, or a file's path or
            bytes. A classifier gives probabilities.
        data: A Dataset, a DMatrix, or anything that a Dataset takes. Columns are matched by name if
            both have names. A category that the model does not list is treated as unseen in
            training, with a warning.
        iteration_range: The first round, and that after the last. As in XGBoost, the default is
            all of them, but for an estimator those up to its ``best_iteration``.
        device: By default, the one that holds the data. The result is on the host.
    """
    with naming_the_file(model):
        given = contents_of(model)
        contents, predictor = _read(ubjson_of(model) if given is None else given)
    if isinstance(model, xgboost.XGBModel):
        iteration_range = model._get_iteration_range(iteration_range)  # type: ignore[assignment]
        warn_of_bare_codes(model, data)
    first, end = map(operator.index, (0, 0) if iteration_range is None else iteration_range)
    if not 0 <= min(first, end) <= max(first, end) < 2**63:
        raise ValueError(f"iteration_range is {(first, end)}, but rounds are counted from 0")

    if not isinstance(data, Data):
        data = _dataset_for(model, data, base_margin)
    elif base_margin is not None:
        raise ValueError("give base_margin to the Dataset or the DMatrix itself")
    columns = _columns_in(contents) if isinstance(data, xgboost.DMatrix) else 0
    table = own_table(data, named_like=contents, fewest_columns=columns)
    params = {"device": device or table.device(), "nthread": nthread}
    return predictor.predict(table, params, (first, end), as_margins=bool(output_margin))


@functools.lru_cache(maxsize=2)
def _read(contents: bytes) -> tuple[bytes, Predictor]:
    """That takes longer than predicting a few thousand rows."""
    ubjson = ubjson_of(contents)
    return ubjson, Predictor(ubjson)


def _dataset_for(model: ModelSource, data: Any, base_margin: Any) -> Dataset:
    if isinstance(model, xgboost.XGBRanker):
        data, _ = without_qid(data, None)
    missing = model.missing if isinstance(model, xgboost.XGBModel) else None
    return Dataset(data, base_margin=base_margin, missing=missing)


@unshared
def _columns_in(model: bytes) -> int:
    return booster_of(bytearray(model)).num_features()
