"""Ctrl-C and warnings across a call into the library."""

import inspect
import signal
import threading
import traceback
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import FrameType
from typing import Any

import xgboost

from reproboost._native.library import PACKAGE
from reproboost._native.structs import Hooks, ShouldStop, Warn


class _OfThread(threading.local):
    def __init__(self) -> None:
        self.raised: list[BaseException] = []
        self.stop: threading.Event | None = None
        self.warnings: list[str] | None = None


_own = _OfThread()
# One for all calls, as the workers' links keep theirs.
_SHOULD_STOP = ShouldStop(lambda _: bool(_own.raised or (_own.stop and _own.stop.is_set())))


class Caller:
    """Hooks that stop the library when the SIGINT handler raises, and pass its warnings on.

    Enter it around each call. Python runs a signal handler inside the polled callback, where ctypes
    would swallow the exception. So the handler is wrapped, and what it raised is raised on leaving.
    It gives each warning once.
    """

    def __init__(self) -> None:
        messages: list[bytes] = []
        self._messages = messages
        self._given: set[bytes] = set()
        self._handler: Any = None
        self._hooks = Hooks(_SHOULD_STOP, Warn(lambda _, text: messages.append(text)))

    def __enter__(self) -> Hooks:
        self._handler = signal.getsignal(signal.SIGINT)
        if callable(self._handler) and threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGINT, self._defer)
        return self._hooks

    def __exit__(self, *_: object) -> None:
        if signal.getsignal(signal.SIGINT) == self._defer:
            signal.signal(signal.SIGINT, self._handler)
        if _own.raised:
            raise _own.raised.pop(0) from None
        while self._messages:
            if (message := self._messages.pop(0)) not in self._given:
                self._given.add(message)
                warn(message.decode(errors="replace"))

    def _defer(self, number: int, frame: FrameType | None) -> None:
        try:
            self._handler(number, frame)
        except BaseException as error:
            _own.raised.append(error)


@contextmanager
def for_remote_caller(stop: threading.Event | None) -> Iterator[list[str]]:
    """In this thread, the event acts as Ctrl-C, and warnings go to the list."""
    said: list[str] = []
    _own.stop, _own.warnings = stop, said
    try:
        yield said
    finally:
        _own.stop = _own.warnings = None


def warn(message: str) -> None:
    """As from the user's line: past our outermost frame, and XGBoost's wrappers around that."""
    if _own.warnings is not None:
        _own.warnings.append(message)
        return
    frames = traceback.walk_stack(inspect.currentframe())
    folders = [Path(frame.f_code.co_filename).parents for frame, _ in frames]
    level = max(place for place, own in enumerate(folders) if PACKAGE in own) + 1
    while level + 1 < len(folders) and Path(xgboost.__file__).parent in folders[level]:
        level += 1
    warnings.warn(message, stacklevel=level + 1)
