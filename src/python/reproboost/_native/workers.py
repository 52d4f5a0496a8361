"""The other workers of an ``xgboost.collective.CommunicatorContext``."""

import ctypes
import functools
import os
import threading
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from typing import Any, ParamSpec, TypeVar

from xgboost import collective
from xgboost.core import XGBoostError

from reproboost._native.hooks import Caller
from reproboost._native.library import WorkerError, c_text, library, owned_handle
from reproboost._native.libxgboost import LIBXGBOOST
from reproboost._native.params import Params, encode_params
from reproboost._native.structs import Collective, LinkOptions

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
            with Caller():
                library.RbWorkersRequireSame(self.handle, encoded, len(encoded))


class CommunicatorContext(collective.CommunicatorContext):
    """XGBoost's, in which the workers watch over each other from the moment that they enter it.

    In XGBoost's own, they do so only during each call of ours. This one also follows
    ``dmlc_timeout``, and keeps to the network that leads to the tracker. Either all workers use it
    or none.
    """

    def __enter__(self) -> Any:
        arguments = super().__enter__()
        given = {name.lower(): str(value) for name, value in arguments.items() if value is not None}
        with ExitStack() as lifetime:
            lifetime.push(_leave_communicator)
            tracker = given.get("dmlc_tracker_uri", "")
            options = LinkOptions(c_text(tracker), float(given.get("dmlc_timeout", 0)))
            lifetime.enter_context(_linked(options))
            self._lifetime = lifetime.pop_all()
        return arguments

    def __exit__(self, *failure: Any) -> None:
        self._lifetime.__exit__(*failure)


@functools.cache
def watching(stocks: type, module: str) -> type:
    """Our twin of XGBoost's context, or of the subclass that it has for Dask or Spark."""
    if stocks is collective.CommunicatorContext:
        return CommunicatorContext
    return type(stocks.__name__, (stocks, CommunicatorContext), {"__module__": module})


@contextmanager
def together() -> Iterator[Workers]:
    """Work that all workers do. If it fails on one, it fails on all, with that cause."""
    if collective.get_world_size() == 1:
        yield Workers(None)
        return
    with ExitStack() as lifetime:
        if not hasattr(_state, "linked"):
            # XGBoost does not tell which arguments its own context was given.
            options = LinkOptions(None, float(os.environ.get("DMLC_TIMEOUT", 0)))
            lifetime.enter_context(_linked(options))
        handle = lifetime.enter_context(owned_handle("Workers"))
        library.RbWorkersRenew(_state.linked, handle)
        was_inside, _state.is_inside = getattr(_state, "is_inside", False), True
        try:
            yield Workers(handle)
        except BaseException as error:
            if not _is_reported(error):
                cause = "".join(traceback.format_exception_only(error)).strip()
                # Its own error is the one to raise.
                with suppress(WorkerError, KeyboardInterrupt), Caller():
                    library.RbWorkersFinish(handle, cause.encode(errors="replace"))
                error.__dict__[_REPORTED] = True
            raise
        finally:
            _state.is_inside = was_inside
        with Caller():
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


@contextmanager
def _linked(options: LinkOptions) -> Iterator[None]:
    """The links serve all the work of this thread, also that inside a callback."""
    with owned_handle("Workers") as handle:
        functions = (LIBXGBOOST.XGCommunicatorAllreduce, LIBXGBOOST.XGBGetLastError)
        pointers = (ctypes.cast(function, ctypes.c_void_p) for function in functions)
        library.RbWorkersCreate(
            Collective(collective.get_rank(), collective.get_world_size(), *pointers), handle
        )
        if not _is_federated():  # Links would bypass the server, and its encryption.
            with Caller() as hooks:
                library.RbWorkersConnect(handle, options, hooks)
        _state.linked = handle
        try:
            yield
        finally:
            del _state.linked


def _is_federated() -> bool:
    """XGBoost shows it only in this, which is otherwise the name of the host."""
    return collective.get_processor_name().startswith("rank:")


def _leave_communicator(failure: object, *_: object) -> None:
    try:
        collective.finalize()
    except XGBoostError:
        if failure is None:  # Else this would hide the cause.
            raise


def _is_reported(error: BaseException) -> bool:
    return isinstance(error, WorkerError) or _REPORTED in error.__dict__
