"""The other workers of an ``xgboost.collective.CommunicatorContext``."""

import ctypes
import functools
import threading
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import ParamSpec, TypeVar

from xgboost import collective

from reproboost._native.library import WorkerError, library, owned_handle
from reproboost._native.libxgboost import LIBXGBOOST
from reproboost._native.params import Params, encode_params
from reproboost._native.structs import Collective

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")

_REPORTED = "_reproboost_reported"
# Like the communicator itself, this belongs to a thread.
_state = threading.local()


@dataclass(frozen=True)
class Workers:
    handle: ctypes.c_void_p | None  # None if there are no others.

    def require_same(self, facts: Params) -> None:
        if self.handle is not None:
            encoded = encode_params(facts)
            library.RbWorkersRequireSame(self.handle, encoded, len(encoded))


@contextmanager
def together() -> Iterator[Workers]:
    """Work that all workers do. If it fails on one, it fails on all, with that cause."""
    if collective.get_world_size() == 1:
        yield Workers(None)
        return
    with owned_handle("Workers") as handle:
        functions = (LIBXGBOOST.XGCommunicatorAllreduce, LIBXGBOOST.XGBGetLastError)
        pointers = (ctypes.cast(function, ctypes.c_void_p) for function in functions)
        library.RbWorkersCreate(
            Collective(collective.get_rank(), collective.get_world_size(), *pointers), handle
        )
        was_inside, _state.is_inside = getattr(_state, "is_inside", False), True
        try:
            yield Workers(handle)
        except BaseException as error:
            if not _is_reported(error):
                cause = "".join(traceback.format_exception_only(error)).strip()
                with suppress(WorkerError):  # Its own error is the one to raise.
                    library.RbWorkersFinish(handle, cause.encode(errors="replace"))
                error.__dict__[_REPORTED] = True
            raise
        finally:
            _state.is_inside = was_inside
        library.RbWorkersFinish(handle, None)


@contextmanager
def reporting_failure() -> Iterator[None]:
    """Work of this worker alone, without which the others would wait for it in vain."""
    try:
        yield
    except BaseException:
        if getattr(_state, "is_inside", False):
            raise
        with together():
            raise


def unshared(function: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    """Runs it outside the communicator, where a Booster that configures itself would call it."""

    @functools.wraps(function)
    def run(*arguments: _Arguments.args, **keywords: _Arguments.kwargs) -> _Result:
        if not collective.is_distributed():
            return function(*arguments, **keywords)
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(function, *arguments, **keywords).result()

    return run


def _is_reported(error: BaseException) -> bool:
    return isinstance(error, WorkerError) or _REPORTED in error.__dict__
