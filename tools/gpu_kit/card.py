"""A GPU's memory through NVIDIA's driver, so that the kit needs no CuPy."""

import ctypes
import threading
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray


class Card:
    """The first GPU, in the context that CUDA's runtime uses too."""

    def __init__(self, driver: str) -> None:
        self._driver, self._context = ctypes.CDLL(driver), ctypes.c_void_p()
        self._device = ctypes.c_int()
        self.call("cuInit", 0)
        self.call("cuDeviceGet", ctypes.byref(self._device), 0)
        self.call("cuDevicePrimaryCtxRetain", ctypes.byref(self._context), self._device)
        self.call("cuCtxSetCurrent", self._context)

    def call(self, name: str, *arguments: object) -> None:
        if status := getattr(self._driver, name)(*arguments):
            raise RuntimeError(f"{name} failed with the driver's error {status}")

    def name(self) -> str:
        text = ctypes.create_string_buffer(256)
        self.call("cuDeviceGetName", text, len(text), self._device)
        return text.value.decode()

    def free_bytes(self) -> int:
        free, whole = ctypes.c_size_t(), ctypes.c_size_t()
        self.call("cuMemGetInfo_v2", ctypes.byref(free), ctypes.byref(whole))
        return free.value

    @contextmanager
    def watching(self) -> Iterator[list[int]]:
        """Gives the free bytes at the start and about every 0.2 ms after it."""
        seen, has_ended = [self.free_bytes()], threading.Event()

        def watch() -> None:
            self.call("cuCtxSetCurrent", self._context)
            while not has_ended.wait(0.0002):
                seen.append(self.free_bytes())

        thread = threading.Thread(target=watch)
        thread.start()
        try:
            yield seen
        finally:
            has_ended.set()
            thread.join()


class Memory:
    def __init__(self, card: Card, size: int) -> None:
        self.address = ctypes.c_uint64()
        card.call("cuMemAlloc_v2", ctypes.byref(self.address), ctypes.c_size_t(size))
        weakref.finalize(self, card.call, "cuMemFree_v2", self.address)


class DeviceArray:
    """A copy of a NumPy array, which both trainers take as they would CuPy's."""

    def __init__(self, card: Card, values: NDArray[Any]) -> None:
        values = np.ascontiguousarray(values)
        self.dtype, self.shape, self.ndim = values.dtype, values.shape, values.ndim
        self._memory = Memory(card, values.nbytes)
        source, size = ctypes.c_void_p(values.ctypes.data), ctypes.c_size_t(values.nbytes)
        card.call("cuMemcpyHtoD_v2", self._memory.address, source, size)
        card.call("cuCtxSynchronize")

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        data = self._memory.address.value, False
        return {
            "data": data,
            "shape": self.shape,
            "typestr": self.dtype.str,
            "strides": None,
            "version": 3,
            "stream": None,
        }
