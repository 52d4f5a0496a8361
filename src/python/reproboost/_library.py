"""The C API (src/c_api/reproboost.h) as ctypes sees it."""

import ctypes
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import POINTER, c_char_p, c_double, c_float, c_int, c_int32, c_size_t, c_void_p
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from xgboost.core import XGBoostError


class NoDeviceError(XGBoostError):
    """There is no usable GPU, as opposed to one that failed."""


class WorkerError(XGBoostError):
    """Another worker has failed, or cannot be reached."""


class Array(ctypes.Structure):
    _fields_ = (
        ("data", c_void_p),
        ("size", c_size_t),
        ("stride", ctypes.c_ssize_t),
        ("type", c_int32),
        ("mask", c_void_p),
    )


class Param(ctypes.Structure):
    _fields_ = (("name", c_char_p), ("value", c_char_p))


ShouldStop = ctypes.CFUNCTYPE(c_int, c_void_p)
Warn = ctypes.CFUNCTYPE(None, c_void_p, c_char_p)


class Hooks(ctypes.Structure):
    _fields_ = (("should_stop", ShouldStop), ("warn", Warn), ("user", c_void_p))


class Categories(ctypes.Structure):
    _fields_ = (("column", c_size_t), ("values", Array), ("offsets", POINTER(Array)))


class DatasetInfo(ctypes.Structure):
    _fields_ = (
        ("labels", POINTER(Array)),
        ("label_count", c_size_t),
        ("weight", POINTER(Array)),
        ("base_margins", POINTER(Array)),
        ("base_margin_count", c_size_t),
        ("row_id", POINTER(Array)),
        ("missing", c_double),
        ("feature_names", POINTER(c_char_p)),
        ("feature_name_count", c_size_t),
        ("feature_types", POINTER(c_char_p)),
        ("feature_type_count", c_size_t),
        ("categories", POINTER(Categories)),
        ("categories_count", c_size_t),
    )


class DeviceMatrix(ctypes.Structure):
    _fields_ = (
        ("data", c_void_p),
        ("type", c_int32),
        ("row_count", c_size_t),
        ("column_count", c_size_t),
        ("row_stride", ctypes.c_ssize_t),
        ("column_stride", ctypes.c_ssize_t),
    )


class Batch(ctypes.Structure):
    _fields_ = (
        ("arrays", POINTER(Array)),
        ("row_count", c_size_t),
        ("column_count", c_size_t),
        ("is_csr", c_int32),
        ("info", POINTER(DatasetInfo)),
    )


NextBatch = ctypes.CFUNCTYPE(c_int, c_void_p, c_size_t, POINTER(Batch))


class DatasetView(ctypes.Structure):
    _fields_ = (
        ("row_count", c_size_t),
        ("column_count", c_size_t),
        ("feature_names", POINTER(c_char_p)),
        ("feature_name_count", c_size_t),
    )


class Collective(ctypes.Structure):
    _fields_ = (
        ("rank", c_int),
        ("world_size", c_int),
        ("allreduce", c_void_p),
        ("last_error", c_void_p),
    )


