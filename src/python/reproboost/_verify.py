import ctypes
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from typing import Any

from reproboost._arrays import views_of
from reproboost._dataset import Dataset
from reproboost._dmatrix import Data, as_dataset
from reproboost._hooks import Caller
from reproboost._library import keep_for_caller, library, reported
from reproboost._manifest import manifest
from reproboost._model_file import ModelSource, checked_ubjson, names_in, naming_the_file, ubjson_of
from reproboost._objectives import call_objective, derivative_columns
from reproboost._params import encode_params
from reproboost._progress import progress_bar
from reproboost._reader_check import checked_booster
from reproboost._structs import AfterRound, Derivatives, Floats, Objective, VerifyOptions
from reproboost._workers import together, unshared


@dataclass(frozen=True)
class Verification:
    """True just if the whole model was reproduced."""

    verdict: str
    """One of "reproduced", "other data", "other model" and "incomplete"."""
    digest: str
    rounds_reproduced: int
    findings: list[str]
    names: list[str]
    """Of the columns that the findings are about."""
    summary: str

    def __bool__(self) -> bool:
        return self.verdict == "reproduced"

    def __str__(self) -> str:
        return {
            "reproduced": f"reproduced: {self.rounds_reproduced} rounds give {self.digest}",
            "other data": f"the data differ, so nothing was trained: {self.summary}",
            "other model": f"the data are right, but they give another model; {self.summary}",
            "incomplete": f"only {self.rounds_reproduced} rounds were reproduced: {self.summary}",
        }[self.verdict]


def verify(
    booster: ModelSource,
    dataset: Data | Sequence[Data],
    *,
    obj: Callable[..., Any] | None = None,
    xgb_model: ModelSource | None = None,
    device: str = "cpu",
    nthread: int | None = None,
    progress: bool = False,
) -> Verification:
    """Trains the model again from its manifest, unless the data differ, and compares digests.

    Args:
        dataset: The training data; for a model that was resumed on other data, a list of them all.
        obj: The custom objective, if the model had one.
        xgb_model: The stock XGBoost model that the training continued, if it did.
    """
    with together() as workers, ExitStack() as lifetime:
        with naming_the_file(booster):
            model = ubjson_of(booster)
            recorded = manifest(model)
        start = None if xgb_model is None else checked_ubjson(xgb_model)
        given: list[Any] = list(dataset) if isinstance(dataset, list | tuple) else [dataset]
        columns = len(recorded.get("fingerprints", {}).get("columns", ()))
        datasets = [
            as_dataset(data, columns)._named_as_in(lambda: names_in(model))._joined(workers)
            for data in given
        ]
        handles = (ctypes.c_void_p * len(datasets))(*(data._handle for data in datasets))

        params = encode_params({"device": device, "nthread": nthread})
        options = VerifyOptions(params, len(params), start, len(start or b""))
        if obj is not None:
            options.objective = _as_callback(obj, given, datasets)
        if progress:
            bar = lifetime.enter_context(progress_bar(recorded["rounds"]))
            options.after_round = AfterRound(lambda _: bar.update())
        with Caller() as hooks:
            report = reported(
                library.RbModelVerify, model, len(model), handles, len(handles), options, hooks
            )
        if report["verdict"] in ("reproduced", "incomplete"):
            check = partial(library.RbModelCheckReader, model, len(model))
            unshared(checked_booster)(bytearray(model), check)
        return Verification(**report)


def _as_callback(obj: Callable[..., Any], given: Sequence[Any], datasets: list[Dataset]) -> Any:
    lent: list[Any] = []

    def call(_: object, index: int, epoch: int, margins: Floats, out: Any) -> int:
        try:
            if rows := datasets[index].num_row():
                gradient, hessian = call_objective(obj, epoch, margins.by_row(rows), given[index])
                g, h = derivative_columns(gradient, hessian, rows)
                lent[:] = g, h, Derivatives(views_of(g), len(g), views_of(h), len(h))
                out[0] = lent[-1]
        except BaseException as error:
            keep_for_caller(error)
            return -1
        return 0

    return Objective(call)
