"""Answers about a growing model, from XGBoost, without giving it all the trees in each round.

XGBoost cannot add a tree to a model that it has loaded. But it adds trees to base margins one by
one, so a model cut into pieces gives the same bits if each piece starts from the one before.
"""

import weakref
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import numpy as np
import xgboost

_TOTALS = {
    "weight": "weight",
    "gain": "total_gain",
    "total_gain": "total_gain",
    "cover": "total_cover",
    "total_cover": "total_cover",
}


class Increments:
    """``load(first, end)`` gives a model of those rounds, and ``rounds()`` how many there are."""

    def __init__(
        self, load: Callable[[int, int], xgboost.Booster], rounds: Callable[[], int]
    ) -> None:
        self._load, self._rounds = load, rounds
        self._older: tuple[int, list[xgboost.Booster]] = 0, []  # The rounds up to that one.
        self._newer: dict[tuple[int, int], xgboost.Booster] = {}  # At most one stretch.
        # Each with the number of rounds that it covers.
        self._margins: weakref.WeakKeyDictionary[xgboost.DMatrix, tuple[int, Any]] = (
            weakref.WeakKeyDictionary()
        )
        self._totals: dict[str, tuple[int, Counter[str]]] = {}
        self._dumps: dict[tuple[bool, str], tuple[int, list[str]]] = {}

    @contextmanager
    def at_margins(self, *matrices: xgboost.DMatrix) -> Iterator[None]:
        """Inside, a model without trees predicts for these what the whole one would."""
        margins = [self._margins_on(matrix) for matrix in matrices]
        with ExitStack() as stack:
            for matrix, own in zip(matrices, margins, strict=True):
                stack.enter_context(_starting_from(matrix, own))
            yield

    def margins_in_place(self, data: Any, base_margin: Any, **options: Any) -> Any:
        """An array can change unseen, so every tree runs, as in XGBoost."""
        for piece in self._since(0):
            base_margin = piece.inplace_predict(
                data, predict_type="margin", base_margin=base_margin, strict_shape=True, **options
            )
        return base_margin

    def leaves(self, matrix: xgboost.DMatrix, **options: Any) -> Any:
        """By row, round, output and parallel tree."""
        options |= {"strict_shape": True}
        return np.concatenate(
            [piece.predict(matrix, **options) for piece in self._since(0)], axis=1
        )

    def score(self, kind: str) -> dict[str, float] | None:
        """None if the kind is unknown."""
        if kind not in _TOTALS:
            return None
        totals, splits = self._total(_TOTALS[kind]), self._total("weight")
        is_mean = kind != _TOTALS[kind]
        return {name: totals[name] / (count if is_mean else 1) for name, count in splits.items()}

    def dump(self, *, with_stats: bool, dump_format: str) -> list[str]:
        done, trees = self._dumps.get((with_stats, dump_format), (0, []))
        for piece in self._since(done):
            trees = trees + piece.get_dump(with_stats=with_stats, dump_format=dump_format)
        self._dumps[with_stats, dump_format] = self._rounds(), trees
        return list(trees)

    def _margins_on(self, matrix: xgboost.DMatrix) -> Any:
        done, margins = self._margins.get(matrix, (0, None))
        for piece in self._since(done):
            with _starting_from(matrix, margins):
                margins = piece.predict(
                    matrix, output_margin=True, strict_shape=True, validate_features=False
                )
        self._margins[matrix] = self._rounds(), margins
        return margins

    def _total(self, kind: str) -> Counter[str]:
        done, totals = self._totals.get(kind, (0, Counter()))
        for piece in self._since(done):
            totals.update(piece.get_score(importance_type=kind))
        self._totals[kind] = self._rounds(), totals
        return totals

    def _since(self, first: int) -> list[xgboost.Booster]:
        """The rounds from that one on, in at most two pieces."""
        end, pieces = self._rounds(), list[xgboost.Booster]()
        if first == 0:
            # Loading the older ones this seldom makes the two pieces cost about the same.
            if (end - self._older[0]) ** 2 > 2 * end:
                self._older = end, [self._load(0, end)]
            first, pieces = self._older
        if first < end and (first, end) not in self._newer:
            self._newer = {(first, end): self._load(first, end)}
        return pieces + ([self._newer[first, end]] if first < end else [])


@contextmanager
def _starting_from(matrix: xgboost.DMatrix, margins: Any) -> Iterator[None]:
    if margins is None or matrix.num_row() == 0:
        yield
        return
    own = np.array(matrix.get_base_margin())
    matrix.set_base_margin(margins)
    try:
        yield
    finally:
        matrix.set_base_margin(own.reshape(matrix.num_row(), -1) if own.size else own.ravel())