class Floats(ctypes.Structure):
    _fields_ = (("data", POINTER(c_float)), ("size", c_size_t))

    def by_row(self, rows: int) -> NDArray[np.float32]:
        """A copy: of one dimension if there is at most one column, else with a row for each row."""
        if self.size == 0:
            return np.empty(0, np.float32)
        columns = np.ctypeslib.as_array(self.data, (self.size // rows, rows))
        return np.array(columns[0] if len(columns) == 1 else columns.T, order="C")


class TrainerOptions(ctypes.Structure):
    _fields_ = (
        ("model", c_char_p),
        ("model_size", c_size_t),
        ("fallback_params", POINTER(Param)),
        ("fallback_param_count", c_size_t),
        ("has_custom_objective", c_int32),
    )


class TrainerState(ctypes.Structure):
    _fields_ = (
        ("rounds", c_size_t),
        ("params", POINTER(Param)),
        ("param_count", c_size_t),
        ("metric_names", POINTER(c_char_p)),
        ("metric_count", c_size_t),
    )


class Derivatives(ctypes.Structure):
    _fields_ = (
        ("gradients", POINTER(Array)),
        ("gradient_count", c_size_t),
        ("hessians", POINTER(Array)),
        ("hessian_count", c_size_t),
    )


Objective = ctypes.CFUNCTYPE(c_int, c_void_p, c_size_t, c_size_t, Floats, POINTER(Derivatives))
AfterRound = ctypes.CFUNCTYPE(None, c_void_p)


class VerifyOptions(ctypes.Structure):
    _fields_ = (
        ("params", POINTER(Param)),
        ("param_count", c_size_t),
        ("start", c_char_p),
        ("start_size", c_size_t),
        ("objective", Objective),
        ("after_round", AfterRound),
        ("user", c_void_p),
    )


class CutsView(ctypes.Structure):
    _fields_ = (
        ("column_count", c_size_t),
        ("ptrs", POINTER(ctypes.c_uint64)),
        ("values", POINTER(c_float)),
        ("min_values", POINTER(c_float)),
        ("max_values", POINTER(c_float)),
        ("row_stride", c_size_t),
    )


DIGEST_SIZE = 65
LABEL, WEIGHT = 0, 1

# By RbStatus. Otherwise XGBoostError, a ValueError, which scripts written for XGBoost expect.
_EXCEPTIONS: dict[int, type[BaseException]] = {
    3: NoDeviceError,
    5: OverflowError,
    6: KeyboardInterrupt,
    7: MemoryError,
    9: OSError,
    10: WorkerError,
}


_kept = threading.local()


def keep_for_caller(error: BaseException) -> None:
    """From a callback, where ctypes would swallow it. The library's failing call raises it."""
    _kept.error = error


def _load() -> ctypes.CDLL:
    loaded = ctypes.CDLL(str(Path(__file__).with_name("libreproboost.so")))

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
    signatures: dict[str, tuple[type, ...]] = {
        "RbDatasetCreateDense": (array, c_size_t, c_size_t, *new_dataset),
        "RbDatasetCreateCsr": (array, array, array, c_size_t, *new_dataset),
        "RbDatasetCreateOnDevice": (POINTER(DeviceMatrix), *new_dataset),
        "RbDatasetCreateFromBatches": (NextBatch, c_void_p, c_double, c_char_p, *new_dataset[1:]),
        "RbDatasetGet": (handle, POINTER(DatasetView)),
        "RbWorkersCreate": (POINTER(Collective), POINTER(handle)),
        "RbWorkersJoin": (handle, handle, POINTER(handle)),
        "RbWorkersRequireSame": params,
        "RbWorkersFinish": (handle, c_char_p),
        "RbDatasetGetField": (handle, c_int32, POINTER(Floats)),
        "RbTrainerCreate": (*params, POINTER(TrainerOptions), hooks, POINTER(handle)),
        "RbTrainerBoostRound": (handle,),
        "RbTrainerBoostWithGradients": (handle, array, c_size_t, array, c_size_t),
        "RbTrainerSetParams": params,
        "RbTrainerGetState": (handle, POINTER(TrainerState)),
        "RbTrainerSaveModel": (handle, POINTER(POINTER(ctypes.c_char)), POINTER(c_size_t)),
        "RbEvaluatorCreate": (handle, handle, POINTER(handle)),
        "RbEvaluatorScore": (handle, POINTER(c_double), c_size_t),
        "RbEvaluatorPredict": (handle, c_int32, POINTER(Floats)),
        "RbEvaluatorFingerprint": (handle, POINTER(ctypes.c_uint64)),
        "RbCutsCreate": (*params, hooks, POINTER(handle)),
        "RbCutsGet": (handle, POINTER(CutsView)),
        "RbLoadUpdater": (),
        "RbExactSum": (array, c_char_p, hooks, POINTER(c_double)),
        "RbModelDigest": (*model, c_char_p),
        "RbModelManifest": (*model, text),
        "RbModelDiff": (*model, *model, text),
        "RbModelVerify": (*model, POINTER(handle), c_size_t, POINTER(VerifyOptions), hooks, text),
    }
    for name, arguments in signatures.items():
        function = getattr(loaded, name)
        function.argtypes, function.errcheck = arguments, check
    for kind in ("Dataset", "Trainer", "Evaluator", "Cuts", "Workers"):
        function = getattr(loaded, f"Rb{kind}Free")
        function.argtypes, function.restype = (handle,), None
    loaded.RbLastError.restype = c_char_p
    return loaded


library = _load()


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
    return text.encode()
