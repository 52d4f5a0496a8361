"""Turns a file's cells into numbers or categories, by the same rules for every format."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from reproboost._cli.terminal import note

# "integers" makes categories of whole numbers if all cells are, and else of texts.
Kind = Literal["text", "integers"]

NA_WORDS = frozenset(
    {"NA", "N/A", "n/a", "na", "n.a.", "N.A.", "#N/A", "#NA", "<NA>", "NaN", "nan", "NAN", "-nan"}
    | {"NULL", "Null", "null", "None", "?", "\\N"}
)
# These may be real categories, but cannot be numbers.
_NA_AMONG_NUMBERS = r"(?i)^(-+|\.|\x{2013}|\x{2014}|na|n/a)$"
_SPACERS = r"[ '\x{2019}\x{a0}\x{202f}]"
_NUMBER = (
    rf"(?i)^[-+]?(([1-9]\d{{0,2}}((,\d{{3}})+|({_SPACERS}\d{{3}})+)|\d+)(\.\d*)?|\.\d+)(e[-+]?\d+)?$"
    r"|^[-+]?inf(inity)?$"
)
# With a currency or a percent sign, or negative as accountants write it.
_AMOUNT = (
    r"^[-+(]?\p{Sc} ?[-+]?[\d.,]+\)?$|^[-+]?[\d.,]+[ \x{a0}]?(%|\p{Sc})$|^\([\d.,]+\)$|^[\d.,]+-$"
)
_INTEGER = r"^-?(0|[1-9]\d*)(\.0*)?$"  # Not 007, which as a code differs from 7.
_ISO_TIME = r"^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d)(?:(\.\d*[1-9])0*|\.0+)?"


@dataclass(frozen=True)
class Rules:
    na: Collection[str]  # Besides the usual words.
    not_na: Collection[str]
    kinds: Mapping[str, Kind]  # Of the columns that must be categorical.
    decimal: str | None
    delimiter: str | None

    def without_na(self, numbers: NDArray[np.float64]) -> NDArray[np.float64]:
        """A number that means missing does so in any spelling, and in any format."""
        listed = pd.to_numeric(pd.Series(list(self.na), dtype=object), errors="coerce")
        return np.where(np.isin(numbers, listed.to_numpy(float)), np.nan, numbers)


class _Texts:
    """A column's distinct texts, of which null stands for all that are missing."""

    def __init__(self, name: str, cells: Any, rules: Rules) -> None:
        encoded = pc.dictionary_encode(cells.combine_chunks(), null_encoding="encode")
        self.name, self.places = name, encoded.indices.to_numpy()
        self.counts = np.bincount(self.places, minlength=len(encoded.dictionary))
        texts = pc.utf8_trim_whitespace(encoded.dictionary)
        na_words = {*NA_WORDS, *rules.na}.difference(rules.not_na)
        is_missing = pc.is_in(texts, pa.array(["", *na_words], texts.type))
        self.na_found: list[str] = sorted(set(texts.filter(is_missing).to_pylist()) - {""})
        self.texts = pc.if_else(is_missing, None, texts)
        self.is_present = self._where(self.texts.is_valid())
        is_kept = self._where(pc.is_in(self.texts, pa.array(list(rules.not_na), texts.type)))
        self.is_word = self.is_present & (is_kept | ~self.matches(_NA_AMONG_NUMBERS))

    def matches(self, pattern: str, texts: Any = None) -> NDArray[np.bool_]:
        return self._where(
            pc.match_substring_regex(self.texts if texts is None else texts, pattern)
        )

    def with_point(self, decimal: str) -> Any:
        """The texts, with a point for the decimal mark and commas between thousands."""
        texts = pc.replace_substring(self.texts, "\u2212", "-")
        for old, new in ((",", "\0"), (".", ","), ("\0", ".")) if decimal == "," else ():
            texts = pc.replace_substring(texts, old, new)
        return texts

    @cached_property
    def is_number(self) -> dict[str, NDArray[np.bool_]]:
        """By decimal mark."""
        return {mark: self.matches(_NUMBER, self.with_point(mark)) for mark in ".,"}

    def is_mostly(self, chosen: NDArray[np.bool_]) -> bool:
        """By cells, or by distinct texts."""
        rest = self.is_word & ~chosen
        by_cells = self.counts[chosen].sum() >= self.counts[rest].sum()
        return bool(chosen.any() and (by_cells or chosen.sum() >= max(int(rest.sum()), 3)))

    def example(self, chosen: NDArray[np.bool_]) -> str:
        row = int(np.argmax(chosen[self.places]))
        return f"column {self.name!r}, row {row}: {self.texts[self.places[row]].as_py()[:40]!r}"

    @staticmethod
    def _where(flags: Any) -> NDArray[np.bool_]:
        return np.asarray(flags.fill_null(False))


