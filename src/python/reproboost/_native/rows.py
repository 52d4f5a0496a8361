"""Rows as the library takes them. Every container is converted to these, and they only describe.

Numbers stay where they lie, in their own type. A cast here would round under the caller's
floating-point settings, so the library does them all.
"""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Numbers:
    values: NDArray[Any]
    mask: NDArray[np.bool_] | None = None  # True where a value is masked or null.

    def at(self, rows: NDArray[np.intp]) -> "Numbers":
        return Numbers(self.values[rows], None if self.mask is None else self.mask[rows])


class MatrixColumns(Sequence[Numbers]):
    """Those of a matrix without a mask. Small batches would spend most of their time on a list."""

    def __init__(self, matrix: NDArray[Any]) -> None:
        self.matrix = matrix

    def __len__(self) -> int:
        return int(self.matrix.shape[1])

    def __getitem__(self, index: Any) -> Any:
        part = self.matrix[:, index]
        return MatrixColumns(part) if isinstance(index, slice) else Numbers(part)


@dataclass(frozen=True)
class CategoryList:
    """Integers, or else the bytes of texts and their offsets."""

    values: Numbers
    offsets: Numbers | None = None

    def __len__(self) -> int:
        return self.values.values.size if self.offsets is None else self.offsets.values.size - 1

    def items(self) -> list[Any]:
        """Each an int, or a text's bytes."""
        if self.offsets is None:
            return list(self.values.values.tolist())
        joined, offsets = self.values.values.tobytes(), self.offsets.values.tolist()
        return [joined[start:end] for start, end in itertools.pairwise(offsets)]


@dataclass(frozen=True)
class DeviceArray:
    """An array in a GPU's memory, or in pinned memory. Only the library reads it."""

    owner: Any  # Keeps the memory alive.
    address: int
    dtype: np.dtype[Any]
    shape: tuple[int, ...]
    strides: tuple[int, ...]  # In bytes.
    mask: "DeviceArray | None" = None  # Of one dimension, as then is the array.

    def columns(self) -> list["DeviceArray"]:
        """Of a matrix, or the one of a vector."""
        if len(self.shape) == 1:
            return [self]
        (rows, count), (down, across) = self.shape, self.strides
        return [
            DeviceArray(self.owner, self.address + i * across, self.dtype, (rows,), (down,))
            for i in range(count)
        ]


@dataclass(frozen=True)
class Features:
    shape: tuple[int, int]
    # Each column, or CSR's offsets, indices and values, or nothing if they are on a GPU.
    arrays: Sequence[Numbers]
    is_csr: bool = False
    names: list[str] | None = None
    former_names: list[str] | None = None  # If release 0.1.0 had others for these columns.
    types: list[str] | None = None
    categories: dict[int, CategoryList] = field(default_factory=dict)
    on_device: list[DeviceArray] | None = None  # Each column.


@dataclass(frozen=True)
class Rows:
    features: Features
    # Each is a list of columns, which is empty if it was not given. They are on a GPU only if the
    # features are.
    label: Sequence[Numbers | DeviceArray]
    weight: Sequence[Numbers | DeviceArray]
    base_margin: Sequence[Numbers | DeviceArray]
    row_id: Sequence[Numbers | DeviceArray]
    missing: float
    extras: "Extras" = field(default_factory=dict)


# What only some trainings read, under the names in ``structs.EXTRAS``.
Extras = dict[str, Numbers]
