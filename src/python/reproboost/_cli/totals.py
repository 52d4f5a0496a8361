"""Finds a row that sums up the others, as spreadsheets and reports end with."""

import math
from collections import Counter
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reproboost._cli.texts import where
from reproboost._data.exact_sum import exact_sum

_WORDS = (
    r"(?:sub-?)?tota(?:ls?|al|le|ux)|sum(?:me|a|ma)?|gesamt\w*|insgesamt|итого|всего|合計|合计|总计"
)
_CAPTION = rf"(?i)^\s*(?:(?:{_WORDS})(?:[ :(].*)?|.* (?:{_WORDS}):?|(?:over)?all)\s*$"
_MOST_CAPTIONS = 1000  # More than these are data.
_FEWEST_TERMS = 5  # For a match without a caption not to be chance.


class Totals:
    def __init__(self) -> None:
        self._sums: list[list[float]] = []  # By block and column.
        self._terms: Any = 0  # By column, the values that are not zero.
        self._is_signed: Any = False  # By column.
        self._captioned: list[tuple[int, str, Any]] = []  # Each with its row and its numbers.
        self._last: tuple[int, str, Any] | None = None

    def add(self, numbers: Any, texts: pa.Table) -> None:
        """A frame, whose index has the rows' numbers, and the same rows' other cells."""
        if numbers.empty:
            return
        columns = [values.to_numpy() for _, values in numbers.items()]
        present = [own[np.isfinite(own)] for own in columns]
        self._sums.append([exact_sum(own) for own in present])
        self._terms += np.array([np.count_nonzero(own) for own in present])
        self._is_signed |= np.array([(own < 0).any() for own in present])
        captions = {}
        for cells in texts.columns:
            for place in np.flatnonzero(where(pc.match_substring_regex(cells, _CAPTION)))[
                : _MOST_CAPTIONS + 1
            ]:
                captions[int(place)] = cells[int(place)].as_py().strip()

        def row_at(place: int) -> tuple[int, str, Any]:
            return (
                numbers.index[place],
                captions.get(place, ""),
                np.array([own[place] for own in columns]),
            )

        if len(self._captioned) <= _MOST_CAPTIONS:
            self._captioned += map(row_at, sorted(captions))
        self._last = row_at(len(numbers) - 1)

    def require_none(self) -> None:
        if self._last is None:
            return
        total = np.array([math.fsum(own) for own in zip(*self._sums, strict=True)])
        if 0 < len(self._captioned) <= _MOST_CAPTIONS:
            values = np.nan_to_num([own for _, _, own in self._captioned], posinf=0, neginf=0)
            stated = np.array([math.fsum(own) for own in values.T])
            rest, terms = total - stated, self._terms - np.count_nonzero(values, axis=0)
            # A caption that comes again is a category, or else heads subtotals.
            uses = Counter(caption for _, caption, _ in self._captioned)
            for row in (own for own in self._captioned if uses[own[1]] == 1):
                # A sum may have been rounded, and other columns may hold means.
                if (np.isclose(row[2], rest, 1e-3, 0) & (rest != 0) & (terms >= 2)).any():
                    _refuse(*row[:2])
            if self._share_matched(stated, rest, terms) == 1:  # Subtotals.
                _refuse(*self._captioned[0][:2])
        last = np.nan_to_num(self._last[2], posinf=0, neginf=0)
        if self._share_matched(last, total - last, self._terms - 1) >= 0.5:
            _refuse(*self._last[:2])

    def _share_matched(self, stated: Any, rest: Any, terms: Any) -> float:
        """Of the columns with a number. Terms may have been rounded, or may cancel by chance."""
        is_match = (stated != 0) & (
            abs(stated - rest) <= np.where(self._is_signed, 1e-6, 1e-3) * abs(rest)
        )
        if not (is_match & (terms >= _FEWEST_TERMS)).any():
            return 0
        return float(is_match.sum() / np.count_nonzero(stated))


def _refuse(row: int, caption: str) -> None:
    named = f" ({caption[:40]!r})" if caption else ""
    raise ValueError(f"row {row}{named} holds totals of the other rows; remove it")
