"""The C API (src/c_api/reproboost.h) as ctypes sees it."""

import ctypes
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import POINTER, c_char_p, c_double, c_float, c_int, c_size_t, c_void_p
from pathlib import Path

from xgboost.core import XGBoostError


class NoDeviceError(XGBoostError):
    """There is no usable GPU, as opposed to one that failed."""


class Array(ctypes.Structure):
    _fields_ = (
        ("data", c_void_p),
        ("size", c_size_t),
        ("stride", ctypes.c_ssize_t),
        ("type", ctypes.c_int32),
        ("mask", c_void_p),
    )


class Param(ctypes.Structure):
    _fields_ = (("name", c_char_p), ("value", c_char_p))


ShouldStop = ctypes.CFUNCTYPE(c_int, c_void_p)
Warn = ctypes.CFUNCTYPE(None, c_void_p, c_char_p)


class Hooks(ctypes.Structure):
    _fields_ = (("should_stop", ShouldStop), ("warn", Warn), ("user", c_void_p))


class DatasetInfo(ctypes.Structure):
    _fields_ = (
        ("label", POINTER(Array)),
        ("weight", POINTER(Array)),
        ("missing", c_double),
        ("feature_names", POINTER(c_char_p)),
        ("feature_name_count", c_size_t),
        ("feature_types", POINTER(c_char_p)),
        ("feature_type_count", c_size_t),
    )


class CutsView(ctypes.Structure):
    _fields_ = (
        ("column_count", c_size_t),
        ("ptrs", POINTER(ctypes.c_uint64)),
        ("values", POINTER(c_float)),
        ("min_values", POINTER(c_float)),
        ("row_stride", c_size_t),
    )


DIGEST_SIZE = 65

# By RbStatus. Otherwise XGBoostError, a ValueError, which scripts written for XGBoost expect.
_EXCEPTIONS: dict[int, type[BaseException]] = {
    3: NoDeviceError,
    5: OverflowError,
    6: KeyboardInterrupt,
    7: MemoryError,
}


def _load() -> ctypes.CDLL:
    loaded = ctypes.CDLL(str(Path(__file__).with_name("libreproboost.so")))

    def check(status: int, *_: object) -> None:
        if status != 0:
            message = loaded.RbLastError().decode(errors="replace")
            raise _EXCEPTIONS.get(status, XGBoostError)(message)

    array, handle, hooks = POINTER(Array), c_void_p, POINTER(Hooks)
    new_dataset = (POINTER(DatasetInfo), hooks, POINTER(handle))
    from_dataset = (handle, POINTER(Param), c_size_t, hooks, POINTER(handle))
    copy_floats = (handle, c_void_p, c_size_t, POINTER(c_size_t))
    signatures: dict[str, tuple[type, ...]] = {
        "RbDatasetCreateDense": (array, c_size_t, c_size_t, *new_dataset),
        "RbDatasetCreateCsr": (array, array, array, c_size_t, *new_dataset),
        "RbDatasetCopyLabel": copy_floats,
        "RbDatasetCopyWeight": copy_floats,
        "RbTrainerCreate": from_dataset,
        "RbTrainerBoostRound": (handle,),
        "RbTrainerSaveModel": (handle, POINTER(POINTER(ctypes.c_char)), POINTER(c_size_t)),
        "RbCutsCreate": from_dataset,
        "RbCutsGet": (handle, POINTER(CutsView)),
        "RbExactSum": (array, c_char_p, hooks, POINTER(c_double)),
        "RbModelDigest": (c_char_p, c_size_t, c_char_p),
    }
    for name, arguments in signatures.items():
        function = getattr(loaded, name)
        function.argtypes, function.errcheck = arguments, check
    for function in (loaded.RbDatasetFree, loaded.RbTrainerFree, loaded.RbCutsFree):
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
