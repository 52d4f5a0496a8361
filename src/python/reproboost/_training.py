import ctypes
import operator
from typing import Any

import xgboost

from reproboost._dataset import Dataset, as_dataset
from reproboost._hooks import hooks
from reproboost._library import library, owned_handle
from reproboost._params import Params, encode_params


def train(
    params: Params,
    dtrain: Dataset | xgboost.DMatrix,
    num_boost_round: int = 10,
    *,
    evals: Any = None,
    obj: Any = None,
    maximize: bool | None = None,
    early_stopping_rounds: int | None = None,
    evals_result: Any = None,
    verbose_eval: bool | int | None = True,
    xgb_model: Any = None,
    callbacks: Any = None,
    custom_metric: Any = None,
) -> xgboost.Booster:
    """Trains a model that depends only on the multiset of rows and on ``params``.

    The signature is that of ``xgboost.train``. Evaluation, custom objectives, callbacks and
    resuming are not supported, and asking for one is an error, as is a parameter that
    docs/parameters.md does not list. ``verbose_eval`` has nothing to print without ``evals``.
    """
    lacking = {
        "evals": evals or None,
        "obj": obj,
        "maximize": maximize,
        "early_stopping_rounds": early_stopping_rounds,
        "evals_result": evals_result,
        "xgb_model": xgb_model,
        "callbacks": callbacks or None,
        "custom_metric": custom_metric,
    }
    for name, value in lacking.items():
        if value is not None:
            raise ValueError(f"reproboost.train does not support the argument '{name}'")
    if operator.index(num_boost_round) < 0:
        raise ValueError(f"num_boost_round is {num_boost_round}, but must be 0 or more")
    dataset = as_dataset(dtrain)
    encoded = encode_params(params)

    with hooks() as polled, owned_handle("Trainer") as trainer:
        library.RbTrainerCreate(dataset._handle, encoded, len(encoded), polled, trainer)
        for _ in range(num_boost_round):
            library.RbTrainerBoostRound(trainer)
        model, size = ctypes.POINTER(ctypes.c_char)(), ctypes.c_size_t()
        library.RbTrainerSaveModel(trainer, model, size)
        saved = bytearray(model[: size.value])

    booster = xgboost.Booster(model_file=saved)
    # As with a booster from xgboost.train, predictions keep to the threads asked for.
    for param in encoded:
        if param.name in (b"nthread", b"n_jobs"):
            booster.set_param("nthread", str(int(float(param.value))))
    return booster
