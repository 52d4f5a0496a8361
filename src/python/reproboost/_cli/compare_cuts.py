"""Each column's cuts from the CPU, a GPU and stock XGBoost, side by side."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import scipy.sparse
import xgboost
from numpy.typing import NDArray

from reproboost._data.cuts import cuts
from reproboost._data.dataset import Dataset
from reproboost._native.library import NoDeviceError

SOURCES = ("cpu", "cuda", "xgboost")

_Floats = NDArray[np.floating[Any]]


@dataclass(frozen=True)
class Gap:
    """The largest distance from a cut of either source to the other's nearest in rank."""

    value: float
    rank: float  # As a share of the column's weight.
    verdict: str  # "exact", "within margin" or "differs".


@dataclass(frozen=True)
class ColumnCuts:
    name: str
    cuts: dict[str, _Floats]  # By source, without the last, which lies above all values.
    gaps: dict[str, Gap] = field(default_factory=dict)  # From the first source.


@dataclass(frozen=True)
class Comparison:
    columns: list[ColumnCuts]
    skipped: dict[str, str]  # By source, the reason.
    rank_margin: float  # For stock XGBoost.

    def differs(self) -> bool:
        return any(gap.verdict == "differs" for own in self.columns for gap in own.gaps.values())


def compare_cuts(
    features: Any, names: Sequence[str], weight: Any, max_bin: int, sources: Sequence[str]
) -> Comparison:
    """`features` are numbers only, as a two-dimensional array or a sparse matrix."""
    dataset = Dataset(features, weight=weight)
    found: dict[str, list[_Floats]] = {}
    skipped = {}
    for source in sorted(sources, key=SOURCES.index):
        try:
            found[source] = _inner_cuts(source, dataset, features, weight, max_bin)
        except NoDeviceError as error:
            skipped[source] = str(error)
    if not found:
        raise NoDeviceError(skipped["cuda"])

    # Each has a cut in every share of the weight that holds several values, stock's to within
    # the error of its sketch.
    margin = (1 + 1 / 8) / max_bin
    by_column = features.tocsc() if scipy.sparse.issparse(features) else features
    comparison = Comparison([], skipped, margin)
    for index, name in enumerate(names):
        column = ColumnCuts(name, {source: own[index] for source, own in found.items()})
        ranks = _Ranks(by_column, index, weight)
        (_, first), *others = column.cuts.items()
        for source, other in others:
            column.gaps[source] = _gap(first, other, ranks, margin if source == "xgboost" else None)
        comparison.columns.append(column)
    return comparison


def _inner_cuts(
    source: str, dataset: Dataset, features: Any, weight: Any, max_bin: int
) -> list[_Floats]:
    if source != "xgboost":
        ours = cuts(dataset, max_bin, device=source)
        return [own[:-1] for own in np.split(ours.values, ours.ptrs[1:-1])]
    matrix = xgboost.QuantileDMatrix(features, weight=weight, max_bin=max_bin)
    ptrs, values = matrix.get_quantile_cut()
    return [own[1:-1] for own in np.split(values, ptrs[1:-1].astype(np.int64))]


class _Ranks:
    def __init__(self, by_column: Any, index: int, weight: Any) -> None:
        if scipy.sparse.issparse(by_column):
            own = slice(*by_column.indptr[index : index + 2])
            rows, values = by_column.indices[own], by_column.data[own].astype(np.float32)
        else:
            rows, values = np.arange(len(by_column)), by_column[:, index].astype(np.float32)
        weights = np.ones(len(rows)) if weight is None else np.asarray(weight, float)[rows]
        is_present = ~np.isnan(values) & (weights > 0)
        values, weights = values[is_present], weights[is_present]
        order = np.lexsort((weights, values))
        self.values = values[order]
        self._below = np.concatenate([[0], np.cumsum(weights[order])])

    def of(self, thresholds: _Floats) -> _Floats:
        """The share of the weight below each."""
        shares: _Floats = self._below[np.searchsorted(self.values, thresholds)] / self._below[-1]
        return shares


def _gap(first: _Floats, other: _Floats, ranks: _Ranks, margin: float | None) -> Gap:
    if np.array_equal(first, other) or ranks.values.size == 0:
        return Gap(0, 0, "exact")
    # The ends of the column count as cuts of both.
    beyond = np.nextafter(ranks.values[-1:], np.float32(np.inf))
    sides = [np.sort(np.concatenate([ranks.values[:1], own, beyond])) for own in (first, other)]
    value, rank = np.max([_farthest(a, b, ranks) for a, b in (sides, sides[::-1])], axis=0)
    is_near = margin is not None and rank <= margin
    return Gap(float(value), float(rank), "within margin" if is_near else "differs")


def _farthest(own: _Floats, other: _Floats, ranks: _Ranks) -> tuple[float, float]:
    above = np.clip(np.searchsorted(other, own), 1, len(other) - 1)
    neighbours = other[np.stack([above - 1, above])]
    rank_gaps = np.abs(ranks.of(neighbours) - ranks.of(own))
    value_gaps = np.abs(neighbours.astype(np.float64) - own)
    nearest = np.lexsort((value_gaps, rank_gaps), axis=0)[:1]
    return (
        np.take_along_axis(value_gaps, nearest, 0).max(),
        np.take_along_axis(rank_gaps, nearest, 0).max(),
    )
