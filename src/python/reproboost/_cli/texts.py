"""A column's distinct texts, gathered block by block, and which of them are numbers."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

NA_WORDS = frozenset(
    {"NA", "N/A", "n/a", "na", "n.a.", "N.A.", "#N/A", "#NA", "<NA>", "NaN", "nan", "NAN", "-nan"}
    | {"NULL", "Null", "null", "None", "?", "\\N"}
)
# These may be real categories, but cannot be numbers.
_NA_AMONG_NUMBERS = r"(?i)^(-+|\.|\x{2013}|\x{2014}|na|n/a)$"
_SPACERS = r"[ '\x{2019}\x{a0}\x{202f}]"
_GROUPED = rf"[1-9]\d{{0,2}}((,\d{{3}})+|({_SPACERS}\d{{3}})+)"
_INDIAN = r"[1-9]\d?(,\d\d)+,\d{3}"
_NUMBER = r"(?i)^[-+]?((%s|\d+)(\.\d*)?|\.\d+)(e[-+]?\d+)?$|^[-+]?inf(inity)?$"
_NUMBERS = {".": _NUMBER % f"{_GROUPED}|{_INDIAN}", ",": _NUMBER % _GROUPED}
AS_FORMULA = r'^="([^"]*)"$'  # How exports keep a spreadsheet from changing a cell.
_MOST_NUMBERS = 1 << 14

Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Missing:
    na: Collection[str]  # Besides the usual words.
    not_na: Collection[str] = ()

    def words(self) -> list[str]:
        return ["", *{*NA_WORDS, *self.na}.difference(self.not_na)]

    def among(self, numbers: NDArray[np.float64]) -> NDArray[np.float64]:
        """A number that means missing does so in any spelling, and in any format."""
        if not self.na:
            return numbers
        listed = pd.to_numeric(pd.Series(list(self.na), dtype=object), errors="coerce")
        return np.where(np.isin(numbers, listed.to_numpy(float)), np.nan, numbers)


def where(flags: Any) -> Mask:
    return np.asarray(flags.fill_null(False))


def cleaned(cells: Any) -> Any:
    """Without the spaces around them, or a formula that only quotes them."""
    texts = pc.utf8_trim_whitespace(cells)
    if not pc.any(pc.starts_with(texts, '="')).as_py():
        return texts
    return pc.utf8_trim_whitespace(pc.replace_substring_regex(texts, AS_FORMULA, r"\1"))


def with_point(texts: Any, decimal: str) -> Any:
    """With a point for the decimal mark, and commas between thousands."""
    texts = pc.replace_substring(texts, "\u2212", "-")
    for old, new in ((",", "\0"), (".", ","), ("\0", ".")) if decimal == "," else ():
        texts = pc.replace_substring(texts, old, new)
    return texts


class Texts:
    """Distinct cells, of which null stands for all that are missing."""

    def __init__(self, cells: Any, missing: Missing) -> None:
        self.cells, self._missing = cells, missing
        self._cleaned = cleaned(cells)
        self._is_missing = pc.is_in(self._cleaned, pa.array(missing.words(), cells.type))
        has_gaps = pc.any(self._is_missing).as_py()
        self.texts = (
            pc.if_else(self._is_missing, None, self._cleaned) if has_gaps else self._cleaned
        )

    def matches(self, pattern: str, texts: Any = None) -> Mask:
        return where(pc.match_substring_regex(self.texts if texts is None else texts, pattern))

    def na_found(self) -> list[str]:
        return sorted(set(self._cleaned.filter(self._is_missing).to_pylist()) - {""})

    @cached_property
    def _is_simple(self) -> Mask:
        """Digits, with at most a minus and a point. Most are, and need no slow pattern."""
        unsigned = pc.ascii_ltrim(self.texts, "-")
        signs = pc.subtract(pc.binary_length(self.texts), pc.binary_length(unsigned))
        is_digits = pc.ascii_is_decimal(pc.replace_substring(unsigned, ".", "", max_replacements=1))
        return where(is_digits) & where(pc.less(signs, 2))

    def _matches_among(self, chosen: Mask, pattern: str, decimal: str = ".") -> Mask:
        found = np.zeros(len(chosen), bool)
        if chosen.any():
            found[chosen] = self.matches(pattern, with_point(self.texts.filter(chosen), decimal))
        return found

    @cached_property
    def is_word(self) -> Mask:
        """Whether it would not be missing among numbers."""
        is_present = where(self.texts.is_valid())
        is_dash = self._matches_among(is_present & ~self._is_simple, _NA_AMONG_NUMBERS)
        if is_dash.any():
            is_dash &= ~where(
                pc.is_in(self.texts, pa.array(list(self._missing.not_na), self.texts.type))
            )
        return is_present & ~is_dash

    @cached_property
    def is_number(self) -> dict[str, Mask]:
        """By decimal mark."""
        is_simple, is_other = self._is_simple, where(self.texts.is_valid()) & ~self._is_simple
        point = pc.find_substring(self.texts, ".").fill_null(-1).to_numpy()
        length = pc.binary_length(self.texts).fill_null(0).to_numpy()
        may_be_grouped = is_other | (is_simple & (point >= 0) & (length - point == 4))
        return {
            ".": is_simple | self._matches_among(is_other, _NUMBERS["."]),
            ",": (is_simple & (point < 0))
            | self._matches_among(may_be_grouped, _NUMBERS[","], ","),
        }

    def numbers(self, decimal: str) -> NDArray[np.float64]:
        """NaN for whatever is none."""
        digits = self.texts
        if decimal != "." or self._is_simple.sum() + digits.null_count < len(digits):
            digits = with_point(pc.if_else(self.is_number[decimal], digits, None), decimal)
            is_rough = ~self._is_simple if decimal == "." else np.ones(len(digits), bool)
            smooth = pc.replace_substring_regex(digits.filter(is_rough), rf"^\+|,|{_SPACERS}", "")
            digits = pc.replace_with_mask(digits, pa.array(is_rough), smooth)
        return np.asarray(digits.cast(pa.float64()).to_numpy(zero_copy_only=False))


class Tally(Texts):
    """A whole column's texts, and how often each occurs.

    Numbers may be endlessly many, so one may stand for all that are written like it. ``rows`` has
    the "text", its "cells", the "distinct" texts that it stands for, and its first "row".
    """

    def __init__(self, name: str, rows: pa.Table, missing: Missing) -> None:
        super().__init__(rows["text"].combine_chunks(), missing)
        self.name, self._rows = name, rows
        self.counts, self.distinct = rows["cells"].to_numpy(), rows["distinct"].to_numpy()

    @staticmethod
    def of(name: str, cells: Any, first_row: int, missing: Missing) -> "Tally":
        encoded = pc.dictionary_encode(cells, null_encoding="encode")
        places, size = encoded.indices.to_numpy(), len(encoded.dictionary)
        firsts = np.full(size, len(places))
        np.minimum.at(firsts, places, np.arange(len(places)))
        counts = {"cells": np.bincount(places, minlength=size), "distinct": np.ones(size, int)}
        rows = pa.table({"text": encoded.dictionary, **counts, "row": first_row + firsts})
        return Tally(name, rows, missing)

    def joined(self, later: "Tally") -> "Tally":
        ways = [("cells", "sum"), ("distinct", "max"), ("row", "min")]
        rows = (
            pa.concat_tables([self._rows, later._rows])
            .group_by("text", use_threads=False)
            .aggregate(ways)
        )
        rows = rows.rename_columns({f"{name}_{way}": name for name, way in ways})
        return Tally(self.name, rows.select(self._rows.column_names), self._missing)

    def shortened(self) -> "Tally":
        if len(self.cells) <= _MOST_NUMBERS:
            return self
        is_number = self.is_number["."] | self.is_number[","]
        if not self.has_mostly(is_number):
            return self
        traits = [*self.is_number.values(), where(pc.ends_with(self.texts, "0"))]
        traits += [where(pc.match_substring(self.texts, mark)) for mark in ".,"]
        traits += [where(pc.less(pc.binary_length(self.texts), size)) for size in (3, 4)]
        kinds = sum(trait.astype(np.uint8) << bit for bit, trait in enumerate(traits)) * is_number
        counts, distinct, is_kept = self.counts.copy(), self.distinct.copy(), ~is_number
        for kind in np.flatnonzero(np.bincount(kinds[is_number])):
            is_alike = kinds == kind
            is_kept[first := is_alike.argmax()] = True
            counts[first], distinct[first] = counts[is_alike].sum(), distinct[is_alike].sum()
        rows = pa.table([self.cells, counts, distinct, self._rows["row"]], self._rows.column_names)
        return Tally(self.name, rows.filter(is_kept), self._missing)

    def is_short(self) -> bool:
        return bool((self.distinct > 1).any())

    def has_mostly(self, chosen: Mask) -> bool:
        """By cells."""
        return bool(self.counts[chosen].sum() >= self.counts[self.is_word & ~chosen].sum())

    def is_mostly(self, chosen: Mask) -> bool:
        """By cells, or by distinct texts."""
        rest = self.distinct[self.is_word & ~chosen].sum()
        return bool(
            chosen.any()
            and (self.has_mostly(chosen) or self.distinct[chosen].sum() >= max(rest, 3))
        )

    def example(self, chosen: Mask) -> str:
        rows = self._rows["row"].to_numpy()
        place = int(np.flatnonzero(chosen)[rows[chosen].argmin()])
        return f"column {self.name!r}, row {rows[place]}: {self.texts[place].as_py()[:40]!r}"
