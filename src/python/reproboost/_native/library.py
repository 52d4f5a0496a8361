"""The functions of the C API, whose failures become exceptions."""

import ctypes
import json
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from ctypes import POINTER, c_char_p, c_double, c_int32, c_size_t, c_void_p
from pathlib import Path
from typing import Any

from xgboost.core import XGBoostError

from reproboost._native.structs import (
    Array,
    AuditOptions,
    Collective,
    CutsView,
    DatasetExtras,
    DatasetInfo,
    DatasetView,
    Floats,
    FoldRule,
    Hooks,
    LinkOptions,
    NextBatch,
    Param,
    PredictOptions,
    Reader,
    TrainerOptions,
    TrainerState,
    VerifyOptions,
)

PACKAGE = Path(__file__).parents[1]


class NoDeviceError(XGBoostError):
    """There is no usable GPU, as opposed to one that failed."""


class ModelError(XGBoostError):
    """A model or its manifest is damaged."""


class WorkerError(XGBoostError):
    """Another worker has failed, or cannot be reached."""


# By RbStatus. Otherwise XGBoostError, a ValueError, which scripts written for XGBoost expect.
_EXCEPTIONS: dict[int, type[BaseException]] = {
    3: NoDeviceError,
    5: OverflowError,
    6: KeyboardInterrupt,
    7: MemoryError,
    9: OSError,
    10: WorkerError,
    11: ModelError,
}


_kept = threading.local()


def keep_for_caller(error: BaseException) -> None:
    """From a callback, where ctypes would swallow it. The library's failing call raises it."""
    _kept.error = error


def _load() -> ctypes.CDLL:
    loaded = ctypes.CDLL(str(PACKAGE / "libreproboost.so"))

    def check(status: int, *_: object) -> None:
        if status != 0:
            if (kept := vars(_kept).pop("error", None)) is not None:
                raise kept
            message = loaded.RbLastError().decode(errors="replace")
            raise _EXCEPTIONS.get(status, XGBoostError)(message)

    array, handle, hooks = POINTER(Array), c_void_p, POINTER(Hooks)
    new_dataset = (POINTER(DatasetInfo), hooks, POINTER(handle))
    params = (handle, POINTER(Param), c_size_t)
    model, text = (c_char_p, c_size_t), POINTER(c_char_p)
    lent_model = POINTER(POINTER(ctypes.c_char)), POINTER(c_size_t)
    audit_options = POINTER(VerifyOptions), POINTER(AuditOptions)
    signatures: dict[str, tuple[type, ...]] = {
        "RbBuildInfo": (text,),
        "RbDatasetCreateDense": (array, c_size_t, c_size_t, *new_dataset),
        "RbDatasetCreateCsr": (array, array, array, c_size_t, *new_dataset),
        "RbDatasetCreateFromDeviceArrays": (array, c_size_t, c_size_t, *new_dataset),
        "RbArrayCopyToHost": (array, c_void_p),
        "RbDatasetGetDevice": (handle, POINTER(c_int32)),
        "RbDatasetCreateFromBatches": (NextBatch, c_void_p, c_double, c_char_p, *new_dataset[1:]),
        "RbDatasetExtend": (handle, POINTER(DatasetExtras), POINTER(handle)),
        "RbDatasetGet": (handle, POINTER(DatasetView)),
        "RbWorkersCreate": (POINTER(Collective), POINTER(handle)),
        "RbWorkersConnect": (handle, POINTER(LinkOptions), hooks),
        "RbWorkersRenew": (handle, POINTER(handle)),
        "RbWorkersJoin": (handle, handle, POINTER(handle)),
        "RbWorkersRequireSame": params,
        "RbWorkersFinish": (handle, c_char_p),
        "RbDatasetGetField": (handle, c_int32, POINTER(Floats)),
        "RbDatasetMarkAsFold": (c_void_p, c_void_p, c_size_t),
        "RbDatasetMakeFolds": (*params, POINTER(FoldRule), hooks, c_void_p, c_void_p),
        "RbTrainerCreate": (*params, POINTER(TrainerOptions), hooks, POINTER(handle)),
        "RbTrainerBoostRound": (handle,),
        "RbTrainerBoostWithGradients": (handle, array, c_size_t, array, c_size_t),
        "RbTrainerSetParams": params,
        "RbTrainerGetState": (handle, POINTER(TrainerState)),
        "RbTrainerGetAttribute": (handle, c_char_p, text),
        "RbTrainerSaveModel": (handle, *lent_model),
        "RbTrainerSaveRounds": (handle, c_size_t, c_size_t, *lent_model),
        "RbTrainerCheckReader": (handle, POINTER(Reader)),
        "RbModelCheckReader": (*model, POINTER(Reader)),
        "RbEvaluatorCreate": (handle, handle, POINTER(handle)),
        "RbEvaluatorScore": (handle, POINTER(c_double), c_size_t),
        "RbEvaluatorPredict": (handle, c_int32, POINTER(Floats)),
        "RbEvaluatorMarginsToFit": (handle, POINTER(Floats)),
        "RbEvaluatorStopEarly": (handle, c_size_t, c_int32, c_char_p, c_double, POINTER(c_int32)),
        "RbCutsCreate": (*params, hooks, POINTER(handle)),
        "RbCutsGet": (handle, POINTER(CutsView)),
        "RbLoadUpdater": (),
        "RbExactSum": (array, c_char_p, hooks, POINTER(c_double)),
        "RbModelDigest": (*model, c_char_p),
        "RbModelCheckJson": model,
        "RbModelManifest": (*model, text),
        "RbModelDiff": (*model, *model, text),
        "RbModelAudit": (*model, POINTER(handle), c_size_t, *audit_options, hooks, text),
        "RbModelHashRows": (*model, handle, hooks, text),
        "RbPredictorCreate": (*model, POINTER(handle)),
        "RbPredictorGetWidth": (handle, c_int32, POINTER(c_size_t)),
        "RbPredictorPredict": (handle, handle, POINTER(PredictOptions), hooks, c_void_p, c_size_t),
        "RbLog": (array, c_void_p),
    }
    for name, arguments in signatures.items():
        function = getattr(loaded, name)
        function.argtypes, function.errcheck = arguments, check
    for kind in ("Dataset", "Trainer", "Evaluator", "Cuts", "Workers", "Predictor"):
        function = getattr(loaded, f"Rb{kind}Free")
        function.argtypes, function.restype = (handle,), None
    loaded.RbLastError.restype = c_char_p
    return loaded


def reported(function: Callable[..., object], *arguments: object) -> dict[str, Any]:
    """Calls a function whose last argument receives a JSON object."""
    text = c_char_p()
    function(*arguments, text)
    report: dict[str, Any] = json.loads(text.value or b"")
    return report


library = _load()
BUILD_INFO = reported(library.RbBuildInfo)


@contextmanager
def owned_handle(kind: str) -> Iterator[c_void_p]:
    """A null handle for Rb<kind>Create to fill, which is freed on leaving."""
    handle = c_void_p()
    try:
        yield handle
    finally:
        getattr(library, f"Rb{kind}Free")(handle)


def c_text(text: str) -> bytes:
    if "\0" in text:
        raise ValueError(f"{text!r} holds a null character; remove it")
    try:
        return text.encode()
    except UnicodeEncodeError:
        raise ValueError(f"{text!r} is not valid Unicode") from None