def typed_columns(table: pa.Table, rules: Rules) -> dict[str, Any]:
    """Each is an array of float64, a Categorical, or nullable booleans."""
    cells = {name: _plain(name, table[name], name in rules.kinds) for name in table.column_names}
    texts = {
        name: _Texts(name, own, rules)
        for name, own in cells.items()
        if pa.types.is_large_string(own.type)
    }
    unforced = [own for name, own in texts.items() if name not in rules.kinds]
    decimal = rules.decimal or _decimal_mark(unforced, rules.delimiter)
    typed = {
        name: _typed(texts[name], decimal, rules.kinds.get(name))
        if name in texts
        else own.to_numpy()
        for name, own in cells.items()
    }
    return {
        name: rules.without_na(own) if isinstance(own, np.ndarray) else own
        for name, own in typed.items()
    }


def _plain(name: str, cells: Any, is_categorical: bool) -> Any:
    """As float64, or else as the texts that a CSV file would have."""
    types = pa.types
    if types.is_dictionary(cells.type):
        cells = cells.cast(cells.type.value_type)
    if (types.is_integer(cells.type) or types.is_floating(cells.type)) and not is_categorical:
        return cells.cast(pa.float64(), safe=False)
    if types.is_timestamp(cells.type) and cells.type.tz:
        cells = cells.cast(pa.timestamp(cells.type.unit, "UTC"))
    try:
        return cells.cast(pa.large_string())
    except pa.ArrowException as error:
        raise ValueError(f"column {name!r} has the type {cells.type}; --drop it") from error


def _decimal_mark(columns: list[_Texts], delimiter: str | None) -> str:
    evidence: dict[str, str] = {}
    doubts: dict[str, str] = {}
    for column in columns:
        for mark, other in (".,", ",."):
            own = column.is_number[mark]
            if not column.is_mostly(own):
                continue
            decides = own & ~column.is_number[other]
            is_outvoted = decides.sum() < (column.is_number[other] & ~own).sum()
            if decides.any() and not is_outvoted:
                evidence.setdefault(mark, column.example(decides))
            elif (either := own & column.matches(f"[{mark}]")).any():
                doubts.setdefault(mark, column.example(either))
    if len(evidence) == 2:
        raise ValueError(
            f"the decimal mark is a point in {evidence['.']}, but a comma in {evidence[',']}; "
            "pass --decimal, or --categorical for a column that holds no numbers"
        )
    doubt = doubts.get(",") or (doubts.get(".") if delimiter == ";" else None)
    if doubt and not evidence:
        raise ValueError(f"{doubt} may have decimals or thousands; pass --decimal . or --decimal ,")
    return next(iter(evidence), ".")


def _typed(column: _Texts, decimal: str, kind: Kind | None) -> Any:
    is_number = column.is_number[decimal]
    strays = column.is_word & ~is_number
    if kind is None and strays.any() and column.is_mostly(is_number):
        raise ValueError(
            f"{column.example(strays)} is not a number, as others in the column are; correct it, "
            "or pass --na for that word or --categorical for the column"
        )
    if (
        kind is None
        and column.is_mostly(is_number | (amounts := column.matches(_AMOUNT)))
        and amounts.any()
    ):
        raise ValueError(
            f"{column.example(amounts)} is not a plain number; make it one, or pass --categorical"
        )
    if kind != "text" and not strays.any():
        digits = pc.if_else(is_number, column.with_point(decimal), None)
        digits = pc.replace_substring_regex(digits, rf"^\+|,|{_SPACERS}", "")
        numbers = digits.cast(pa.float64()).to_numpy(zero_copy_only=False)
        if kind is None:
            return numbers[column.places]
        if (np.abs(numbers[is_number]) < 2**53).all() and column.matches(
            _INTEGER, column.with_point(decimal)
        )[is_number].all():
            return _categories(pa.array(numbers, from_pandas=True).cast(pa.int64()), column)
    is_flag = column.matches("(?i)^(true|false)$")
    if is_flag.any() and np.array_equal(is_flag, column.is_present):
        if kind is not None:
            return _categories(pc.utf8_lower(column.texts), column)
        flags = column.matches("(?i)^t")[column.places]
        return pd.arrays.BooleanArray(flags, ~is_flag[column.places])
    if column.na_found:
        words = ", ".join(map(repr, column.na_found))
        note(f"column {column.name!r}: {words} read as missing; --not-na makes a category of one")
    return _categories(_with_plain_times(column), column)


def _with_plain_times(column: _Texts) -> Any:
    """One spelling of each, whichever program wrote it."""
    texts = column.texts
    if (has_offset := column.matches(_ISO_TIME + r"[-+]\d\d:?\d\d$")).any():
        times = pc.if_else(has_offset, texts, None).cast(pa.timestamp("ns", "UTC"))
        texts = pc.coalesce(times.cast(texts.type), texts)
    texts = pc.replace_substring_regex(texts, _ISO_TIME + "Z$", r"\1T\2\3Z")
    texts = pc.replace_substring_regex(texts, _ISO_TIME + "$", r"\1 \2\3")
    return pc.replace_substring_regex(texts, r"^(\d{4}-\d\d-\d\d) 00:00:00$", r"\1")


def _categories(values: Any, column: _Texts) -> Any:
    listed = pc.unique(values.drop_null()).sort()
    codes = pc.index_in(values, listed).fill_null(-1).to_numpy()
    return pd.Categorical.from_codes(codes[column.places], listed.to_pandas())
