"""Ctrl-C and warnings across a call into the library."""

import signal
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

from reproboost._library import Hooks, ShouldStop, Warn


@contextmanager
def hooks() -> Iterator[Hooks]:
    """Hooks that stop the library when the SIGINT handler raises, and pass its warnings on.

    Python runs a signal handler inside the polled callback, where ctypes would swallow the
    exception. So the handler is wrapped, and what it raised is raised again afterwards.
    """
    raised: list[BaseException] = []
    messages: list[bytes] = []
    handler = signal.getsignal(signal.SIGINT)
    wraps = callable(handler) and threading.current_thread() is threading.main_thread()

    def defer(number: int, frame: FrameType | None) -> None:
        try:
            if callable(handler):
                handler(number, frame)
        except BaseException as error:
            raised.append(error)

    if wraps:
        signal.signal(signal.SIGINT, defer)
    try:
        yield Hooks(ShouldStop(lambda _: len(raised)), Warn(lambda _, text: messages.append(text)))
    finally:
        if wraps and signal.getsignal(signal.SIGINT) is defer:
            signal.signal(signal.SIGINT, handler)
        if raised:
            raise raised[0] from None
        for message in messages:
            # Past this generator, contextlib and the public function, to its caller.
            warnings.warn(message.decode(), stacklevel=4)
